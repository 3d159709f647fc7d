"""Scores that accumulate block by block, in bounded memory."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lwsw_ros.evaluation.baseline import Moments, linear_error
from lwsw_ros.models.base import Floats
from lwsw_ros.models.inverse_dynamics import InverseDynamics
from lwsw_ros.models.stream import Samples

_PLOTTED = 5000
"""Samples kept for the plots, evenly spaced."""


class JointScore(NamedTuple):
    joint: str
    rmse: float
    linear_rmse: float
    spread: float
    """The torque's standard deviation in the whole of the recordings."""
    within_two_std: float
    """The share of the errors that are."""

    @property
    def nmse(self) -> float:
        return (self.rmse / self.spread) ** 2 if self.spread else math.nan

    @property
    def linear_nmse(self) -> float:
        return (self.linear_rmse / self.spread) ** 2 if self.spread else math.nan


class Trace(NamedTuple):
    seconds: Floats
    velocity: Floats
    measured: Floats
    predicted: Floats
    std: Floats
    trust: Floats
    regime: NDArray[np.int64]


class Tally:
    """How a model's predictions compare with about `expected` samples."""

    def __init__(self, joints: list[str], expected: int) -> None:
        self._joints = joints
        self._stride = max(1, math.ceil(expected / _PLOTTED))
        self._kept: list[Trace] = []
        self._squared_error = np.zeros(len(joints))
        self._covered = np.zeros(len(joints))
        self._trust = 0.0
        self.moments = Moments.empty(len(joints))
        self.seconds = 0.0

    def add(self, model: InverseDynamics, block: Samples, start: float, period: float) -> None:
        effort, std, trust = model.predict(block.q, block.qd, block.qdd)
        error = block.tau - effort
        self._squared_error += (error**2).sum(axis=0)
        self._covered += (np.abs(error) <= 2 * std).sum(axis=0)
        self._trust += trust.sum()
        kept = np.arange(-self.moments.rows % self._stride, len(error), self._stride)
        if len(kept):
            _, q, qd, qdd, tau = (signal[kept] for signal in block)
            answers = effort[kept], std[kept], trust[kept], model.regimes(q, qd, qdd)
            self._kept.append(Trace(start + kept * period, qd, tau, *answers))
        self.moments = self.moments.plus(block)
        self.seconds += len(error) * period

    @property
    def mean_trust(self) -> float:
        return float(self._trust / self.moments.rows)

    @property
    def trace(self) -> Trace:
        return Trace(*map(np.concatenate, zip(*self._kept, strict=True)))

    def scores(self, linear_fit: Moments, everything: Moments) -> list[JointScore]:
        squares = [
            self._squared_error / self.moments.rows,
            linear_error(linear_fit, self.moments),
            everything.torque_variance,
        ]
        figures = np.column_stack([*np.sqrt(squares), self._covered / self.moments.rows])
        return [JointScore(j, *row) for j, row in zip(self._joints, figures.tolist(), strict=True)]
