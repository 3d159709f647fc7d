"""Which joint each of a table's columns belongs to."""

import re
from collections.abc import Sequence

from lwsw_ros.recordings.recording import numbered_joints
from lwsw_ros.recordings.tables.names import Column
from lwsw_ros.recordings.topics import listed


def names_in_cells(texts: Sequence[str]) -> list[str]:
    names = [text.strip() for text in texts]
    if len(names) == 1:  # bagpy writes a Python list into one cell.
        return [name for name in re.split(r"""[\[\]()'",;]\s*""", names[0]) if name]
    return names


class JointNames:
    """Of the position columns: as the file has them or, if it only numbers them, as asked."""

    def __init__(self, position: list[Column], in_file: list[str], given: Sequence[str]) -> None:
        if in_file and len(in_file) != len(position):
            raise ValueError(
                f"it lists {len(in_file)} joints ({listed(in_file)}) for {len(position)} positions"
            )
        self._own = in_file or [column.joint_name for column in position]
        self._named = all(self._own)
        self.numbered: list[str] = []
        """What they are called for lack of names in the file."""
        if self._named:
            return
        numbers = _header_numbers(position)
        self._own = [f"joint_{number}" for number in numbers] or numbered_joints(len(position))
        self.numbered = self._own
        if len(given) == len(position):
            if numbers and list(given) != self._own and set(given) == set(self._own):
                raise ValueError(
                    f"its columns are numbered as {listed(self._own)}, but --joints has these in "
                    "another order; give them in this one, or rename the columns"
                )
            self._own, self._named = list(given), True

    def for_model(self, joints: Sequence[str]) -> list[str]:
        own = self._own
        if self._named or len(joints) != len(own) or list(joints) == own:
            spelling = {joint.lower(): joint for joint in joints}
            return [name if name in joints else spelling.get(name.lower(), name) for name in own]
        if set(joints) & set(own):
            raise ValueError(
                f"its columns are numbered as {listed(own)}, and the model has {listed(joints)}; "
                "say with --joints which joints the columns are, in their order"
            )
        return list(joints)


def _header_numbers(position: list[Column]) -> list[int]:
    """`q_0` counts from 0, and is joint_1; but `joint_0` is a name in itself."""
    numbers = [int(column.joint) for column in position if column.joint.isdecimal()]
    if len(set(numbers)) < len(position):
        return []
    shift = 0 in numbers and not re.search(r"joint[_ ]?\d", position[0].title, re.I)
    return [number + shift for number in numbers]
