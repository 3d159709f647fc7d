"""Locally weighted projection regression, with the reference library's parameters."""

import os
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from lwsw_ros import _core
from lwsw_ros.models.base import FilePath, Floats, Regressor
from lwsw_ros.models.reference_xml import binary_to_xml

_Value = TypeVar("_Value")


class ReceptiveField(NamedTuple):
    """A copy of one field, with N inputs and R projections, in divided inputs and outputs."""

    center: Floats
    D: Floats
    """The metric, (N, N), which is M.T @ M."""
    M: Floats
    mean_x: Floats
    var_x: Floats
    beta0: float
    slope: Floats
    """The field predicts beta0 + slope @ (x - mean_x)."""
    beta: Floats
    U: Floats
    """The projections' directions, (N, R)."""
    P: Floats
    n_data: Floats
    """How many samples each projection has seen, less forgetting."""
    trustworthy: bool

    @property
    def n_reg(self) -> int:
        return len(self.beta)


class _Parameter(Generic[_Value]):
    """A parameter as an attribute."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, model: "LWPR | None", owner: type) -> _Value:
        found: Any = self if model is None else model._value_of(self._name)
        return found

    def __set__(self, model: "LWPR", value: _Value | ArrayLike) -> None:
        model.set_parameters(**{self._name: value})


def _lower_kernel(parameters: dict[str, Any]) -> dict[str, Any]:
    kernel = parameters.get("kernel")
    return {**parameters, "kernel": kernel.lower()} if isinstance(kernel, str) else parameters


class LWPR(Regressor):
    """Blends local linear models: y(x) = sum w_k(x) psi_k(x) / sum w_k(x).

    With none of `norm_in`, `init_D` and `init_M`, the model chooses its scales, and so the size of
    its fields, from the data. With any of them it behaves as the reference library does; then
    divide inputs by their spread, and raise `init_D` for finer detail at the cost of more fields.

    Parameters are keywords, and also attributes that may change while the model learns.
    """

    kind = "lwpr"

    norm_in = _Parameter[Floats]()
    norm_out = _Parameter[Floats]()
    init_D = _Parameter[Floats]()
    init_M = _Parameter[Floats]()
    init_alpha = _Parameter[Floats]()
    kernel = _Parameter[str]()
    update_D = _Parameter[bool]()
    diag_only = _Parameter[bool]()
    meta = _Parameter[bool]()
    meta_rate = _Parameter[float]()
    penalty = _Parameter[float]()
    w_gen = _Parameter[float]()
    w_prune = _Parameter[float]()
    init_lambda = _Parameter[float]()
    final_lambda = _Parameter[float]()
    tau_lambda = _Parameter[float]()
    init_S2 = _Parameter[float]()
    add_threshold = _Parameter[float]()
    name = _Parameter[str]()
    cutoff = _Parameter[float]()
    max_fields = _Parameter[int]()
    threads = _Parameter[int]()

    def __init__(self, n_in: int, n_out: int, **parameters: Any) -> None:
        super().__init__(n_in, n_out, **_lower_kernel(parameters))

    def set_parameters(self, **parameters: Any) -> None:
        """Change parameters, all or none. Giving a scale or metric ends automatic scaling."""
        _core.lwpr.set_parameters(self._handle, _lower_kernel(parameters))

    def update(  # type: ignore[override]
        self, X: ArrayLike, Y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Floats:
        """Learn one sample or many rows, in order, and return the fit to each.

        As in the reference library, that is the fit after seeing the target, and 0 if no trusted
        field learnt the sample. It is not a prediction.
        """
        return _core.lwpr.update(self._handle, X, Y, sample_weight, False)

    def update_maxw(
        self, X: ArrayLike, Y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> tuple[Floats, Floats]:
        """`update`, also returning the largest activation before each row was learnt."""
        return _core.lwpr.update(self._handle, X, Y, sample_weight, True)

    def max_activation(self, X: ArrayLike) -> Floats:
        """The largest activation of any field, (n, n_out)."""
        return _core.lwpr.max_activation(self._handle, X)

    def std_jacobian(self, X: ArrayLike) -> Floats:
        """The standard deviation's derivatives, (n, n_out, n_in); 0 where no field answers."""
        return _core.lwpr.deviation_jacobian(self._handle, X)

    def field(self, output: int, index: int) -> ReceptiveField:
        """A view of one field. Raises IndexError."""
        if min(output, index) < 0:
            raise IndexError(f"output {output} has no field {index}")
        items = _core.lwpr.field(self._handle, output, index)
        items = {k: np.array(v) if isinstance(v, list) else v for k, v in items.items()}
        items |= {k: items[k].reshape(-1, self.n_in) for k in "DM"}
        items |= {k: items[k].reshape(-1, self.n_in).T for k in "UP"}
        return ReceptiveField(**items)

    def fields(self, output: int = 0) -> list[ReceptiveField]:
        return [self.field(output, index) for index in range(self.n_models[output])]

    @property
    def n_data(self) -> int:
        """Samples given, not counting those of weight 0."""
        return _core.lwpr.counts(self._handle)["data"][0]

    @property
    def mean_x(self) -> Floats:
        return self._value_of("mean_x")

    @property
    def var_x(self) -> Floats:
        return self._value_of("var_x")

    @property
    def n_pruned(self) -> list[int]:
        """Fields removed, per output."""
        return _core.lwpr.counts(self._handle)["pruned"]

    @property
    def guard_counts(self) -> dict[str, list[int]]:
        """Per output, samples left out as "wild" or "resting", and "unplaced" for `max_fields`."""
        counts = _core.lwpr.counts(self._handle)
        return {reason: counts[reason] for reason in ("wild", "resting", "unplaced")}

    def save(self, path: FilePath) -> None:
        """Write the model; in the reference library's format if the suffix is .bin or .xml."""
        suffix = Path(path).suffix.lower()
        if suffix not in (".bin", ".xml"):
            super().save(path)
            return
        binary = _core.lwpr.to_reference_bytes(self._handle)
        data = binary if suffix == ".bin" else binary_to_xml(binary)
        _core.write_atomically(os.fsencode(path), data)

    def _value_of(self, name: str) -> Any:
        arrays = _core.lwpr.arrays_in_use(self._handle)
        if name not in arrays:
            return self.parameters[name]
        array = np.array(arrays[name])
        array.flags.writeable = False  # It is a copy, so a change in place would be lost.
        return array.reshape(self.n_in, self.n_in) if name.startswith("init_") else array

    def __setattr__(self, name: str, value: Any) -> None:
        if type(self) is LWPR and not name.startswith("_") and not hasattr(LWPR, name):
            raise AttributeError(f"LWPR has no parameter {name!r}; see its `parameters`")
        super().__setattr__(name, value)
