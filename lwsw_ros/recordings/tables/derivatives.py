"""Whether a table's velocities and accelerations belong to its positions."""

import numpy as np

from lwsw_ros.models.base import Floats
from lwsw_ros.models.stream import LONGEST_STEP

_SPAN = 0.1
"""Seconds over which signals are averaged before they are compared."""
_LEAST_RATE = 0.02
_LARGEST_ERROR = 0.3
"""As a share of the change."""
_FEWEST_SPANS = 10


class DerivativeCheck:
    """Compares the changes in some signals with the integrals of their stated derivatives."""

    def __init__(self, joints: int) -> None:
        self._counts = np.zeros((3, joints), int)

    def add(self, t: Floats, values: Floats, derivatives: Floats) -> None:
        if len(t) < 2:
            return
        steps = np.diff(t)[:, None]
        size = max(1, round(_SPAN / max(float(np.median(steps)), 1e-4)))
        area = steps * (derivatives[1:] + derivatives[:-1]) / 2
        broken = ~((steps > 0) & (steps <= LONGEST_STEP) & np.isfinite(area))
        running = np.cumsum([np.where(broken, 0, area), broken], axis=1)
        spans = np.stack([values[1:], *running])[:, : len(steps) // size * size]
        means = spans.reshape(3, len(steps) // size, size, area.shape[1]).mean(axis=2)
        change, integral, breaks = np.diff(means, axis=1)
        # Spans are counted, not summed: a wrapped angle or a join between runs spoils only one.
        moving = (np.abs(change) > _LEAST_RATE * _SPAN) & (breaks == 0)
        smooth = np.abs(np.diff(change, axis=0, prepend=0)) < np.abs(change) / 2
        wrong = np.abs(change - integral) > _LARGEST_ERROR * np.abs(change)
        self._counts += np.sum([moving, moving & smooth, moving & smooth & wrong], axis=1)

    @property
    def misfits(self) -> list[int]:
        """Noise, and rows in no order of time, are not smooth, and so tell nothing."""
        moving, smooth, wrong = self._counts
        telling = (smooth >= _FEWEST_SPANS) & (2 * smooth > moving)
        return np.flatnonzero(telling & (2 * wrong > smooth)).tolist()
