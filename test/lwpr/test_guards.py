import numpy as np
import pytest
from lwpr_cases import cross, cross_samples, rmse

from lwsw_ros import LWPR

EXPLICIT = {"init_D": 50, "init_alpha": 250, "w_gen": 0.2}
both_modes = pytest.mark.parametrize("parameters", [EXPLICIT, {}], ids=["explicit", "automatic"])
X, Y = cross_samples(6000)
Q = cross_samples(1000, seed=1)[0]


def trained(parameters, X=X, Y=Y):
    model = LWPR(X.shape[1], 1, **parameters)
    model.update(X, Y)
    return model


def error(model, Q=Q):
    return rmse(model, Q, cross(Q))


@both_modes
@pytest.mark.parametrize("row", [0, 5, 40, 3000, 5999])
@pytest.mark.parametrize("wild", [50, -1e6, 1e59])
def test_one_wild_target(parameters, row, wild):
    spoilt = Y.copy()
    spoilt[row] = wild
    model = trained(parameters, Y=spoilt)
    assert error(model) < 1.25 * error(trained(parameters))


@both_modes
@pytest.mark.parametrize("wild", [3, 5, 10])
def test_one_doubtful_target(parameters, wild):
    spoilt = Y.copy()
    spoilt[2000] = wild
    assert error(trained(parameters, Y=spoilt)) < 1.25 * error(trained(parameters))


@both_modes
def test_wild_values_in_fit(parameters):
    inputs, targets = X[:1500].copy(), Y[:1500].copy()
    clean = error(LWPR(2, 1, **parameters).fit(inputs, targets))
    targets[[3, 700]], inputs[[5, 900], 0] = 1e9, -1e12
    model = LWPR(2, 1, **parameters).fit(inputs, targets)
    assert error(model) < 1.25 * clean
    assert model.guard_counts["wild"] == [2]


@both_modes
@pytest.mark.parametrize("row", [0, 100, 3000])
def test_one_wild_input(parameters, row):
    spoilt = X.copy()
    spoilt[row, 1] = 1e50
    assert error(trained(parameters, X=spoilt)) < 1.25 * error(trained(parameters))


@both_modes
def test_a_real_change_of_level_gets_through(parameters):
    model = trained(parameters, X[:1000], 1e-4 * Y[:1000])
    model.update(np.tile(X, (3, 1)), np.tile(Y, (3, 1)))
    assert model.guard_counts["wild"][0] < 12
    assert error(model) < 0.12


@pytest.mark.parametrize("value", [0, 0.1, 1e9])
def test_a_constant_column(value):
    inputs, queries = (np.insert(rows, 0, value, axis=1) for rows in (X, Q))
    for parameters in ({}, {"init_D": 16, "norm_in": inputs.std(axis=0)}):
        model = trained(parameters, X=inputs)
        assert model.n_models[0] < 200
        assert rmse(model, queries, cross(Q)) < 0.08


def test_nothing_is_claimed_for_an_input_that_never_moved():
    model = trained({}, X=np.insert(X, 0, 0.1, axis=1))
    assert np.isfinite(model.predict(np.float32([0.1, 0, 0]), return_std=True)[1])
    value, std = model.predict([0.5, 0, 0], return_std=True)
    assert np.isinf(std)
    assert value == model.predict([0.1, 0, 0])


@both_modes
@pytest.mark.parametrize("jitter", [0, 1e-3])
def test_a_million_samples_at_one_point(parameters, jitter):
    model = trained(parameters)
    random = np.random.default_rng(2)
    point = np.array([[0.3, 0.25]])
    around = point + 0.25 * Q
    before = error(model, around)
    noise = random.standard_normal((10**6, 3))
    model.update(point + jitter * noise[:, :2], cross(point) + 0.05 * noise[:, 2:])
    assert error(model, around) < 1.25 * before
    assert model.guard_counts["resting"][0] > 990_000


@both_modes
def test_a_change_at_rest_is_learnt(parameters):
    model = trained(parameters)
    point = np.full((20000, 2), 0.3)
    model.update(point, cross(point))
    model.update(point, cross(point) + 0.5)
    assert model.predict(point[0]) == pytest.approx(cross(point)[0] + 0.5, abs=0.06)


@both_modes
def test_far_queries(parameters):
    model = trained(parameters, Y=Y + 100)
    for distance in (30, 1e6, 1e60):
        value, std = model.predict(distance * np.sign(Q), return_std=True)
        assert np.all((value > 99.7) & (value < 101.5))
        assert np.isinf(std).all()
        assert np.isfinite(model.hessian(distance * Q[:9])).all()


@both_modes
def test_a_young_model(parameters):
    model = LWPR(2, 1, **parameters)
    assert model.predict([0, 0], return_std=True) == (0, np.inf)
    model.update([0.5, 0.5], 7)
    assert model.predict([0, 0], return_std=True) == (7, np.inf)


def test_the_cap_on_fields():
    model = trained({**EXPLICIT, "max_fields": 10})
    assert model.n_models == [10]
    assert model.guard_counts["unplaced"][0] > 0


@pytest.mark.parametrize("seed", range(20))
def test_extreme_streams_keep_the_model_finite(seed):
    random = np.random.default_rng(seed)
    choices = [{}, {"init_D": 1}, {"init_D": 1e-90, "init_alpha": 1e90, "norm_out": 1e-70}]
    model = LWPR(3, 1, meta=seed % 2 == 0, diag_only=seed % 4 < 2, **choices[seed % 3])
    for _ in range(6):
        rows = random.standard_normal((300, 4)) * 10.0 ** random.choice([-300, -9, 0, 9, 58], 4)
        model.update(
            rows[:, :3], rows[:, 3:], np.full(300, 10.0 ** random.choice([-200, 0, 0, 50]))
        )
        value, std = model.predict(rows[:, :3], return_std=True)
        assert np.isfinite(value).all()
        assert not np.isnan(std).any()
        model.__setstate__(model.__getstate__())
