"""What the golden streams leave out, where a build of the reference library is at hand."""

import os
from pathlib import Path

import numpy as np
import pytest
from lwpr_cases import assert_close, waves

from lwsw_ros import LWPR

pytestmark = pytest.mark.skipif(
    "LWSW_REFERENCE_LWPR" not in os.environ,
    reason="needs LWSW_REFERENCE_LWPR, the path of the reference's shared library",
)


@pytest.mark.parametrize(
    ("n_in", "parameters"),
    [
        (1, {"init_D": 30}),
        (5, {"update_D": False, "w_prune": 0.6, "w_gen": 0.5}),
        (5, {"meta": True}),
        (7, {"diag_only": False}),
        (9, {"diag_only": False, "meta": True, "kernel": "bisquare", "init_D": 0.5}),
        (3, {"init_D": 3 * np.eye(3) + 0.3, "meta": True}),
        (6, {"init_lambda": 0.98, "final_lambda": 0.999, "tau_lambda": 0.99, "add_threshold": 1}),
        (18, {"init_D": 0.5, "add_threshold": 0.99}),
    ],
)
def test_both_learn_the_same(n_in, parameters, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    from reference_lwpr import Reference

    X, Y = waves(2000, n_in, 2)
    Y += 0.05 * np.random.default_rng(1).standard_normal(Y.shape)
    model = LWPR(n_in, 2, **{"init_D": 2, "init_alpha": 5, **parameters})
    with Reference(model) as from_start:
        from_start.update(X, Y)
        model.update(X[:1000], Y[:1000])
        with Reference(model) as from_midway:
            from_midway.update(X[1000:], Y[1000:])
            model.update(X[1000:], Y[1000:])
            for reference in (from_start, from_midway):
                expected = np.array([reference.predict(x[None]) for x in X[:50]])
                assert_close(model.predict(X[:50]), expected, 1e-7, expected != 0)
