"""Random functions with jumps, as in Toussaint and Vijayakumar (2005), section 6.1."""

import numpy as np
from numpy.typing import NDArray

from lwsw_ros.models.base import Floats


class RandomPieces:
    """Linear functions on the Voronoi cells of random sites in [-1, 1]^n_in.

    With `curvature`, each piece also gets that much of sin(f·x), with its own f in [-4, 4]^n_in.
    """

    def __init__(self, n_in: int, pieces: int = 10, seed: int = 0, curvature: float = 0.0) -> None:
        self._rng = np.random.default_rng(seed)
        self.sites = self._rng.uniform(-1, 1, (pieces, n_in))
        self.slopes = self._rng.uniform(-1, 1, (pieces, n_in))
        self.offsets = self._rng.uniform(-1, 1, pieces)
        self.frequencies = self._rng.uniform(-4, 4, (pieces, n_in))
        self.curvature = curvature

    def cell(self, x: Floats) -> NDArray[np.int64]:
        """The piece that holds each row."""
        return np.argmin((self.sites**2).sum(axis=1) - 2 * x @ self.sites.T, axis=1)

    def of_piece(self, x: Floats, piece: NDArray[np.int64] | int) -> Floats:
        """What the given piece would answer for each row, (n,)."""
        plane = self.offsets[piece] + ((x - self.sites[piece]) * self.slopes[piece]).sum(axis=1)
        return plane + self.curvature * np.sin((x * self.frequencies[piece]).sum(axis=1))

    def __call__(self, x: Floats) -> Floats:
        """The noise-free function, (n, 1)."""
        return self.of_piece(x, self.cell(x))[:, None]

    def sample(
        self, count: int, noise: float = 0.1, outliers: float = 0.0
    ) -> tuple[Floats, Floats]:
        """Fresh inputs and noisy targets; a share of `outliers` is uniform over their range."""
        x = self._rng.uniform(-1, 1, (count, self.sites.shape[1]))
        y = self(x) + self._rng.normal(0, noise, (count, 1))
        wild = self._rng.random((count, 1)) < outliers
        return x, np.where(wild, self._rng.uniform(y.min(), y.max(), y.shape), y)
