"""A bag as a recording."""

import math
import shlex
from collections.abc import Iterator, Sequence
from itertools import chain, islice, takewhile
from pathlib import Path

import numpy as np

from lwsw_ros.models.stream import Samples, Stream
from lwsw_ros.recordings.bags.bag import Bag
from lwsw_ros.recordings.bags.definitions import definitions_of
from lwsw_ros.recordings.bags.part import Message, Topic
from lwsw_ros.recordings.layout import decode, state_layout, torque_layout
from lwsw_ros.recordings.recording import Recording, numbered_joints
from lwsw_ros.recordings.selection import Selection
from lwsw_ros.recordings.sources import JOINT_STATE, describe_source
from lwsw_ros.recordings.topics import choose_state_topic, find_topic, listed

_BATCH = 2048
_PROBED = 200
"""Messages that are decoded to learn the names of all joints."""
_TORQUE_TYPES = ("/JointState", "/Float64MultiArray", "/JointTrajectoryControllerState")
_FIELDS_EXAMPLE = "--fields position=q,velocity=dq,effort=tau_J"


def _parse_fields(text: str) -> dict[str, str]:
    pairs = [item.partition("=") for item in text.split(",") if item]
    paths = {role.strip(): path.strip() for role, _, path in pairs}
    if paths and not {"position"} <= paths.keys() <= {"name", "position", "velocity", "effort"}:
        raise ValueError(
            f"--fields takes position and any of name, velocity and effort, as in {_FIELDS_EXAMPLE}"
        )
    return paths


def state_topics(bag: Bag) -> list[str]:
    return [t.name for t in bag.topics.values() if t.type == JOINT_STATE and t.count]


class BagRecording(Recording):
    def __init__(self, path: Path, selection: Selection, bag: Bag) -> None:
        super().__init__(path, selection)
        self.bag = bag
        paths = _parse_fields(selection.fields)
        state = self._choose_state(any_type=bool(paths))
        self._topics = [state.name]
        self._layouts = [state_layout(definitions_of(state), state.type, not state.ros1, **paths)]
        field = selection.settings.get("torque_field", "")
        wanted = selection.settings.get("torque_topic")
        if wanted and self._topic(wanted) is not state:
            self._add_torque(self._topic(wanted), field)
        elif field not in ("", "effort"):
            raise ValueError("--torque-field needs a --torque-topic other than the joint states")
        self.source = describe_source(state.name, "".join(self._topics[1:]), field)
        if len(self._topics) == 1 and "effort" in paths:
            self.source = describe_source(state.name, state.name, paths["effort"])
        if not wanted and not selection.topic:
            self.unasked_topics = {t.name for t in bag.topics.values() if t.count} - {state.name}
        self.choices = {"states": state.name, "torque": self.source}
        if len(bag.files) > 1:
            self.choices["files"] = listed(bag.files)
        if others := [name for name in state_topics(bag) if name not in self._topics]:
            self.choices["states"] += f" (--topic can choose {listed(others)})"
        others = [
            f"--torque-topic {shlex.quote(topic.name)}"
            for topic in bag.topics.values()
            if topic.count and topic.type.endswith(_TORQUE_TYPES) and topic.name not in self._topics
        ]
        self.alternatives = f"the bag allows {listed(others)}" if others else ""

    @property
    def damage(self) -> list[str]:
        return self.bag.damage

    def _choose_state(self, any_type: bool) -> Topic:
        filled = [topic for topic in self.bag.topics.values() if topic.count]
        if not filled:
            raise ValueError("; ".join(["the bag holds no messages", *self.damage]))
        if not state_topics(self.bag) and not self.selection.topic:
            topics = listed([f"{topic.name} ({topic.type})" for topic in filled])
            raise ValueError(
                f"no joint states; the topics are {topics}. To read another type, pass --topic "
                f"and its fields, as in {_FIELDS_EXAMPLE}"
            )
        state = self._topic(self.selection.topic or choose_state_topic(state_topics(self.bag), ""))
        if state.type != JOINT_STATE and not any_type:
            raise ValueError(
                f"{state.name} is a {state.type}, not a JointState; name its fields, as in "
                f"{_FIELDS_EXAMPLE}"
            )
        return state

    def _topic(self, wanted: str) -> Topic:
        topic = self.bag.topics[find_topic(list(self.bag.topics), wanted)]
        if not topic.count:
            raise ValueError(f"{topic.name} has no messages")
        if topic.encoding not in ("cdr", "ros1"):
            raise ValueError(f"{topic.name} is encoded as {topic.encoding}, not as ROS messages")
        return topic

    def _add_torque(self, topic: Topic, field: str) -> None:
        expected = self.selection.settings.get("torque_type") or topic.type
        if expected.replace("/msg/", "/") != topic.type.replace("/msg/", "/"):
            raise ValueError(f"{topic.name} is a {topic.type}, but torque_type is {expected}")
        self._topics.append(topic.name)
        self._layouts.append(
            torque_layout(definitions_of(topic), topic.type, field, not topic.ros1)
        )

    def _read(self, joints: Sequence[str]) -> Iterator[Samples]:
        unnamed = self._probe_names()
        # The stream can only take all of a message that has no names, so some are picked here.
        picked = [unnamed.index(joint) for joint in joints if joint in unnamed]
        separate, settings = len(self._topics) > 1, self.selection.stream
        in_order = len(settings.get("joints", ())) == len(unnamed) or list(joints) == unnamed
        if not picked or len(picked) < len(joints) or in_order:
            yield from self._run(Stream(separate, joints, **settings))
            return
        for t, *signals in self._run(Stream(separate, unnamed, **settings | {"joints": []})):
            self.joints = list(joints)
            yield Samples(t, *(signal[:, picked] for signal in signals))

    def _probe_names(self) -> list[str]:
        """Note the joints of the first messages, and return them if they have no names."""
        unnamed: list[str] = []
        for _, _, payload in islice(self.bag.messages(self._topics[:1]), _PROBED):
            if state := decode(self._layouts[0], payload):
                unnamed = [] if state.names else numbered_joints(len(state.position))
                own_effort = state.effort if len(self._topics) == 1 else []
                self._note_joints(state.names, map(math.isfinite, own_effort))
        return unnamed

    def _run(self, stream: Stream) -> Iterator[Samples]:
        messages = self._messages()
        while batch := list(islice(messages, _BATCH)):
            received, topics, payloads = zip(*batch, strict=True)
            times = np.array(received)
            channels = [0] * len(batch)
            if len(self._topics) > 1:
                channels = list(map(self._topics.index, topics))
                times = times[np.equal(channels, 0)]
            stream.push_messages(self._layouts, channels, payloads, received)
            if len(times):
                self.arrivals.add(times)
            self.progress = self.arrivals.count / self.bag.topics[self._topics[0]].count
            yield self._take(stream)
        yield self._finish(stream)

    def _messages(self) -> Iterator[Message]:
        messages = self.bag.messages(self._topics)
        start, end = self.selection.start, self.selection.end
        if start == 0 and end == math.inf:
            return messages
        # A whole batch must be past the end, so that one wild time does not stop the reading.
        batches = iter(lambda: list(islice(messages, _BATCH)), [])
        early = takewhile(lambda batch: min(batch)[0] - self.bag.start <= end, batches)
        return (
            m for m in chain.from_iterable(early) if start <= max(m[0] - self.bag.start, 0.0) <= end
        )
