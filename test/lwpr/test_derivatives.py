import numpy as np
import pytest
from lwpr_cases import waves

from lwsw_ros import LWPR


def differences(function, X, step=1e-6):
    shifts = step * np.eye(X.shape[1])
    return np.stack([(function(X + s) - function(X - s)) / (2 * step) for s in shifts], axis=-1)


@pytest.mark.parametrize("kernel", ["gaussian", "bisquare"])
@pytest.mark.parametrize("diag_only", [True, False])
@pytest.mark.parametrize("n_in", [1, 3, 6])
def test_against_finite_differences(n_in, diag_only, kernel):
    X, Y = waves(1500, n_in, 2)
    scales = {"norm_in": np.linspace(0.7, 1.4, n_in), "norm_out": [0.5, 3]}
    model = LWPR(
        n_in, 2, init_D=8 / n_in, init_alpha=5, kernel=kernel, diag_only=diag_only, **scales
    )
    model.update(X, Y + 0.05 * np.random.default_rng(1).standard_normal(Y.shape))
    near = 0.7 * X[:20]
    far = 12 * X[:20] / np.linalg.norm(X[:20], axis=1, keepdims=True)
    assert np.isinf(model.predict(far, return_std=True)[1]).any()
    for Q in (near, far):
        np.testing.assert_allclose(model.jacobian(Q), differences(model.predict, Q), atol=1e-6)
        np.testing.assert_allclose(model.hessian(Q), differences(model.jacobian, Q), atol=1e-5)
    slopes = differences(lambda Q: model.predict(Q, return_std=True)[1], near)
    np.testing.assert_allclose(model.std_jacobian(near), slopes, rtol=1e-5, atol=1e-6)


def test_field_views_explain_the_prediction():
    X, Y = waves(2000, 3, 1)
    model = LWPR(3, 1, init_D=4, diag_only=False, cutoff=0)
    model.update(X, Y)
    fields = [field for field in model.fields() if field.trustworthy]
    x = X[0]
    weights = [np.exp(-0.5 * (x - f.center) @ f.D @ (x - f.center)) for f in fields]
    values = [f.beta0 + f.slope @ (x - f.mean_x) for f in fields]
    assert model.predict(x)[0] == pytest.approx(np.average(values, weights=weights))
    field = fields[0]
    np.testing.assert_allclose(field.M.T @ field.M, field.D)
    assert field.U.shape == field.P.shape == (3, field.n_reg)
    for output, index in [(1, 0), (0, model.n_models[0]), (0, -1)]:
        with pytest.raises(IndexError, match="no field"):
            model.field(output, index)
