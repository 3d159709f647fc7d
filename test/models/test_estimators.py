import numpy as np
import pytest

pytest.importorskip("sklearn", minversion="1.6")

from lwpr_cases import cross, cross_samples
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

from lwsw_ros.models.estimators import LWPRRegressor, LWSWRegressor, SwitchingRegressor


@parametrize_with_checks([LWPRRegressor(), SwitchingRegressor(), LWSWRegressor()])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_a_search_reaches_the_parameters():
    X, Y = cross_samples(600)
    search = GridSearchCV(LWPRRegressor(update_D=False), {"init_D": [0.1, 50]}, cv=2)
    best = search.fit(X, Y.ravel()).best_estimator_
    assert best.model_.parameters["init_D"] == [50]
    value, std = best.predict(X, return_std=True)
    assert value.shape == std.shape == (600,)


def test_partial_fit_goes_on_learning():
    X, Y = cross_samples(4000)
    estimator = LWPRRegressor()
    for rows in np.array_split(np.arange(4000), 5):
        estimator.partial_fit(X[rows], Y[rows])
    assert estimator.model_.n_data == 4000
    assert estimator.score(X, cross(X)) > 0.9


def test_a_misspelt_parameter_is_refused():
    with pytest.raises(TypeError, match="init_d"):
        LWPRRegressor(init_d=1)
