"""What every regressor promises."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from lwsw_ros import LWPR, LWSW, SwitchingModel, load

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(-1, 1, (4000, 3))
TRUTH = np.c_[X @ [1, -2, 0.5] + (X[:, 0] > 0), 3 * X[:, 1]]
Y = TRUTH + 0.02 * RANDOM.standard_normal(TRUTH.shape)


@pytest.fixture(params=[LWPR, SwitchingModel, LWSW])
def model(request):
    model = request.param(3, 2)
    model.update(X[:3000], Y[:3000])
    return model


def test_shapes_and_input_types(model):
    assert model.predict(X[0]).shape == (2,)
    assert model.predict(X[:0]).shape == (0, 2)
    assert [a.shape for a in model.predict(X[:5], return_std=True)] == [(5, 2)] * 2
    assert model.jacobian(X[:5]).shape == (5, 2, 3)
    assert model.hessian(X[:5]).shape == (5, 2, 3, 3)
    assert len(model.n_models) == 2
    single = X[:9].astype(np.float32)
    for same in (single.tolist(), np.asfortranarray(single)):
        np.testing.assert_array_equal(model.predict(same), model.predict(single))


def test_batching_does_not_change_the_model(model):
    stepwise = type(model)(3, 2)
    for x, y in zip(X[:3000], Y[:3000], strict=True):
        stepwise.update(x, y)
    np.testing.assert_array_equal(stepwise.predict(X), model.predict(X))


def test_copies_go_on_learning_exactly_as_the_original(model, tmp_path):
    model.save(tmp_path / "é m.lwsw")
    copies = [load(tmp_path / "é m.lwsw"), pickle.loads(pickle.dumps(model)), copy.deepcopy(model)]
    model.update(X[3000:], Y[3000:])
    for other in copies:
        assert type(other) is type(model)
        other.update(X[3000:], Y[3000:])
        np.testing.assert_array_equal(other.predict(X, True), model.predict(X, True))


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        (X[:2, :2], Y[:2], "X has 2 columns"),
        (X[:2], Y[:3], "Y has 3 rows"),
        (X[:2], [[0, 0], [0, np.nan]], "Y holds nan in row 1, column 1"),
        ([0, np.inf, 0], Y[0], "X holds inf"),
        ("text", Y[0], "table of numbers"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(model, x, y, words):
    before = pickle.dumps(model)
    for learn in (model.update, model.fit):
        with pytest.raises(ValueError, match=words):
            learn(x, y)
    assert pickle.dumps(model) == before


def test_one_wild_sample_does_no_harm(model):
    error = np.abs(model.predict(X) - TRUTH).mean()
    model.update(X[7], [1e12, -1e12])
    model.update([1e12, 0, 0], Y[7])
    model.update(X[3000:], Y[3000:])
    assert np.abs(model.predict(X) - TRUTH).mean() < 1.5 * error


def test_far_queries_are_bounded_and_doubted(model):
    values, deviations = model.predict(np.outer([1e3, -1e9, 1e59], [1, -1, 1]), return_std=True)
    assert np.abs(values).max() < 10 * np.abs(Y).max()
    assert deviations.min() > 0.9 * Y.std(0).min()


def test_threads_predict_at_once(model):
    expected = model.predict(X)
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(model.predict, [X] * 8):
            np.testing.assert_array_equal(result, expected)
