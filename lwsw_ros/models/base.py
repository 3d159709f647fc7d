"""What all models share: saving and pickling, and the interface of the general regressors."""

import os
from typing import Any, ClassVar, Literal, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lwsw_ros import _core

Floats = NDArray[np.float64]
FilePath = str | os.PathLike[str]
_Self = TypeVar("_Self", bound="Regressor")


class Model:
    """A model held by the compiled core. Any number of threads may use it at once."""

    kind: ClassVar[str]
    """The name of the class in model files."""
    _handle: Any

    def save(self, path: FilePath) -> None:
        """Write the whole learning state. A failure raises OSError and leaves `path` as it was."""
        _core.write_atomically(os.fsencode(path), self._handle.to_bytes())

    @property
    def n_models(self) -> list[int]:
        """Local models (receptive fields) per output."""
        return self._handle.n_models()

    def __getstate__(self) -> bytes:
        return self._handle.to_bytes()

    def __setstate__(self, state: bytes) -> None:
        _, self._handle = _core.from_bytes(state)


class Regressor(Model):
    """An online learner of a function from `n_in` inputs to `n_out` outputs.

    `X` is one sample, shaped (n_in,), or rows, shaped (n, n_in); results follow suit. A wrong
    shape or a value that is not finite raises ValueError and leaves the model as it was.
    """

    def __init__(self, n_in: int, n_out: int, **parameters: Any) -> None:
        self._handle = _core.Regressor(self.kind, n_in, n_out, parameters)

    @property
    def n_in(self) -> int:
        return self._handle.n_in()

    @property
    def n_out(self) -> int:
        return self._handle.n_out()

    @property
    def parameters(self) -> dict[str, Any]:
        return self._handle.parameters()

    def update(self, X: ArrayLike, Y: ArrayLike, sample_weight: ArrayLike | None = None) -> None:
        """Learn one sample or many rows, in order."""
        self._handle.update(X, Y, sample_weight)

    def fit(
        self: _Self, X: ArrayLike, Y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> _Self:
        """Start afresh on a whole data set: scale, shuffle, and make several passes."""
        self._handle.fit(X, Y, sample_weight)
        return self

    @overload
    def predict(self, X: ArrayLike, return_std: Literal[False] = False) -> Floats: ...
    @overload
    def predict(self, X: ArrayLike, return_std: Literal[True]) -> tuple[Floats, Floats]: ...
    def predict(self, X: ArrayLike, return_std: bool = False) -> Floats | tuple[Floats, Floats]:
        """The outputs, (n, n_out), and on request their standard deviations."""
        return self._handle.predict(X, return_std)

    def jacobian(self, X: ArrayLike) -> Floats:
        """First derivatives of the prediction, (n, n_out, n_in)."""
        return self._handle.jacobian(X)

    def hessian(self, X: ArrayLike) -> Floats:
        """Second derivatives of the prediction, (n, n_out, n_in, n_in)."""
        return self._handle.hessian(X)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.n_in}, {self.n_out}, n_models={self.n_models})"
