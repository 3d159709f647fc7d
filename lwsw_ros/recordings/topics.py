"""Choosing among a recording's topics."""

import re
import shlex
from collections.abc import Sequence

_MOST_LISTED = 20
_NOT_A_STATE = re.compile("command|cmd|desired|target|goal|reference|setpoint|fake", re.I)


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more


def find_topic(topics: Sequence[str], wanted: str) -> str:
    """A relative name, as a parameter file may have, matches in any namespace."""
    found = [topic for topic in topics if topic.lstrip("/") == wanted.lstrip("/")]
    if not found and not wanted.startswith("/"):
        found = [topic for topic in topics if topic.endswith(f"/{wanted}")]
    if not found:
        raise ValueError(f"no topic {wanted}; the topics are {listed(topics)}")
    if len(found) > 1:
        raise ValueError(f"{wanted} could be {listed(found)}; give the whole name")
    return found[0]


def choose_state_topic(topics: Sequence[str], wanted: str) -> str:
    """The one that the node would listen to or, failing that, the only one of measured states."""
    if wanted:
        return find_topic(topics, wanted)
    states = [topic for topic in topics if not _NOT_A_STATE.search(topic)]
    for found in (
        [topic for topic in states if topic.lstrip("/") == "joint_states"],
        [topic for topic in states if re.search(r"(^|/)joint_states?$", topic)],
        states,
    ):
        if len(found) == 1:
            return found[0]
        if found:
            break
    flags = [f"--topic {shlex.quote(topic)}" for topic in topics]
    raise ValueError(f"cannot tell which topic has the measured states; pass {listed(flags)}")
