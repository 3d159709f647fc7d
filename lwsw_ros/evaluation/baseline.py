"""The baseline: torque as a linear function of all positions, velocities and accelerations."""

from typing import NamedTuple

import numpy as np

from lwsw_ros.models.base import Floats
from lwsw_ros.models.stream import Samples

_RIDGE = 1e-3
"""On standardised inputs, so that joints which move in step do not make the baseline absurd."""


class Moments(NamedTuple):
    """Of the rows [q, qd, qdd, tau]: all that a linear fit and its error need."""

    rows: int
    mean: Floats
    scatter: Floats

    @classmethod
    def empty(cls, joints: int) -> "Moments":
        return cls(0, np.zeros(4 * joints), np.zeros((4 * joints, 4 * joints)))

    def plus(self, block: Samples) -> "Moments":
        """The pairwise update of Chan, Golub and LeVeque (1979)."""
        values = np.hstack(block[1:])
        mean = values.mean(axis=0)
        values -= mean
        rows, shift = self.rows + len(values), mean - self.mean
        share = len(values) / rows
        scatter = self.scatter + values.T @ values + np.outer(shift, shift * self.rows * share)
        return Moments(rows, self.mean + share * shift, scatter)

    @property
    def inputs(self) -> int:
        return len(self.mean) // 4 * 3

    @property
    def torque_variance(self) -> Floats:
        return self.scatter.diagonal()[self.inputs :] / self.rows


def linear_error(fitted_on: Moments, tested_on: Moments) -> Floats:
    """Each joint's mean squared error."""
    inputs, scatter = fitted_on.inputs, fitted_on.scatter
    penalty = _RIDGE * scatter.diagonal()[:inputs] + 1e-6 * max(fitted_on.rows, 1)
    slopes = np.linalg.solve(
        scatter[:inputs, :inputs] + np.diag(penalty), scatter[:inputs, inputs:]
    )
    to_error = np.vstack([slopes, -np.eye(slopes.shape[1])])
    variance = (to_error * (tested_on.scatter @ to_error)).sum(axis=0) / tested_on.rows
    return np.maximum(variance, 0) + ((tested_on.mean - fitted_on.mean) @ to_error) ** 2
