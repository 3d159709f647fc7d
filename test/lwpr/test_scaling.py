"""A model with no scales or metric chooses them."""

import pickle

import numpy as np
import pytest
from lwpr_cases import cross, cross_samples, rmse, waves

from lwsw_ros import LWPR

Q = cross_samples(1000, seed=1)[0]


def online(X, Y):
    model = LWPR(X.shape[1], Y.shape[1])
    model.update(X, Y)
    return model


def fitted(X, Y):
    return LWPR(X.shape[1], Y.shape[1]).fit(X, Y)


def path(count):
    """A slow tour of the square."""
    t = np.linspace(0, 150, count)[:, None]
    return np.sin(t * [1, 0.618])


@pytest.mark.parametrize("learn", [online, fitted])
def test_units_and_offsets_do_not_matter(learn):
    X, Y = waves(3000, 3, 2)
    units, offsets = np.array([180 / np.pi, 1e-6, 1e4]), np.array([0, 3e-3, -1e9])
    plain = learn(X, Y).predict(X)
    np.testing.assert_allclose(learn(X * units, 1e3 * Y).predict(X * units), 1e3 * plain, atol=1e-3)
    moved = X * units + offsets
    np.testing.assert_allclose(learn(moved, Y + 1e6).predict(moved) - 1e6, plain, atol=0.02)


@pytest.mark.parametrize("rest", [0, 500, 100_000])
@pytest.mark.parametrize("jitter", [0, 1e-4])
def test_a_slow_stream_that_starts_at_rest(rest, jitter):
    X = np.vstack([np.zeros((rest, 2)), path(40000)])
    X += jitter * np.random.default_rng(0).standard_normal(X.shape)
    model = online(X, cross(X))
    assert model.n_models[0] < 400
    assert rmse(model, Q, cross(Q)) < 0.1


def test_an_input_that_wakes_late_keeps_what_was_learnt():
    X, Y = cross_samples(20000)
    model = online(np.insert(X, 2, 0, axis=1), Y)
    late = np.insert(0.1 * X[:1500], 2, np.linspace(0, 1, 1500), axis=1)
    model.update(late, cross(late) + late[:, 2:])
    assert rmse(model, np.insert(Q, 2, 0, axis=1), cross(Q)) < 0.15
    assert rmse(model, late, cross(late) + late[:, 2:]) < 0.15


def test_memory_is_bounded():
    X, Y = cross_samples(100_000)
    assert len(pickle.dumps(online(X, Y))) < 400_000


@pytest.mark.parametrize("learn", [online, fitted])
def test_beats_linear_regression_on_raw_sarcos(learn, shared):
    table = np.load(shared / "data/robots/sarcos.npz")
    X, Y, n = np.hstack([table["q"], table["qd"], table["qdd"]]), table["tau"], table["n_train"]
    A = np.c_[X, np.ones(len(X))]
    linear = A[n:] @ np.linalg.lstsq(A[:n], Y[:n], rcond=None)[0]
    scores = [
        np.mean((P - Y[n:]) ** 2 / Y.var(axis=0))
        for P in (learn(X[:n], Y[:n]).predict(X[n:]), linear)
    ]
    assert scores[0] < 0.85 * scores[1]
