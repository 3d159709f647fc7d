"""Parameter declarations, from which keywords, flags, ROS descriptors and docs derive."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lwsw_ros import _core

# In the order of lwsw::ParameterValue: (type of the value or of its items, whether it is a list).
_TYPES = [(bool, False), (int, False), (float, False), (str, False), (float, True), (str, True)]


class Parameter(NamedTuple):
    name: str
    default: Any
    text: str
    item_type: type
    is_list: bool = False
    lowest: float = 0.0
    """The range of a number, or of each in a list."""
    highest: float = 0.0
    unit: str = ""
    choices: Sequence[str] = ()


def declared(*groups: str) -> list[Parameter]:
    """The core's parameters in these groups, such as "lwpr", "stream" or "convention"."""
    return [
        Parameter(name, default, text, *_TYPES[type_index], *rest)
        for group in groups
        for name, type_index, default, text, *rest in _core.PARAMETERS[group]
    ]


def select(group: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `values` that belong to a group."""
    return {p.name: values[p.name] for p in declared(group) if p.name in values}
