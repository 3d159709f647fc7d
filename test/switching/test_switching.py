import pickle

import numpy as np
import pytest

from lwsw_ros import SwitchingModel
from lwsw_ros.sim.pieces import RandomPieces


def error(model, function, count=4000):
    x, _ = function.sample(count)
    return np.abs(model.predict(x) - function(x)).mean()


@pytest.fixture(scope="module")
def step():
    """y = x below 0.2, and 3 - 2x above."""
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (2000, 1))
    return SwitchingModel(1, 1).fit(
        x, np.where(x < 0.2, x, 3 - 2 * x) + rng.normal(0, 0.05, x.shape)
    )


def test_finds_the_pieces_and_their_noise(step):
    left, right = sorted(step.pieces, key=lambda piece: piece.centre[0])
    assert np.allclose([left.slope.item(), left.offset.item()], [1, 0], atol=0.02)
    assert np.allclose([right.slope.item(), right.offset.item()], [-2, 3], atol=0.03)
    assert np.allclose([left.noise, right.noise], 0.05, rtol=0.1)


def test_nothing_is_averaged_across_a_jump(step):
    x = np.linspace(0.19, 0.21, 2001)[:, None]
    y = step.predict(x)
    assert np.minimum(abs(y - x), abs(y - (3 - 2 * x))).max() < 0.02
    assert (abs(step.predict_averaged(x) - 1.4) < 0.3).any()


def test_regimes_and_their_probabilities_agree(step):
    x = np.linspace(-1, 1, 4001)[:, None]
    probabilities = step.regime_probabilities(x)
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert (probabilities.argmax(axis=1) == step.regime(x)).all()
    assert step.regime([0.1]) != step.regime([0.3])


def test_deviation_rises_at_the_jump_and_beyond_the_data(step):
    _, std = step.predict(np.linspace(0.19, 0.21, 201)[:, None], return_std=True)
    assert std.max() > 1
    assert step.predict([-0.5], return_std=True)[1] == pytest.approx(0.05, rel=0.1)
    assert step.predict([-9.0], return_std=True)[1] > 0.5


def test_jacobian_is_that_of_the_prediction(step):
    x = np.array([[-9.0], [-0.5], [0.7], [1.1], [9.0]])
    slope = (step.predict(x + 1e-6) - step.predict(x - 1e-6)) / 2e-6
    assert np.allclose(step.jacobian(x)[:, 0], slope, atol=1e-6)
    assert not step.hessian(x).any()


def test_far_queries_get_bounded_answers(step):
    y, std = step.predict([[-1e59], [1e59]], return_std=True)
    assert (abs(y) < 5).all()
    assert np.isfinite(std).all()


def test_an_empty_model_says_so():
    model = SwitchingModel(2, 1)
    assert model.regime([0, 0]) == -1
    assert model.regime_probabilities(np.zeros((3, 2))).shape == (3, 0)
    assert np.isinf(model.predict([0, 0], return_std=True)[1])
    with pytest.raises(ValueError, match="learnt nothing"):
        model.family_error([0, 0], [0])


@pytest.mark.parametrize(
    ("n_in", "outliers", "limit"), [(5, 0, 0.025), (5, 0.1, 0.03), (10, 0, 0.05)]
)
def test_learns_the_papers_functions(n_in, outliers, limit):
    function = RandomPieces(n_in, seed=1)
    model = SwitchingModel(n_in, 1).fit(*function.sample(10_000, outliers=outliers))
    assert error(model, function) < limit
    assert model.n_models[0] <= 12
    assert model.family_error(*function.sample(2000)) < 0.011
    assert 0.05 < model.classification_error(*function.sample(2000)) < 0.3


@pytest.mark.parametrize("ordered", [False, True])
def test_one_pass_is_enough(ordered):
    function = RandomPieces(3, seed=2)
    x, y = function.sample(30_000)
    order = np.argsort(x[:, 0]) if ordered else slice(None)
    model = SwitchingModel(3, 1)
    model.update(x[order], y[order])
    assert error(model, function) < 0.025
    assert model.n_models[0] <= 14


def test_batching_and_pickling_change_nothing():
    x, y = RandomPieces(2, seed=3).sample(1500)
    whole, parts = SwitchingModel(2, 1), SwitchingModel(2, 1)
    whole.update(x, y)
    for rows in np.array_split(np.arange(1500), 37):
        parts.update(x[rows], y[rows])
        parts = pickle.loads(pickle.dumps(parts))
    assert pickle.dumps(parts) == pickle.dumps(whole)


