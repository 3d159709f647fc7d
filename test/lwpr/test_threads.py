"""The same rows give the same model, however they are batched and on any number of threads."""

import pickle

import numpy as np
import pytest
from lwpr_cases import waves

from lwsw_ros import LWPR


@pytest.mark.parametrize(
    ("n_out", "parameters"),
    [
        (5, {}),
        (3, {"init_D": 3, "diag_only": False}),
        (1, {"init_D": 25, "w_gen": 0.3, "w_prune": 0.5}),
    ],
    ids=["automatic", "over outputs", "over fields"],
)
def test_batches_and_threads(n_out, parameters):
    X, Y = waves(2600, 4, n_out)
    X[1000:1400] = X[1000]
    Y[[7, 1800]] = 1e9
    results = []
    for threads, parts in [(1, 1), (1, 2600), (2, 1), (4, 37)]:
        model = LWPR(4, n_out, threads=threads, **parameters)
        fits = [model.update(X[k], Y[k]) for k in np.array_split(np.arange(len(X)), parts)]
        answers = np.hstack([np.vstack(fits), *model.predict(X, return_std=True)])
        model.threads = 1
        results.append((pickle.dumps(model), answers.tobytes()))
    assert len(set(results)) == 1
    assert n_out > 1 or model.n_models[0] > 600
    np.testing.assert_array_equal(model.predict(X[5]), model.predict(X)[5])
