"""What is kept of the predictions for drawing. Its size does not depend on the recording's."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lwsw_ros.models.base import Floats
from lwsw_ros.models.inverse_dynamics import InverseDynamics, Prediction
from lwsw_ros.models.stream import Samples

STRETCH_SECONDS = 30
_TRACE_POINTS = 5000
_STRETCH_RATE = 50
"""Points a second, at most."""


class Trace(NamedTuple):
    """Evenly spaced samples of everything that was scored."""

    seconds: Floats
    velocity: Floats
    measured: Floats
    predicted: Floats
    std: Floats
    trust: Floats
    regime: NDArray[np.int64]


class Stretch(NamedTuple):
    """One joint's torque over a while."""

    seconds: Floats
    measured: Floats
    predicted: Floats
    std: Floats


class Thinner:
    """Makes a Trace of at most `expected` samples."""

    def __init__(self, joints: int, expected: int) -> None:
        self._stride = max(1, math.ceil(expected / _TRACE_POINTS))
        self._seen = 0
        # Allocated at once: thousands of small arrays would pin the heap between them.
        times, trusts = np.zeros((2, _TRACE_POINTS))
        qd, tau, effort, std = np.zeros((4, _TRACE_POINTS, joints))
        self._room = Trace(times, qd, tau, effort, std, trusts, np.zeros_like(qd, np.int64))

    def add(self, model: InverseDynamics, block: Samples, answer: Prediction) -> None:
        first = math.ceil(self._seen / self._stride)
        kept = slice(first * self._stride - self._seen, None, self._stride)
        self._seen += len(block.t)
        t, q, qd, qdd, tau = (signal[kept] for signal in block)
        if len(t):
            values = t, qd, tau, *(part[kept] for part in answer), model.regimes(q, qd, qdd)
            for room, value in zip(self._room, values, strict=True):
                room[first : first + len(t)] = value

    @property
    def trace(self) -> Trace:
        filled = math.ceil(self._seen / self._stride)
        return Trace._make(room[:filled] for room in self._room)


class WorstStretches:
    """Cuts time into stretches, and keeps for each joint the one with the most squared error."""

    def __init__(self, joints: int) -> None:
        self._open: list[Floats] = []
        self._error = np.zeros(joints)
        self._most = np.full(joints, -1.0)
        self._worst = [Stretch(*np.zeros((4, 0)))] * joints

    def add(self, block: Samples, answer: Prediction, period: float) -> None:
        if self._open and block.t[0] - self._open[0][0, 0, 0] >= STRETCH_SECONDS:
            self._close()
        kept = slice(None, None, max(1, round(1 / (period * _STRETCH_RATE))))
        signals = block.t[:, None], block.tau, answer.effort, answer.std
        self._open.append(np.stack(np.broadcast_arrays(*(signal[kept] for signal in signals))))
        self._error += ((block.tau - answer.effort) ** 2).sum(axis=0) * period

    def _close(self) -> None:
        signals = np.concatenate(self._open, axis=1)
        for joint in np.flatnonzero(self._error > self._most):
            self._worst[joint] = Stretch(*signals[:, :, joint].copy())
        self._most = np.maximum(self._most, self._error)
        self._open, self._error = [], np.zeros_like(self._error)

    def finish(self) -> list[Stretch]:
        self._close()
        return self._worst
