"""Data for the tests of LWPR."""

from pathlib import Path

import numpy as np

from lwsw_ros import LWPR

GOLDEN = Path(__file__).parents[1] / "lwpr" / "golden"
CASES = ["cross2d_diag", "cross2d_full_meta", "multi6x2_norm", "cross2d_bisquare"]


def golden(case):
    """The reference library's record of a stream, and a new model with its parameters."""
    data = dict(np.load(GOLDEN / f"{case}.npz"))
    parameters = {key[6:]: data[key].tolist() for key in data if key.startswith("param_")}
    return data, LWPR(data["X"].shape[1], data["Y"].shape[1], **parameters)


def assert_close(found, expected, tolerance, where=...):
    np.testing.assert_allclose(found[where], expected[where], rtol=tolerance, atol=tolerance)


def cross(X):
    x, y = X[:, :1], X[:, 1:2]
    ridges = np.maximum(np.exp(-10 * x**2), np.exp(-50 * y**2))
    return np.maximum(ridges, 1.25 * np.exp(-5 * (x**2 + y**2)))


def cross_samples(count, seed=0, noise=0.05):
    random = np.random.default_rng(seed)
    X = random.uniform(-1, 1, (count, 2))
    return X, cross(X) + noise * random.standard_normal((count, 1))


def waves(count, n_in, n_out, seed=0):
    random = np.random.default_rng(seed)
    X = random.uniform(-1, 1, (count, n_in))
    return X, np.sin(2 * X @ random.standard_normal((n_in, n_out)) / np.sqrt(n_in))


def rmse(model, X, Y):
    return np.sqrt(np.mean((model.predict(X) - Y) ** 2))
