"""What bags and tables have in common: they give samples, and say how they came by them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path

import numpy as np

from lwsw_ros.models.base import Floats
from lwsw_ros.models.stream import Samples, Stream
from lwsw_ros.recordings.selection import Selection

_SHORTEST_GAP = 0.05
"""Seconds. A step is a gap if it is longer than this and than five usual steps."""


def numbered_joints(count: int) -> list[str]:
    """The names that the stream gives to joints that have none."""
    return [f"joint_{number + 1}" for number in range(count)]


@dataclass
class Arrivals:
    """The timing of the joint states as they were recorded."""

    count: int = 0
    seconds: float = 0.0
    """Without the gaps."""
    gaps: int = 0
    longest_gap: float = 0.0
    steps_back: int = 0
    last: float = math.nan

    def add(self, times: Floats) -> None:
        steps = np.diff(times, prepend=self.last)
        forward = steps[steps > 0]
        self.count += len(times)
        self.steps_back += int((steps < 0).sum())
        self.last = times[-1]
        if len(forward):
            gaps = forward[forward > max(_SHORTEST_GAP, 5 * float(np.median(forward)))]
            self.gaps += len(gaps)
            self.longest_gap = max(self.longest_gap, gaps.max(initial=0.0))
            self.seconds += forward.sum() - gaps.sum()


class Recording(ABC):
    """Opening one makes the choices, or raises ValueError to ask for them."""

    def __init__(self, path: Path, selection: Selection) -> None:
        self.path = path
        self.selection = selection
        self.choices: dict[str, str] = {}
        self.source = ""
        """Where the torque is, for the model's record."""
        self.alternatives = ""
        """Where else torque might be."""
        self.unit_stated = self.unit_assumed = False
        """Of the angles. A bag is neither: ROS prescribes radians, and some drivers ignore that."""
        self.unasked_topics: set[str] = set()
        """Topics that were passed over as the torque's source, without the user's say."""
        self._restart()

    def _restart(self) -> None:
        # All of these describe the latest reading.
        self.progress = 0.0
        self.joints: list[str] = []
        self.names: dict[str, bool] = {}
        """All joints that were seen, and whether their own messages or rows had an effort."""
        self.arrivals = Arrivals()
        self.drops: dict[str, int] = {}
        self.problem = ""
        """Why messages gave no samples, if many did not."""

    @property
    @abstractmethod
    def damage(self) -> list[str]:
        """What has been found wrong with the file."""

    def samples(self, joints: Sequence[str] = ()) -> Iterator[Samples]:
        """Read from the start, in blocks. `joints` are a model's; else the stream chooses."""
        self._restart()
        joints = joints or self.selection.stream.get("joints", ())
        return (block for block in self._read(joints) if len(block.t))

    @abstractmethod
    def _read(self, joints: Sequence[str]) -> Iterator[Samples]: ...

    def _note_joints(self, names: Sequence[str], has_effort: Iterable[bool]) -> None:
        for name, has in zip(names, chain(has_effort, repeat(False)), strict=False):
            self.names[name] = has or self.names.get(name, False)

    def _take(self, stream: Stream) -> Samples:
        drops = stream.counts.drops
        samples = stream.take()
        if sum(drops.values()) - sum(self.drops.values()) > len(samples.t):
            self.problem = stream.problem
        self.joints, self.drops = stream.joints, drops
        return samples

    def _finish(self, stream: Stream) -> Samples:
        problem = stream.problem
        stream.flush()
        samples = self._take(stream)
        if stream.counts.samples == 0:
            self.problem = problem
        return samples
