"""The one pipeline from messages to samples, which the node also uses."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lwsw_ros import _core
from lwsw_ros.models.base import Floats

LONGEST_STEP: float = _core.LONGEST_STEP
"""Seconds. The stream takes a longer step for a gap."""


class Samples(NamedTuple):
    """The arguments of `InverseDynamics.update`."""

    t: Floats
    q: Floats
    qd: Floats
    qdd: Floats
    tau: Floats


class Counts(NamedTuple):
    messages: int
    torque_messages: int
    samples: int
    drops: dict[str, int]
    """By reason."""


class Stream:
    """Maps joints by name, pairs torque with motion, unwraps, filters and differentiates.

    What cannot be used is dropped and counted. The keywords are the "stream" parameters.
    `model_joints` are those of a model that goes on learning.
    """

    def __init__(
        self, separate_torque: bool = False, model_joints: Sequence[str] = (), **parameters: Any
    ) -> None:
        self._handle = _core.Stream(separate_torque, model_joints, parameters)

    def push_messages(
        self,
        layouts: Sequence[Any],
        channels: Sequence[int],
        payloads: Sequence[bytes],
        received: Sequence[float],
    ) -> None:
        """Serialised messages in order of arrival (s). Channel 0 is the states and 1 a separate
        torque; each indexes `layouts`, which come from `lwsw_ros.recordings.layout`."""
        self._handle.push_messages(layouts, channels, list(payloads), received)

    def push_rows(
        self,
        names: Sequence[str],
        t: ArrayLike,
        position: ArrayLike,
        velocity: ArrayLike | None,
        effort: ArrayLike,
    ) -> None:
        """Rows of a table, with a column for each name and NaN for an empty cell."""
        self._handle.push_rows(names, t, position, velocity, effort)

    def flush(self) -> None:
        """End a recording; another may follow."""
        self._handle.flush()

    def take(self) -> Samples:
        """The samples that have become ready since the last call."""
        rows = self._handle.take()
        return Samples(rows[:, 0], *np.split(rows[:, 1:], 4, axis=1))

    @property
    def joints(self) -> list[str]:
        """Empty until they are known."""
        return self._handle.joints()

    @property
    def counts(self) -> Counts:
        counts = self._handle.counts()
        return Counts(*(getattr(counts, name) for name in Counts._fields))

    @property
    def problem(self) -> str:
        """Why the latest messages have given no sample, with the remedy. Ask before `flush`."""
        return self._handle.problem()
