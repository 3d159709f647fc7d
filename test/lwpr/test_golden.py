"""Against the outputs of the reference library 1.2.6 on synthetic streams."""

import numpy as np
import pytest
from lwpr_cases import CASES, assert_close, golden


def check_queries(model, data, k):
    Q, scale = data["Q"], data["param_norm_out"]
    assert_close(model.max_activation(Q), data["max_w"][k], 1e-8)
    for cutoff, suffix in ((0, "_cutoff0"), (0.001, "")):
        model.cutoff = cutoff
        confidence = data["conf" + suffix][k]
        answered = confidence != 1e20 * scale
        measured = answered & (confidence > 1e-4 * scale)
        value, std = model.predict(Q, return_std=True)
        assert np.array_equal(np.isfinite(std), answered)
        assert_close(value, data["pred" + suffix][k], 1e-8, answered)
        assert_close(std, confidence, 1e-7, measured)
    assert_close(model.jacobian(Q), data["jac"][k], 1e-7, answered)
    assert_close(model.std_jacobian(Q), data["conf_jac"][k], 1e-6, measured)
    assert_close(model.hessian(Q), data["hess"][k], 1e-6, answered)


@pytest.mark.parametrize("case", CASES)
def test_stream(case):
    data, model = golden(case)
    for k, end in enumerate(data["checkpoints"]):
        rows = slice(model.n_data, end)
        fit, activation = model.update_maxw(data["X"][rows], data["Y"][rows])
        assert_close(activation, data["update_max_w"][rows], 1e-8)
        assert_close(fit, data["update_pred"][rows], 1e-8)
        fields = [model.fields(output) for output in range(model.n_out)]
        assert model.n_models == data["num_rfs"][k].tolist()
        assert model.n_pruned == data["n_pruned"][k].tolist()
        assert [sum(f.trustworthy for f in fs) for fs in fields] == list(data["num_trustworthy"][k])
        assert [sum(f.n_reg for f in fs) for fs in fields] == list(data["sum_n_reg"][k])
        check_queries(model, data, k)
    assert not np.any(list(model.guard_counts.values()))
