"""What a column's name says: its quantity, its joint, its topic and its unit."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_WORDS = {
    "position": "q pos position positions angle angles theta",
    "velocity": "qd dq qdot vel velocity velocities speed omega dtheta",
    "acceleration": "qdd ddq qddot acc accel acceleration accelerations",
    "effort": "tau torque torques trq effort efforts eff force moment",
    "name": "name names",
    "current": "current currents",  # Last, since it is also an adjective: current_position.
}
ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
MEASURED = {"actual", "act", "measured", "meas", "mea", "feedback", "real", "current"}
_NOT_MEASURED = {"target", "desired", "des", "d", "ref", "reference", "cmd", "command", "commanded"}
_NOT_MEASURED |= {"goal", "setpoint", "ext", "external", "error", "err", "pred", "predicted", "ff"}
_NOT_MEASURED |= {"sp", "demand", "demanded"}
QUALIFIERS = MEASURED | _NOT_MEASURED
_FILLERS = {"j", "joint", "joints", "axis", "field"}
_UNIT = re.compile(r"\s*[\[(]\s*([^\d\s\])][^\])]*)[\])]\s*$|_(deg|rad|nm|ms|us|ns)(_?s2?)?$", re.I)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
_DOTS = re.compile(r"(?<![a-z])(q|theta)[_ ]?(d?dot|dd)(?![a-z])", re.I)


class Column(NamedTuple):
    number: int
    """From 0."""
    title: str
    words: tuple[str, ...]
    """Of the title, in lower case, without topic or unit."""
    unit: str
    topic: str
    role: str = ""
    signal: str = ""
    """What the columns of all joints share, such as "actual current"."""
    measured: bool = True
    joint: str = ""
    """The same in all columns of one joint: a number, a name in lower case, or empty."""
    joint_name: str = ""
    """As written; empty if the joint only has a number."""


def words_of(text: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(text))


def joint_label(text: str) -> str:
    """As `Column.joint`, of the part of a title that names the joint."""
    label = " ".join(word for word in words_of(text) if word not in _FILLERS)
    return str(int(label)) if label.isdecimal() else label


def _without_unit(title: str) -> tuple[str, str]:
    title = re.sub(r"(_deg|_rad)(_?\d+)$", r"\2\1", title, flags=re.I)
    found = _UNIT.search(title)
    if not found:
        return title, ""
    unit = (found[1] or found[2]).strip().lower()
    if unit in QUALIFIERS:  # As in "tau1 [Nm] (desired)".
        text, real_unit = _without_unit(title[: found.start()])
        return f"{text} {unit}", real_unit
    return title[: found.start()], unit.strip("-")


def describe(header: Sequence[str]) -> list[Column]:
    # A joint's name may hold slashes too, so the header columns show where a topic's name ends.
    topics = {title.partition("/header/")[0] for title in header if "/header/" in title}
    return [_describe(number, title, topics) for number, title in enumerate(header)]


def _describe(number: int, title: str, topics: set[str]) -> Column:
    text, unit = _without_unit(title)
    path, _, text = text.rpartition("/")
    text = _DOTS.sub(lambda m: "qd" if m[2].lower() == "dot" else "qdd", text)
    words = words_of(text)
    topic = max((t for t in topics if f"{path}/".startswith(f"{t}/")), key=len, default="")
    column = Column(number, title, words, unit, topic or path)
    word = next((w for role in _WORDS for w in words if ROLES.get(w) == role), None)
    if word is None:
        return column
    rest = [w for w in words if w != word]
    # After a name, a lone d is part of it (wheel_d_pos); after the quantity it means "desired".
    qualifiers = [
        w for w in rest if w in QUALIFIERS and (w != "d" or words.index(w) == words.index(word) + 1)
    ]
    if rest == ["sp"] and not path:  # A shoulder's pan or pitch, and no set point.
        qualifiers = []
    label = [w for w in rest if w not in qualifiers and w not in _FILLERS]
    if path and not label:  # PlotJuggler's /topic/joint/position
        topic = topic or path.rpartition("/")[0]
        name = joint = path[len(topic) :].lstrip("/")
    elif len(label) > 1 or (label and not label[0].isdigit()):
        kept = [m for m in _WORD.finditer(text) if m[0].lower() not in (word, *qualifiers)]
        name = text[kept[0].start() : kept[-1].end()]
        topic, joint = path, " ".join(label)
    else:
        topic, name, joint = path, "", str(int(label[0])) if label else ""
    everything = {*qualifiers, *re.split(r"[\W_]+", topic[topic.rfind("/") + 1 :].lower())}
    return column._replace(
        topic=topic,
        role=ROLES[word],
        signal=" ".join([topic, *qualifiers, word]).strip(),
        measured=not everything & _NOT_MEASURED,
        joint=joint.lower(),
        joint_name=name,
    )
