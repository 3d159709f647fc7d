"""Choosing a table's columns: by their names, or as the user says."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import takewhile

from lwsw_ros.recordings.selection import Selection
from lwsw_ros.recordings.tables.names import ROLES, Column, describe
from lwsw_ros.recordings.tables.table import Table
from lwsw_ros.recordings.topics import choose_state_topic, listed

EXAMPLE = "--columns time=1,position=2-7,velocity=8-13,effort=14-19"
_KEYS = {**ROLES, "t": "time", "time": "time", "current": "effort", "currents": "effort"}

Signal = list[Column | None]
"""A column for each joint, if it has one."""


@dataclass
class Columns:
    every: list[Column]
    time: list[Column]
    """Those that the user gave: seconds, and perhaps nanoseconds."""
    name: list[Column]
    position: list[Column]
    velocity: Signal
    acceleration: Signal
    effort: Signal
    other_efforts: list[str]
    """Patterns for `--columns`."""


def _shared_start(texts: list[str]) -> str:
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in alike)


def pattern(signal: Sequence[Column | None]) -> str:
    """A short way to name these columns."""
    titles = [column.title for column in signal if column]
    start = _shared_start(titles)
    if len(titles) < 2:
        return start
    if start.startswith("column "):
        return f"columns {titles[0][7:]} to {titles[-1][7:]}"
    return f"{start}*{_shared_start([title[len(start) :][::-1] for title in titles])[::-1]}"


def choose_columns(table: Table, selection: Selection) -> Columns:
    every = describe(table.header or [f"column {n + 1}" for n in range(table.width)])
    given, topic = _parse_map(selection.columns, every), selection.topic
    if selection.settings.get("torque_topic") and "effort" not in given:
        raise ValueError("a table has no torque topic; name its torque with --columns effort=...")
    if not table.header and not {"position", "effort"} <= given.keys():
        raise ValueError(
            f"no header names its {table.width} columns; say what they hold, counting from 1, "
            f"as in {EXAMPLE}"
        )
    signals: dict[str, list[Column]] = {}
    for column in every:
        if column.role:
            signals.setdefault(column.signal, []).append(column)
    position = given.get("position") or _choose_position(every, list(signals.values()), topic)

    def candidates(*roles: str) -> list[Signal]:
        found = [_aligned(s, position) for s in signals.values() if s[0].role in roles]
        return [signal for signal in found if any(signal)]

    def choose(role: str, *alternatives: str) -> Signal:
        if role in given:
            if len(given[role]) != len(position):
                raise ValueError(
                    f"--columns gives {len(given[role])} for {role}, "
                    f"but there are {len(position)} for position"
                )
            return list(given[role])
        for kind in (role, *alternatives):
            found = [s for s in candidates(kind) if _is_like(s, position[0])]
            if found:
                return _only(role, found)
        return [None] * len(position)

    effort = choose("effort", "current")
    others = [pattern(s) for s in candidates("effort", "current") if s != effort]
    if not any(effort):
        raise ValueError(
            f"no measured torque or current beside the positions {pattern(position)}; "
            + (_ask("effort", others) if others else f"the columns are {_summary(every)}")
        )
    names = [c for c in every if c.role == "name" and c.topic == position[0].topic]
    names = [c for c in names if c.joint.isdigit() or not c.joint]
    names = names or [c for c in every if c.words == ("joint",)]
    if len(names) > 1:
        names = [c for c in _aligned(names, position) if c]
    velocity, acceleration = choose("velocity"), choose("acceleration")
    time = given.get("time", [])
    names = given.get("name", names)
    return Columns(every, time, names, position, velocity, acceleration, effort, others)


def _choose_position(every: list[Column], signals: list[list[Column]], topic: str) -> list[Column]:
    found = [signal for signal in signals if signal[0].role == "position"]
    if not found:
        raise ValueError(
            f"no joint positions; the columns are {_summary(every)}. If some are, name them, "
            f"as in {EXAMPLE}"
        )
    topics = sorted({signal[0].topic for signal in found})
    topic = "" if topics == [""] else topic
    if len(topics) > 1 or topic:
        chosen = choose_state_topic(topics, topic)
        found = [signal for signal in found if signal[0].topic == chosen]
    measured = [signal for signal in found if signal[0].measured or topic]
    if not measured:
        raise ValueError(f"no measured positions; {_ask('position', list(map(pattern, found)))}")
    # A table may hold other positions too, such as the tool's: the joints' are those with torque.
    driven = {c.joint for c in every if c.role in ("effort", "current")}
    measured = [s for s in measured if any(c.joint in driven for c in s)] or measured
    signal = [c for c in _only("position", [list(s) for s in measured]) if c]
    numbered = sorted((c for c in signal if c.joint.isdigit()), key=lambda c: int(c.joint))
    named = any(c.joint_name and c.joint in driven for c in signal)
    return signal if named or not numbered else numbered


def _is_like(signal: Signal, position: Column) -> bool:
    column = next(filter(None, signal))
    return column.topic == position.topic and (column.measured or not position.measured)


def _aligned(signal: list[Column], position: list[Column]) -> Signal:
    if not position[0].role:  # Named by the user, so nothing but their order pairs them.
        return list(signal) if len(signal) == len(position) else []
    by_joint: dict[str, Column] = {}
    joints = {column.joint for column in position}
    for column in signal:
        if by_joint.setdefault(column.joint, column) is not column and column.joint in joints:
            raise ValueError(
                f"columns {by_joint[column.joint].number + 1} and {column.number + 1} both look "
                f"like {column.title}; rename one"
            )
    return [by_joint.get(column.joint) for column in position]


def _only(role: str, signals: list[Signal]) -> Signal:
    if len(signals) > 1:
        patterns = [pattern(signal) for signal in signals]
        raise ValueError(f"several sets of columns could be the {role}; {_ask(role, patterns)}")
    return signals[0]


def _ask(role: str, patterns: list[str]) -> str:
    return "pass " + " or ".join(f"--columns {shlex.quote(f'{role}={p}')}" for p in patterns)


def _summary(columns: list[Column]) -> str:
    return listed(list(dict.fromkeys(re.sub(r"\d+(?=\]?$)", "*", c.title) for c in columns)))


def _parse_map(text: str, columns: list[Column]) -> dict[str, list[Column]]:
    given: dict[str, list[Column]] = {}
    role = ""
    for item in filter(None, map(str.strip, text.split(","))):
        key, has_key, value = item.rpartition("=")
        role = _KEYS.get(key.strip().lower(), "") if has_key else role
        if not role:
            raise ValueError(
                f"--columns has {item!r}; it takes time, name, position, velocity, acceleration "
                f"and effort, as in {EXAMPLE}"
            )
        given.setdefault(role, []).extend(_matching(value.strip(), columns))
    numbers = [column.number for signal in given.values() for column in signal]
    if len(set(numbers)) < len(numbers):
        raise ValueError(f"--columns uses column {max(numbers, key=numbers.count) + 1} twice")
    return given


def _matching(text: str, columns: list[Column]) -> list[Column]:
    if span := re.fullmatch(r"(\d+)(?:-(\d+))?", text):
        first, last = int(span[1]), int(span[2] or span[1])
        if not 1 <= first <= last <= len(columns):
            raise ValueError(f"--columns has {text}, but the columns are 1 to {len(columns)}")
        return columns[first - 1 : last]
    name = text.lower()
    # `tau_*` is meant as tau_0, tau_1, ... even where there is a tau_ext_0 as well.
    numbered = re.escape(name).replace(r"\*", r"\d+") + r"(\[\d+\])?"
    found = [c for c in columns if re.fullmatch(numbered, c.title.lower())]
    found = found or [c for c in columns if fnmatchcase(c.title.lower(), name.replace("[", "[[]"))]
    if not found:
        raise ValueError(f"no column is named {text}; the columns are {_summary(columns)}")
    return found
