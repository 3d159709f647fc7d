"""The default engine: accuracy without settings, honesty, adaptation and memory."""

import copy

import numpy as np
import plant
import pytest

from lwsw_ros import InverseDynamics

LATER = plant.motion(np.linspace(100, 120, 1000))


def noisy(seconds, rate=100, start=0.0, torque=plant.torque):
    t = start + np.arange(0, seconds, 1 / rate)
    motion = plant.motion(t)
    noise = 0.05 * np.random.default_rng(round(start)).standard_normal((len(t), 2))
    return [t, *motion, torque(*motion) + noise]


def learnt(samples):
    model = InverseDynamics([f"joint{index}" for index in range(samples[1].shape[1])])
    model.update(*samples)
    return model


def nmse(effort, truth):
    return np.max(np.mean((effort - truth) ** 2, axis=0) / truth.var(axis=0))


def frozen_nmse(samples):
    cut = len(samples[0]) * 3 // 4
    model = learnt([column[:cut] for column in samples])
    *motion, truth = (column[cut:] for column in samples[1:])
    return nmse(model.predict(*motion).effort, truth), model


@pytest.fixture(scope="module")
def experienced():
    return learnt(noisy(30))


@pytest.fixture
def model(experienced):
    return copy.deepcopy(experienced)


@pytest.mark.parametrize("rate", [30, 2000])
@pytest.mark.parametrize("unit", [1e-6, 1e6, np.array([1e-2, 1e2])])
def test_any_rate_and_unit(rate, unit):
    *rest, tau = noisy(30, rate)
    answer = learnt([*rest, tau * unit]).predict(*LATER)
    assert nmse(answer.effort / unit, plant.torque(*LATER)) < 0.005
    assert np.median(answer.trust) > 0.9


@pytest.mark.parametrize("part", [1, 2, 3, 4])
def test_wild_samples_do_little_harm(part):
    samples = noisy(30)
    samples[part][[5, 1500], 0] = 1e30
    assert nmse(learnt(samples).predict(*LATER).effort, plant.torque(*LATER)) < 0.02


def test_joints_that_never_move_or_report_a_constant():
    t, *signals = noisy(30)
    q, qd, qdd, tau = (np.column_stack([x, np.zeros((len(t), 2))]) for x in signals)
    tau[:, 0], tau[:, 3] = 0, 3
    effort = learnt([t, q, qd, qdd, tau]).predict(q, qd, qdd).effort
    assert nmse(effort[:, 1], tau[:, 1]) < 0.01
    np.testing.assert_allclose(effort[:, [0, 2, 3]], tau[:, [0, 2, 3]], atol=1e-3)


def test_a_slide_on_a_hinge_is_recognised():
    t, *motion, _ = noisy(40)
    (angle, reach), (spin, speed), (turn, push) = ((x * [1, 0.3]).T for x in motion)
    reach = reach + 0.5
    torque = (2 * reach**2 + 0.3) * turn + 4 * reach * speed * spin + 19.6 * reach * np.cos(angle)
    force = 2 * push - 2 * reach * spin**2 + 19.6 * np.sin(angle) + np.sign(speed)
    pairs = [(angle, reach), (spin, speed), (turn, push), (torque, force)]
    error, model = frozen_nmse([t, *map(np.column_stack, pairs)])
    assert error < 0.002
    assert model.joint_types == ["revolute", "prismatic"]


def test_an_arm_is_identified_with_its_joints_out_of_order():
    arm = pytest.importorskip("lwsw_ros.sim.arm")
    t = np.arange(0, 40, 0.025)
    targets, body = arm.Reference(3)(t), arm.Arm()
    tau = np.array([body.nominal_effort(arm.Target(*row)) for row in zip(*targets, strict=True)])
    tau += 0.5 * np.sign(targets.velocity)
    order = [1, 2, 3, 4, 5, 6, 0]
    error, _ = frozen_nmse([t, *(x[:, order] for x in (*targets, tau))])
    assert error < 0.02


def test_more_joints_than_a_rigid_body_is_sought_for():
    t = np.arange(0, 16, 0.05)
    rates = np.linspace(2, 4, 15)
    q, qd = np.sin(rates * t[:, None]), rates * np.cos(rates * t[:, None])
    error, _ = frozen_nmse([t, q, qd, -(rates**2) * q, 5 * np.sin(q) + 0.5 * qd])
    assert error < 0.1


def test_two_deviations_hold_most_errors(model):
    inside = []
    for start in np.arange(30, 50, 0.5):
        samples = noisy(0.5, start=start)
        answer = model.predict(*samples[1:4])
        inside.append(np.abs(answer.effort - samples[4]) < 2 * answer.std)
        model.update(*samples)
    assert 0.9 < np.mean(inside) < 0.99


def test_trust_comes_within_seconds_and_only_where_earned():
    samples = noisy(3)
    assert learnt(samples).predict(*samples[1:4]).trust.min() > 0.5
    t, q, *_, tau = samples
    still = np.zeros_like(q)
    resting = learnt([t, still + q[0], still, still, tau - plant.torque(*samples[1:4]) + [5, 0]])
    assert resting.predict(q[0], [0, 0], [0, 0]).trust > 0.5
    assert resting.predict(q[0] + 1, [0, 0], [0, 0]).trust < 0.05
    assert resting.predict(q[0], [1, 0], [0, 0]).trust < 0.05


