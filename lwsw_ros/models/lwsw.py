"""Blending and switching in one model."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lwsw_ros import _core
from lwsw_ros.models.base import Regressor


class LWSW(Regressor):
    """Blends local linear models where a function is smooth, and switches where it jumps.

    It needs no parameters. All outputs share the regimes, whose numbers may change whenever the
    model learns.
    """

    kind = "lwsw"

    @property
    def n_regimes(self) -> int:
        return _core.n_regimes(self._handle)

    def regime(self, X: ArrayLike) -> NDArray[np.int64]:
        """The active regime of each row, (n,); -1 before anything is learnt."""
        return _core.active_regime(self._handle, X).astype(np.int64)
