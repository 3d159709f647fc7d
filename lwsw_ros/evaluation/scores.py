"""Scores that accumulate block by block, in bounded memory."""

import math
from typing import NamedTuple

import numpy as np

from lwsw_ros.evaluation.baseline import Moments, linear_error
from lwsw_ros.evaluation.traces import Thinner, WorstStretches
from lwsw_ros.models.inverse_dynamics import InverseDynamics
from lwsw_ros.models.stream import Samples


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


class Tally:
    """How a model's predictions compare with at most `expected` samples."""

    def __init__(self, joints: list[str], expected: int) -> None:
        self._joints = joints
        self.thinner = Thinner(len(joints), expected)
        self.stretches = WorstStretches(len(joints))
        self._squared_error = np.zeros(len(joints))
        self._covered = np.zeros(len(joints))
        self._trust = 0.0
        self.moments = Moments.empty(len(joints))
        self.seconds = 0.0

    def add(self, model: InverseDynamics, block: Samples, start: float, period: float) -> None:
        answer = model.predict(block.q, block.qd, block.qdd)
        error = block.tau - answer.effort
        self._squared_error += (error**2).sum(axis=0)
        self._covered += (np.abs(error) <= 2 * answer.std).sum(axis=0)
        self._trust += answer.trust.sum()
        timed = block._replace(t=start + period * np.arange(len(error)))
        self.thinner.add(model, timed, answer)
        self.stretches.add(timed, answer, period)
        self.moments = self.moments.plus(block)
        self.seconds += len(error) * period

    @property
    def mean_trust(self) -> float:
        return float(self._trust / self.moments.rows)

    def scores(self, linear_fit: Moments, everything: Moments) -> list[JointScore]:
        squares = [
            self._squared_error / self.moments.rows,
            linear_error(linear_fit, self.moments),
            everything.torque_variance,
        ]
        figures = np.column_stack([*np.sqrt(squares), self._covered / self.moments.rows])
        return [JointScore(j, *row) for j, row in zip(self._joints, figures.tolist(), strict=True)]