def test_the_seed_fixes_the_result():
    x, y = RandomPieces(2, seed=3).sample(1000)
    first, again, other = (SwitchingModel(2, 1, seed=s).fit(x, y).predict(x) for s in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_units_and_offsets_do_not_matter():
    function = RandomPieces(2, seed=4)
    x, y = function.sample(5000)
    scaled = x * [1e-6, 1e4] + [1, 1e8]
    model = SwitchingModel(2, 1).fit(scaled, 1e-8 * y + 1e-3)
    assert np.abs((model.predict(scaled) - 1e-3) * 1e8 - function(x)).mean() < 0.02


def test_outputs_share_the_borders_of_each():
    rng = np.random.default_rng(5)
    x = rng.uniform(-1, 1, (4000, 3))
    x[:, 2] = 7
    clean = np.c_[np.sign(x[:, 0]), 100 * np.sign(x[:, 1]), np.zeros(4000)]
    model = SwitchingModel(3, 3).fit(x, clean + rng.normal(0, [0.1, 10, 0], clean.shape))
    assert model.n_models == [4, 4, 4]
    assert (np.abs(model.predict(x) - clean).mean(axis=0) < [0.015, 1.5, 1e-9]).all()


@pytest.mark.parametrize("noise", ["normal", "uniform", "laplace"])
def test_a_plane_stays_one_piece(noise):
    rng = np.random.default_rng(6)
    x = rng.normal(size=(20_000, 4))
    model = SwitchingModel(4, 1)
    model.update(x, x @ [1, 2, 3, 4] + getattr(rng, noise)(size=20_000))
    assert model.n_models == [1]


def test_pieces_merge_once_they_say_the_same():
    rng = np.random.default_rng(7)
    x = rng.uniform(-1, 1, (80_000, 2))
    y = x[:, 1] + rng.normal(0, 0.1, len(x))
    model = SwitchingModel(2, 1)
    model.update(x[:1000], y[:1000] + (x[:1000, 0] > 0))
    assert model.n_models == [2]
    model.update(x[1000:], y[1000:])
    assert np.abs(model.predict(x)[:, 0] - x[:, 1]).mean() < 0.01
    assert model.n_models == [1]


def test_a_region_inside_another_is_fenced_all_round():
    rng = np.random.default_rng(8)
    x = rng.uniform(-1, 1, (5000, 2))
    disc = 1.0 * ((x**2).sum(axis=1) < 0.3)
    model = SwitchingModel(2, 1).fit(x, disc + rng.normal(0, 0.1, 5000))
    assert np.abs(model.predict(x)[:, 0] - disc).mean() < 0.03


@pytest.mark.parametrize("column", [0, 2])
def test_one_wild_value_does_no_harm(column):
    function = RandomPieces(2, seed=9)
    rows = np.hstack(function.sample(6000))
    rows[700, column] = 1e12
    model = SwitchingModel(2, 1)
    model.update(rows[:, :2], rows[:, 2])
    assert error(model, function) < 0.03


def test_given_parameters_are_respected():
    x, y = RandomPieces(2, seed=10).sample(3000)
    assert SwitchingModel(2, 1, max_models=3).fit(x, y).n_models == [3]
    model = SwitchingModel(2, 1, noise=0.2, outlier_share=0.05, outlier_range=10).fit(x, y)
    assert min(piece.noise for piece in model.pieces) == pytest.approx(0.2)


def test_memory_is_bounded():
    function = RandomPieces(2, pieces=3, seed=11)
    model = SwitchingModel(2, 1)
    model.update(*function.sample(50_000))
    before = len(pickle.dumps(model))
    model.update(*function.sample(500_000))
    assert len(pickle.dumps(model)) < 2 * before


def test_finds_the_three_regimes_of_the_levers():
    pytest.importorskip("mujoco")
    from lwsw_ros.sim.levers import record_levers

    train, test = record_levers(10_000, seed=0), record_levers(5000, seed=1)
    model = SwitchingModel(5, 1).fit(train.inputs, train.torque)
    found = model.regime(test.inputs)
    meaning = [
        np.bincount(test.contact[found == r], minlength=3).argmax()
        for r in range(model.n_models[0])
    ]
    largest = np.argsort(np.bincount(found))[-3:]
    assert sorted(np.take(meaning, largest)) == [0, 1, 2]
    assert np.isin(found, largest).mean() > 0.97
    assert (np.take(meaning, found) == test.contact).mean() > 0.97
