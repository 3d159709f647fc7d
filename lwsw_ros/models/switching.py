"""Linear pieces that switch by products of sigmoids (Toussaint and Vijayakumar, 2005)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lwsw_ros import _core
from lwsw_ros.models.base import Floats, Regressor


class Piece(NamedTuple):
    """One regime: `y = slope @ x + offset`, with Gaussian noise of deviation `noise`."""

    centre: Floats
    slope: Floats
    offset: Floats
    noise: Floats


class SwitchingModel(Regressor):
    """Learns a function with jumps as linear pieces, and the borders between them.

    It needs no parameters. `predict` gives the answer of the most likely piece, so nothing is
    averaged across a jump. All outputs share the pieces. A regime's number is its place in
    `pieces`, and may change whenever the model learns.
    """

    kind = "switching"

    @property
    def pieces(self) -> list[Piece]:
        return [
            Piece(
                np.array(centre),
                np.reshape(slope, (self.n_out, -1)),
                np.array(offset),
                np.sqrt(variance),
            )
            for centre, slope, offset, variance in _core.switching_pieces(self._handle)
        ]

    def regime(self, X: ArrayLike) -> NDArray[np.int64]:
        """The active regime of each row, (n,); -1 before anything is learnt."""
        return _core.active_piece(self._handle, X).astype(np.int64)

    def regime_probabilities(self, X: ArrayLike) -> Floats:
        """The probability of each regime, (n, pieces): the paper's equation 5."""
        return _core.piece_probabilities(self._handle, X)

    def predict_averaged(self, X: ArrayLike) -> Floats:
        """The pieces' answers weighted by their probabilities, which has less squared error."""
        return _core.predict_averaged(self._handle, X)

    def family_error(self, X: ArrayLike, Y: ArrayLike) -> float:
        """The mean squared error of whichever eligible piece fits each sample best."""
        return _core.switching_errors(self._handle, X, Y)[0]

    def classification_error(self, X: ArrayLike, Y: ArrayLike) -> float:
        """The share of samples whose active piece is not the eligible one that fits best."""
        return _core.switching_errors(self._handle, X, Y)[1]
