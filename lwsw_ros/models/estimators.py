"""scikit-learn adapters for the regressors. They need the extra `sklearn`."""

from inspect import Parameter, Signature
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from lwsw_ros.models.base import Floats, Regressor
from lwsw_ros.models.lwpr import LWPR
from lwsw_ros.models.lwsw import LWSW
from lwsw_ros.models.parameters import declared
from lwsw_ros.models.switching import SwitchingModel

try:
    from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin
    from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data
except ImportError as error:
    raise ImportError("needs scikit-learn 1.6 or newer: pip install 'lwsw_ros[sklearn]'") from error


def _names(model_class: type[Regressor]) -> list[str]:
    return [parameter.name for parameter in declared(model_class.kind)]


class _Estimator(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """Takes the model's parameters as keywords; None, the default, leaves one to the model."""

    _model_class: ClassVar[type[Regressor]]
    model_: Regressor
    """The fitted model, with its derivatives and `save`."""

    def __init__(self, **parameters: Any) -> None:
        names = _names(self._model_class)
        if unknown := parameters.keys() - set(names):
            raise TypeError(f"unknown parameter {min(unknown)!r}; the parameters are {names}")
        for name in names:
            setattr(self, name, parameters.get(name))

    def __init_subclass__(cls) -> None:
        """scikit-learn reads an estimator's parameters from its constructor's signature."""
        super().__init_subclass__()
        if "_model_class" not in vars(cls):
            return

        def initialise(self: _Estimator, **parameters: Any) -> None:
            _Estimator.__init__(self, **parameters)

        names = _names(cls._model_class)
        keywords = [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in names]
        signature = Signature([Parameter("self", Parameter.POSITIONAL_ONLY), *keywords])
        initialise.__signature__ = signature  # type: ignore[attr-defined]
        cls.__init__ = initialise  # type: ignore[method-assign]

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Any:
        """Start afresh. Neither the order of the rows matters, nor repeats in place of weights."""
        inputs, targets, weights = self._samples(X, y, sample_weight, first=True)
        rows, places = np.unique(np.hstack([inputs, targets]), axis=0, return_inverse=True)
        totals = np.bincount(places.ravel(), weights)
        inputs, targets = np.hsplit(rows[totals > 0], [inputs.shape[1]])
        self.model_ = self._new_model(inputs, targets).fit(inputs, targets, totals[totals > 0])
        return self

    def partial_fit(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Any:
        """Learn the rows once, in order."""
        first = not hasattr(self, "model_")
        inputs, targets, weights = self._samples(X, y, sample_weight, first)
        if first:
            self.model_ = self._new_model(inputs, targets)
        self.model_.update(inputs, targets, weights)
        return self

    def predict(self, X: ArrayLike, return_std: bool = False) -> Floats | tuple[Floats, Floats]:
        check_is_fitted(self, "model_")
        inputs = validate_data(self, X, reset=False)
        if not return_std:
            return self.model_.predict(inputs).reshape(-1, *self._target_shape)
        value, std = self.model_.predict(inputs, return_std=True)
        return value.reshape(-1, *self._target_shape), std.reshape(-1, *self._target_shape)

    def _samples(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None, first: bool
    ) -> tuple[Floats, Floats, Floats]:
        inputs, targets = validate_data(
            self, X, y, reset=first, dtype=np.float64, multi_output=True, y_numeric=True
        )
        weights = _check_sample_weight(sample_weight, inputs, ensure_non_negative=True)
        if first:
            self._target_shape = targets.shape[1:]
        return inputs, np.asarray(targets, np.float64).reshape(len(inputs), -1), weights

    def _new_model(self, inputs: Floats, targets: Floats) -> Regressor:
        given = {name: getattr(self, name) for name in _names(self._model_class)}
        return self._model_class(inputs.shape[1], targets.shape[1], **given)


class LWPRRegressor(_Estimator):
    """`LWPR` as a scikit-learn estimator."""

    _model_class = LWPR


class SwitchingRegressor(_Estimator):
    """`SwitchingModel` as a scikit-learn estimator."""

    _model_class = SwitchingModel


class LWSWRegressor(_Estimator):
    """`LWSW` as a scikit-learn estimator."""

    _model_class = LWSW
