"""A first reading of a recording: how much it holds, and which joints can be learnt."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import compress

import numpy as np

from lwsw_ros.models.stream import LONGEST_STEP, Samples
from lwsw_ros.recordings.recording import Recording
from lwsw_ros.recordings.topics import listed

_MOVING_SPEED = 0.05
_DEGREES = 7.0
"""A position, of over a turn, and a speed that arms in radians seldom reach together."""

Watch = Callable[[Recording, Iterator[Samples]], Iterator[Samples]]
"""Passes a recording's samples on, and may show the progress."""


def unwatched(_: Recording, blocks: Iterator[Samples]) -> Iterator[Samples]:
    return blocks


class Survey:
    """Raises ValueError, with the cause, if the recording gives no samples."""

    def __init__(
        self, recording: Recording, joints: Sequence[str] = (), watch: Watch = unwatched
    ) -> None:
        self.recording = recording
        self._asked = list(joints)
        self.count = 0
        self.seconds = 0.0
        self.first_motion: int | None = None
        """The numbers of the first and last samples in which a joint moves."""
        self.last_motion = 0
        self._last_time = np.nan
        for block in watch(recording, recording.samples(joints)):
            self._add(block)
        if self.count < 2:
            raise ValueError(self._why_empty())
        # What passes before a wrong velocity is noticed is no better than the rest.
        if recording.drops.get("velocity_mismatch", 0) > self.count:
            raise ValueError(recording.problem)
        self.joints = list(recording.joints)
        self.rate = self.count / self.seconds if self.seconds else 1 / LONGEST_STEP
        self.lowest, _, self.least_effort = self._low
        self.highest, self.speed, self.most_effort = self._high
        self.travel = self.highest - self.lowest
        if recording.unit_assumed and 2 * len(self._like_degrees) > max(len(self.moving), 2):
            raise ValueError(
                f"{listed(self._like_degrees)} move as if in degrees; pass --degrees or --radians"
            )

    def samples(self) -> Iterator[Samples]:
        """The same samples again."""
        return self.recording.samples(self._asked)

    def first_seconds_of_motion(self, seconds: float) -> Samples:
        first, blocks = self.first_motion or 0, []
        end = first + math.ceil(seconds * self.rate)
        for block in self.samples():
            if first < len(block.t):
                blocks.append([signal[max(first, 0) : end] for signal in block])
            first, end = first - len(block.t), end - len(block.t)
            if end <= 0:
                break
        return Samples(*map(np.concatenate, zip(*blocks, strict=True)))

    def _add(self, block: Samples) -> None:
        values = np.stack([block.q, np.abs(block.qd), block.tau])
        low, high = values.min(axis=1), values.max(axis=1)
        self._low: np.ndarray = np.minimum(self._low, low) if self.count else low
        self._high: np.ndarray = np.maximum(self._high, high) if self.count else high
        moving = self.count + np.flatnonzero((values[1] > _MOVING_SPEED).any(axis=1))
        if len(moving):
            self.first_motion = moving[0] if self.first_motion is None else self.first_motion
            self.last_motion = moving[-1]
        steps = np.diff(block.t, prepend=self._last_time)
        self.seconds += steps[(steps > 0) & (steps <= LONGEST_STEP)].sum()
        self._last_time = block.t[-1]
        self.count += len(block.t)

    def _why_empty(self) -> str:
        recording = self.recording
        if not recording.arrivals.count:
            whole = recording.selection.start == 0 and recording.selection.end == np.inf
            cause = "no joint states can be read" if whole else "nothing lies in that time range"
        else:
            cause = recording.problem or "it is too short"
            if recording.alternatives and ("effort is" in cause or "no torque" in cause):
                cause += f" ({recording.alternatives})"
        return "; ".join([cause, *recording.damage])

    @property
    def moving(self) -> list[str]:
        moved = self.travel >= self.recording.selection.least_motion
        return [joint for joint, moves in zip(self.joints, moved, strict=True) if moves]

    @property
    def seconds_of_motion(self) -> float:
        """From its beginning to its end."""
        return (self.last_motion - (self.first_motion or 0)) / self.rate if self.moving else 0.0

    @property
    def driven(self) -> list[str]:
        """The joints whose torque is a signal, and not one value throughout."""
        varies = self.most_effort - self.least_effort > 1e-9 * np.abs(self.most_effort)
        return [joint for joint, live in zip(self.joints, varies, strict=True) if live]

    @property
    def dead(self) -> list[str]:
        """The joints that move, yet report one torque throughout."""
        return [joint for joint in self.moving if joint not in self.driven]

    @property
    def passed_over(self) -> list[str]:
        return [name for name in self.recording.names if name not in self.joints]

    def why_no_torque(self) -> str:
        zero = not (self.least_effort.any() or self.most_effort.any())
        cause = f"effort is {'zero' if zero else 'the same'} in every message"
        return f"{cause} ({self.recording.alternatives})" if self.recording.alternatives else cause

    def why_no_motion(self) -> str:
        if self._lost() > 0.2 and self.recording.problem:
            return self.recording.problem
        return (
            f"the arm never moves: no joint to be learnt travels over {self.travel.max():.2g} rad "
            f"or m, and --least-motion is {self.recording.selection.least_motion:g}"
        )

    @property
    def _like_degrees(self) -> list[str]:
        reach = np.maximum(-self.lowest, self.highest)
        suspect = (reach > _DEGREES) & (reach <= 720) & (self.speed > _DEGREES)
        return list(compress(self.joints, suspect))

    def _lost(self) -> float:
        """The share of the messages that were dropped."""
        drops = self.recording.drops
        return sum(drops.values()) / max(self.recording.arrivals.count, 1)

    @property
    def warnings(self) -> list[str]:
        recording = self.recording
        warnings = list(recording.damage)
        if self.seconds < 0.8 * recording.arrivals.seconds - 1 and recording.problem:
            warnings.append(
                f"only {self.seconds:.1f} s of {recording.arrivals.seconds:.1f} s can be used; "
                f"in the rest, {recording.problem}"
            )
        if not recording.unit_stated and (joints := self._like_degrees):
            warnings.append(
                f"{listed(joints)} may be in degrees, not radians; for a table, pass --degrees"
            )
        return warnings
