"""Choosing a table's columns: by their names, or as the user says."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from lwsw_ros.recordings.selection import Selection
from lwsw_ros.recordings.tables.column_map import EXAMPLE, parse_map, summary
from lwsw_ros.recordings.tables.names import Column, describe
from lwsw_ros.recordings.tables.table import Table
from lwsw_ros.recordings.topics import choose_state_topic

_JOINT_ID = re.compile(r"(joint|axis|motor) (id|idx|index|no|nr|num|number)")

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
    (given, ordered), topic = parse_map(selection.columns, every), selection.topic
    if selection.settings.get("torque_topic") and "effort" not in given:
        raise ValueError("a table has no torque topic; name its torque with --columns effort=...")
    if not table.header and not {"position", "effort"} <= given.keys():
        cause = f"no header names its {table.width} columns"
        if table.stray_names:
            cause = f"its header has {table.stray_names} names for {table.width} columns"
        raise ValueError(f"{cause}; say what they hold, counting from 1, as in {EXAMPLE}")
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
            return _paired(given[role], [] if role in ordered else position)
        found: list[Signal] = []
        for kind in (role, *alternatives):
            # Beside a current, a force may well be the wrist sensor's.
            if all("force" in pattern(signal).lower() for signal in found):
                found += [s for s in candidates(kind) if _is_like(s, position[0])]
        return _only(role, found) if found else [None] * len(position)

    effort = choose("effort", "current")
    others = [pattern(s) for s in candidates("effort", "current") if s != effort]
    if not any(effort):
        raise ValueError(
            f"no measured torque or current beside the positions {pattern(position)}; "
            + (_ask("effort", others) if others else f"the columns are {summary(every)}")
        )
    names = [c for c in every if c.role == "name" and c.topic == position[0].topic]
    names = [c for c in names if c.joint.isdigit() or not c.joint]
    names = names or [c for c in every if c.words == ("joint",)]
    if not names and len(position) == 1:
        ids = [c for c in every if _JOINT_ID.fullmatch(" ".join(c.words))]
        names = [c for c in ids if _varies(table, c, position[0])][:1]
    if len(names) > 1:
        names = [c for c in _aligned(names, position) if c]
    velocity, acceleration = choose("velocity"), choose("acceleration")
    time = given.get("time", [])
    names = given.get("name", names)
    return Columns(every, time, names, position, velocity, acceleration, effort, others)


def _varies(table: Table, text: Column, position: Column) -> bool:
    seen: set[tuple[str, ...]] = set()
    for texts, _ in table.blocks([position.number], [text.number]):
        seen.update(texts)
        if len(seen) > 1:
            return True
    return False


def _choose_position(every: list[Column], signals: list[list[Column]], topic: str) -> list[Column]:
    found = [signal for signal in signals if signal[0].role == "position"]
    if not found:
        raise ValueError(
            f"no joint positions; the columns are {summary(every)}. If some are, name them, "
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
    # Beside q1 and q2, q1_raw and q2_raw are the same joints again.
    numbers = [c.joint for c in numbered]
    named = [c for c in signal if c.joint_name and c.joint in driven]
    again = sorted({n for c in named for n in re.findall(r"\d+", c.joint) or ["-1"]}, key=int)
    return signal if not numbered or (named and again != numbers) else numbered


def _paired(signal: list[Column], position: list[Column]) -> Signal:
    """In the order of the positions, if the titles name the very same joints."""
    by_joint = {column.joint: column for column in signal}
    if len(by_joint) == len(signal) and by_joint.keys() == {column.joint for column in position}:
        return [by_joint[column.joint] for column in position]
    return list(signal)


def _is_like(signal: Signal, position: Column) -> bool:
    column = next(filter(None, signal))
    return column.topic == position.topic and (column.measured or not position.measured)


def _aligned(signal: list[Column], position: list[Column]) -> Signal:
    if not position[0].role:  # Named by the user, so that their titles may say nothing.
        return _paired(signal, position) if len(signal) == len(position) else []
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
