import copy

import numpy as np
import pytest
from lwpr_cases import assert_close, golden, rmse, waves

from lwsw_ros import LWPR
from lwsw_ros.models.parameters import declared

X, Y = waves(1500, 3, 2)


def test_every_parameter_is_an_attribute():
    model = LWPR(3, 2)
    for parameter in declared("lwpr"):
        assert parameter.is_list or getattr(model, parameter.name) == parameter.default
        setattr(model, parameter.name, getattr(model, parameter.name))
    np.testing.assert_array_equal(model.init_D, 25 * np.eye(3))
    with pytest.raises(AttributeError, match="wgen"):
        model.wgen = 0.2
    with pytest.raises(ValueError, match="read-only"):
        model.init_D[0, 0] = 1


def test_attributes_set_up_a_model_as_keywords_do():
    data, by_keywords = golden("cross2d_full_meta")
    model = LWPR(2, 1)
    for name, value in by_keywords.parameters.items():
        if value != []:
            setattr(model, name, value)
    assert_close(model.update(data["X"], data["Y"]), data["update_pred"], 1e-8)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"init_D": [1, 2]}, "init_D has 2 values"),
        ({"init_D": -1}, "positive definite"),
        ({"init_D": np.eye(3) + np.eye(3, k=1) / 9}, "symmetric"),
        ({"init_M": np.ones((3, 3))}, "upper triangular"),
        ({"init_M": 1, "init_D": 1}, "not both"),
        ({"norm_in": [1, np.nan, 1]}, "norm_in"),
        ({"norm_out": [1, 1, 1]}, "norm_out has 3 values"),
        ({"kernel": "tricube"}, "bisquare"),
        ({"w_gen": 0.5, "init_lambda": 2}, "init_lambda"),
    ],
)
def test_bad_parameters_change_nothing(parameters, message):
    with pytest.raises(ValueError, match=message):
        LWPR(3, 2, **parameters)
    model = LWPR(3, 2)
    with pytest.raises(ValueError, match=message):
        model.set_parameters(**parameters)
    assert model.parameters == LWPR(3, 2).parameters


@pytest.mark.parametrize(
    "start", [{}, {"init_D": 4}, {"init_D": 4, "diag_only": False, "meta": True}]
)
@pytest.mark.parametrize(
    "change", [{"diag_only": False}, {"diag_only": True}, {"meta": True}, {"init_M": 3}]
)
def test_a_live_change_keeps_the_fields(start, change):
    model = LWPR(3, 2, **start)
    model.update(X, Y)
    before, scales, error = model.predict(X), model.norm_in, rmse(model, X, Y)
    model.set_parameters(**change)
    assert_close(model.predict(X), before, 1e-12)
    np.testing.assert_array_equal(model.norm_in, scales)
    model = copy.deepcopy(model)
    model.update(X, Y)
    assert rmse(model, X, Y) < error


def test_input_statistics():
    model = LWPR(3, 2, name="arm", kernel="BiSquare")
    model.update(X + 5, Y)
    assert (model.n_data, model.name, model.kernel) == (1500, "arm", "bisquare")
    np.testing.assert_allclose(model.mean_x, X.mean(axis=0) + 5)
    np.testing.assert_allclose(model.var_x, X.var(axis=0), rtol=0.02)


@pytest.mark.parametrize("parameters", [{}, {"init_D": 4}])
@pytest.mark.parametrize("method", ["update", "fit"])
def test_sample_weights(parameters, method):
    def learn(*data):
        model = LWPR(3, 2, **parameters)
        getattr(model, method)(*data)
        return model.predict(X)

    odd = np.arange(len(X)) % 2
    targets = Y + odd[:, None]
    np.testing.assert_array_equal(learn(X, targets, odd), learn(X[1::2], targets[1::2]))
    assert np.mean(learn(X, targets, 1 + 3 * odd) - Y) == pytest.approx(0.8, abs=0.05)
