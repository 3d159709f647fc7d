"""Data sets of the LWPR benchmarks."""

import numpy as np
from harness import shared


def sarcos():
    """Inputs, torques, and the number of training rows."""
    table = np.load(shared("data/robots/sarcos.npz"))
    X = np.hstack([table["q"], table["qd"], table["qdd"]]).astype(np.float64)
    return X, np.ascontiguousarray(table["tau"], np.float64), int(table["n_train"])


def cross(count, n_in=2, seed=0):
    """The cross function of Vijayakumar et al. (2005): inputs, noisy targets and true ones.

    Past two inputs, the plane is turned into ten dimensions; any further inputs are noise.
    """
    random = np.random.default_rng(seed)
    X = random.uniform(-1, 1, (count, 2))
    x, y = X[:, :1] ** 2, X[:, 1:] ** 2
    truth = np.max([np.exp(-10 * x), np.exp(-50 * y), 1.25 * np.exp(-5 * (x + y))], axis=0)
    if n_in > 2:
        rotation = np.linalg.qr(np.random.default_rng(1).standard_normal((10, 10)))[0]
        X = np.hstack([X @ rotation[:2], 0.05 * random.standard_normal((count, n_in - 10))])
    return X, truth + 0.1 * random.standard_normal((count, 1)), truth
