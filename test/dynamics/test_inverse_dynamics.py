"""What every engine of InverseDynamics promises."""

import pickle

import numpy as np
import plant
import pytest

from lwsw_ros import InverseDynamics

ENGINES = ["lwsw", "lwpr", "switching"]
QUERY = plant.motion(np.linspace(1, 9, 200))


def learnt(samples, engine="lwsw", **parameters):
    model = InverseDynamics(plant.JOINTS, engine, **parameters)
    model.update(*samples)
    return model


def assert_same(first, second):
    for a, b in zip(first.predict(*QUERY), second.predict(*QUERY), strict=True):
        np.testing.assert_array_equal(a, b)


@pytest.mark.parametrize("engine", ENGINES)
def test_batching_predicting_and_saving_do_not_change_what_is_learnt(engine):
    t, q, qd, qdd, tau = plant.samples(40, rate=50)
    # A push, then a load, so that every kind of state is in use at some cut.
    tau = tau + 3 * ((t > 14) & (t < 15.5))[:, None] + (t > 20)[:, None] * plant.gravity(q)
    samples = t, q, qd, qdd, tau
    model = InverseDynamics(plant.JOINTS, engine)
    for rows in np.array_split(np.arange(len(t)), 43):
        model.update(*(column[rows] for column in samples))
        model.predict(*QUERY)
        model = pickle.loads(pickle.dumps(model))
    assert_same(model, learnt(samples, engine))


@pytest.mark.parametrize("engine", ENGINES)
def test_a_new_model_admits_that_it_knows_nothing(engine):
    answer = InverseDynamics(plant.JOINTS, engine).predict(*QUERY)
    assert not answer.trust.any()
    assert np.isinf(answer.std).all()


@pytest.mark.parametrize("engine", ENGINES)
def test_whole_turns_make_no_difference(engine):
    t, q, *rest = plant.samples(20)
    model = learnt((t, (q + 3 + np.pi) % (2 * np.pi) - np.pi, *rest), engine)
    q, qd, qdd = QUERY
    answer = model.predict(q + 3, qd, qdd)
    assert model.joint_types == ["revolute"] * 2
    assert np.mean((answer.effort - plant.torque(*QUERY)) ** 2) < 0.3
    turned = model.predict(q + 3 + [2 * np.pi, -4 * np.pi], qd, qdd)
    np.testing.assert_allclose(turned.effort, answer.effort, atol=1e-4)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_slide_does_not_wrap(engine):
    model = learnt(plant.samples(10), engine, joint_types=["revolute", "prismatic"])
    q, qd, qdd = QUERY
    assert model.predict(q + np.array([0, 2 * np.pi]), qd, qdd).trust.max() < 0.1


@pytest.mark.parametrize("engine", ENGINES)
def test_a_start_at_rest_does_no_harm(engine):
    t, q, qd, qdd, tau = plant.samples(20)
    noise = np.random.default_rng(0).standard_normal((4, 4000, 2))
    rest = [q[0], 0, 0, plant.gravity(q[0])]
    sizes = [1e-4, 1e-3, 0.02, 0.05]
    signals = (x + size * n for x, size, n in zip(rest, sizes, noise, strict=True))
    model = learnt((t - 20, *signals), engine)
    model.update(t, q, qd, qdd, tau)
    assert np.mean((model.predict(*QUERY).effort - plant.torque(*QUERY)) ** 2) < 0.3


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("part", [1, 2])
@pytest.mark.parametrize("size", [1e3, 1e59])
def test_far_queries_are_bounded_and_distrusted(engine, part, size):
    samples = plant.samples(10)
    motion = list(QUERY)
    motion[part] = motion[part] + size
    answer = learnt(samples, engine).predict(*motion)
    assert np.abs(answer.effort).max() < 5 * np.abs(samples[4]).max()
    assert answer.trust.max() < 0.01


@pytest.mark.parametrize("engine", ENGINES)
def test_the_layers_add_up_to_the_prediction(engine):
    model = learnt(plant.samples(5), engine)
    np.testing.assert_array_equal(model.explain(*QUERY)[:, -1], model.predict(*QUERY).effort)
