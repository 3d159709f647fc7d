"""The user's own choice of columns: `--columns`."""

import re
from typing import NamedTuple

from lwsw_ros.recordings.tables.names import ROLES, Column, joint_label
from lwsw_ros.recordings.topics import listed

EXAMPLE = "--columns time=1,position=2-7,velocity=8-13,effort=14-19"
_KEYS = {**ROLES, "t": "time", "time": "time", "current": "effort", "currents": "effort"}


class ColumnMap(NamedTuple):
    columns: dict[str, list[Column]]
    """By role."""
    ordered: set[str]
    """The roles whose columns the user listed, and so put in order."""


def summary(columns: list[Column]) -> str:
    return listed(list(dict.fromkeys(re.sub(r"\d+(?=\]?$)", "*", c.title) for c in columns)))


def parse_map(text: str, columns: list[Column]) -> ColumnMap:
    given = ColumnMap({}, set())
    role = ""
    for item in filter(None, map(str.strip, text.split(","))):
        key, has_key, value = item.rpartition("=")
        role = _KEYS.get(key.strip().lower(), "") if has_key else role
        if not role:
            raise ValueError(
                f"--columns has {item!r}; it takes time, name, position, velocity, acceleration "
                f"and effort, as in {EXAMPLE}"
            )
        if role in given.columns:
            given.ordered.add(role)
        given.columns.setdefault(role, []).extend(_matching(value.strip(), columns))
    numbers = [column.number for signal in given.columns.values() for column in signal]
    if len(set(numbers)) < len(numbers):
        raise ValueError(f"--columns uses column {max(numbers, key=numbers.count) + 1} twice")
    return given


def _matching(text: str, columns: list[Column]) -> list[Column]:
    if span := re.fullmatch(r"(\d+)(?:-(\d+))?", text):
        first, last = int(span[1]), int(span[2] or span[1])
        if not 1 <= first <= last <= len(columns):
            raise ValueError(f"--columns has {text}, but the columns are 1 to {len(columns)}")
        return columns[first - 1 : last]
    escaped = re.escape(text).replace(r"\?", ".")
    # `tau_*` is meant as tau_0, tau_1, ... even where there is a tau_ext_0 as well.
    for expression in (
        escaped.replace(r"\*", r"(\d+)") + r"(\[\d+\])?",
        escaped.replace(r"\*", "(.*)"),
    ):
        found = [
            column._replace(joint=column.joint or joint_label(" ".join(match.groups(""))))
            for column in columns
            if (match := re.fullmatch(expression, column.title, re.I))
        ]
        if found:
            numbered = all(column.joint.isdecimal() for column in found)
            return sorted(found, key=lambda column: int(column.joint)) if numbered else found
    raise ValueError(f"no column is named {text}; the columns are {summary(columns)}")
