"""Parameter declarations, from which keywords, flags, ROS descriptors and docs derive."""

import sys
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

    @property
    def description(self) -> str:
        return self.text + (f" [{self.unit}]" if self.unit else "")

    @property
    def valid_values(self) -> str:
        if self.choices:
            item = f"one of {', '.join(self.choices)}"
        elif self.item_type in (int, float):
            item = "a whole number" if self.item_type is int else "a number"
            item += f" from {self.lowest:g}" if self.lowest > -sys.float_info.max else ""
            item += f" to {self.highest:g}" if self.highest < sys.float_info.max else ""
        else:
            item = "true or false" if self.item_type is bool else "text"
        return f"a list, each {item}" if self.is_list else item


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
