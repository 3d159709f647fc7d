import pickle

import numpy as np
import pytest

from lwsw_ros import LWSW, SwitchingModel
from lwsw_ros.sim.pieces import RandomPieces


def error(model, function):
    x, _ = function.sample(5000)
    return np.abs(model.predict(x) - function(x)).mean()


def waves(x):
    return np.c_[np.sin(3 * x[:, 0] + x[:, 1]), 10 * x[:, 0] * x[:, 1] ** 2]


@pytest.fixture(scope="module")
def stepped():
    """Waves, with a step of 2 in the first output at x0 = 0.2."""
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (4000, 2))
    y = waves(x) + np.outer(x[:, 0] > 0.2, [2, 0]) + rng.normal(0, [0.05, 0.5], (4000, 2))
    return LWSW(2, 2).fit(x, y)


def test_switches_at_the_jump_and_only_there(stepped):
    assert stepped.n_regimes == 2
    x = np.c_[np.linspace(0.1, 0.3, 2001), np.zeros(2001)]
    lift = (stepped.predict(x) - waves(x))[:, 0]
    assert np.minimum(abs(lift), abs(lift - 2)).max() < 0.05
    assert x[np.flatnonzero(np.diff(stepped.regime(x))), 0] == pytest.approx([0.2], abs=0.01)


def test_deviation_tells_noise_jump_and_ignorance(stepped):
    assert stepped.predict([-0.5, 0], return_std=True)[1] == pytest.approx([0.05, 0.5], rel=0.15)
    across = np.c_[np.linspace(0.15, 0.25, 1001), np.zeros(1001)]
    assert stepped.predict(across, return_std=True)[1][:, 0].max() > 1
    far, std = stepped.predict([[30, -30], [1e59, 1e59]], return_std=True)
    assert (abs(far) < [6, 25]).all()
    assert (std[:, 0] > 0.5).all()


def test_derivatives_are_those_of_the_prediction(stepped):
    x = np.array([[-0.6, 0.3], [0.7, -0.2], [5.0, 0.1]])
    for column, step in enumerate(1e-6 * np.eye(2)):
        slope = (stepped.predict(x + step) - stepped.predict(x - step)) / 2e-6
        bend = (stepped.jacobian(x + step) - stepped.jacobian(x - step)) / 2e-6
        assert np.allclose(stepped.jacobian(x)[..., column], slope, atol=1e-5)
        assert np.allclose(stepped.hessian(x)[..., column], bend, atol=1e-4)


@pytest.mark.parametrize("learn", ["fit", "update"])
def test_beats_the_switching_parent_on_curved_pieces(learn):
    function = RandomPieces(2, pieces=6, seed=102, curvature=0.5)
    x, y = function.sample(20_000, noise=0.05)
    models = LWSW(2, 1), SwitchingModel(2, 1)
    for model in models:
        getattr(model, learn)(x, y)
    assert error(models[0], function) < 0.6 * error(models[1], function)
    assert 5 <= models[0].n_regimes <= 11


def test_loses_nothing_on_straight_pieces_with_outliers():
    function = RandomPieces(5, seed=1)
    x, y = function.sample(10_000, outliers=0.1)
    parent = SwitchingModel(5, 1).fit(x, y)
    assert error(LWSW(5, 1).fit(x, y), function) < 1.2 * error(parent, function)


@pytest.mark.parametrize("n_in", [2, 6])
def test_a_smooth_function_is_one_regime(n_in):
    rng = np.random.default_rng(1)
    x = rng.uniform(-1, 1, (3000, n_in))
    model = LWSW(n_in, 2).fit(x, waves(x) + rng.normal(0, 0.05, (3000, 2)))
    assert model.n_regimes == 1
    assert np.abs(model.predict(x) - waves(x)).mean() < 0.03


def test_follows_a_stream_into_new_ground():
    x = np.linspace(0, 20, 8000)[:, None]
    y = np.sin(x) + np.random.default_rng(2).normal(0, 0.01, x.shape)
    model, errors = LWSW(1, 1), []
    for rows in np.split(np.arange(8000), 800):
        errors.append(np.abs(model.predict(x[rows]) - y[rows]).mean())
        model.update(x[rows], y[rows])
    assert np.mean(errors[400:]) < 0.15
    assert np.abs(model.predict(x) - np.sin(x)).mean() < 0.05


def test_batching_and_pickling_change_nothing():
    x, y = RandomPieces(2, pieces=3, seed=3, curvature=0.5).sample(1200)
    whole, parts = LWSW(2, 1), LWSW(2, 1)
    whole.update(x, y)
    for rows in np.array_split(np.arange(1200), 23):
        parts.update(x[rows], y[rows])
        parts = pickle.loads(pickle.dumps(parts))
    assert pickle.dumps(parts) == pickle.dumps(whole)