def test_a_payload_is_learnt_within_ten_seconds(model):
    def loaded(q, qd, qdd):
        return plant.torque(q, qd, qdd) + 0.5 * plant.gravity(q)

    model.update(*noisy(10, start=30, torque=loaded))
    assert nmse(model.predict(*LATER).effort, loaded(*LATER)) < 0.005


@pytest.mark.parametrize("size", [1, 30])
def test_a_push_is_not_learnt(model, size):
    before = model.predict(*LATER).effort
    model.update(*noisy(2, start=30, torque=lambda *motion: plant.torque(*motion) + size))
    assert nmse(model.predict(*LATER).effort, before) < 0.05**2
    model.update(*noisy(2, start=32))
    assert nmse(model.predict(*LATER).effort, before) < 0.05**2


def test_an_hour_at_rest_is_forgotten_but_followed(model):
    before = model.predict(*LATER).effort
    pose, still = plant.motion(30.0)[0], np.zeros((108_000, 2))
    held = plant.gravity(pose) + 0.5
    model.update(30 + np.arange(len(still)) / 30, still + pose, still, still, still + held)
    assert nmse(model.predict(*LATER).effort, before) < 0.05**2
    np.testing.assert_allclose(model.predict(pose, [0, 0], [0, 0]).effort, held, atol=0.05)


def test_the_saved_state_stops_growing(model):
    model.update(*noisy(600, rate=20, start=30))
    size = len(model.__getstate__())
    model.update(*noisy(600, rate=20, start=630))
    assert len(model.__getstate__()) < 1.1 * size


@pytest.mark.parametrize("noise", [0, 0.01])
@pytest.mark.parametrize("parked_first", [False, True])
def test_time_on_the_brakes_does_no_harm(noise, parked_first):
    moving, still = noisy(30), np.zeros((2000, 2))
    effort = noise * np.random.default_rng(0).standard_normal(still.shape)
    parked = [np.arange(2000) / 100, still + moving[1][0], still, still, effort]
    first, second = (parked, moving) if parked_first else (moving, parked)
    model = learnt(first)
    model.update(*second)
    assert nmse(model.predict(*LATER).effort, plant.torque(*LATER)) < 0.01
    answer = model.predict(moving[1][0], [0, 0], [0, 0])
    assert answer.trust < 0.5 or np.allclose(answer.effort, plant.gravity(moving[1][0]), atol=0.5)


def test_one_spike_of_acceleration_does_no_harm(experienced):
    samples = noisy(30)
    samples[3][1500, 0] = 100
    assert nmse(learnt(samples).predict(*LATER).effort, experienced.predict(*LATER).effort) < 1e-3


def test_joints_taught_in_step_are_not_trusted_apart():
    t, *motion, _ = noisy(20)
    motion = [x[:, [0, 0]] for x in motion]
    model = learnt([t, *motion, plant.torque(*motion)])
    assert model.predict(*motion).trust.min() > 0.5
    assert model.predict([0.5, -0.5], [0, 0], [0, 0]).trust < 0.1
    q, qd, qdd = motion
    opposed = model.predict(q, qd, qdd * [1, -1])
    error = np.abs(opposed.effort - plant.torque(q, qd, qdd * [1, -1]))
    assert opposed.trust[np.abs(qdd[:, 0]) > 2].max() < 0.5
    assert np.mean(error < 2 * opposed.std) > 0.9


@pytest.mark.parametrize("amplitude", [0.2, 0.5])
def test_one_sinusoid_does_not_tell_weight_from_inertia(amplitude):
    t = np.arange(0, 30, 0.01)
    q, qd = amplitude * np.sin(4 * t[:, None]), 4 * amplitude * np.cos(4 * t[:, None])
    noise = np.random.default_rng(0).normal(0, 0.01, q.shape)
    model = learnt([t, q, qd, -16 * q, -8 * q + 3 * np.sin(q) + 0.3 * qd + noise])
    assert model.predict(q, qd, -16 * q).trust.min() > 0.9
    holding = model.predict(q, 0 * q, 0 * q)
    assert holding.trust[np.abs(q[:, 0]) > 0.7 * amplitude].max() < 0.5
    assert np.mean(np.abs(holding.effort - 3 * np.sin(q)) < 2 * holding.std) > 0.9


def test_a_joint_that_never_stopped_is_not_trusted_at_rest():
    t, q, qd, qdd, _ = noisy(20)
    q, qd = q + 4 * t[:, None], qd + 4
    model = learnt([t, q, qd, qdd, plant.torque(q, qd, qdd) + 2])
    assert model.predict(q[0], [0, 0], [0, 0]).trust < 0.1


def test_a_long_rail_with_a_spring_is_recognised():
    t, q, qd, qdd = noisy(40)[0], *(5 * x[:, :1] for x in noisy(40)[1:4])
    error, model = frozen_nmse([t, q, qd, qdd, 2 * qdd + 20 * q + np.sign(qd)])
    assert error < 0.002
    assert model.joint_types == ["prismatic"]
