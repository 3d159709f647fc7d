import pickle

import numpy as np
import pytest

from lwsw_ros import InverseDynamics

JOINTS = ["a", "b", "c"]
RATE = 50


def recording(start, end, stiffness=600.0):
    """Three joints that keep running into a curved wall. Returns the columns, and the depth."""
    t = np.arange(start, end, 1 / RATE)
    frequency = np.array([[0.7, 1.9], [1.1, 2.3], [0.5, 1.6]])
    phase = frequency * t[:, None, None]
    q = 0.1 * np.sin(phase).sum(axis=2)
    qd = 0.1 * (frequency * np.cos(phase)).sum(axis=2)
    qdd = -0.1 * (frequency**2 * np.sin(phase)).sum(axis=2)
    depth = q[:, 0] + 0.5 * q[:, 1] + q[:, 2] ** 2 - 0.17
    normal = np.c_[np.ones_like(t), np.full_like(t, 0.5), 2 * q[:, 2]]
    # The wall holds the first joint back.
    q[:, 0] -= 0.8 * np.maximum(depth, 0)
    depth = np.where(depth > 0, 0.2 * depth, depth)
    tau = 2 * qdd + qd + 10 * np.cos(q) + stiffness * np.maximum(depth, 0)[:, None] * normal
    return (t, q, qd, qdd, tau + np.random.default_rng(0).normal(0, 0.05, q.shape)), depth


def error(model, columns, rows):
    _, q, qd, qdd, tau = columns
    return np.sqrt(np.mean((model.predict(q, qd, qdd).effort - tau)[rows] ** 2))


@pytest.fixture(scope="module")
def learnt():
    model = InverseDynamics(JOINTS)
    model.update(*recording(0, 80)[0])
    return model


def test_switching_halves_the_error_near_the_surface(learnt):
    blending = InverseDynamics(JOINTS, contact=False)
    blending.update(*recording(0, 80)[0])
    columns, depth = recording(80, 120)
    near = depth > -0.03
    assert error(learnt, columns, near) < 0.5 * error(blending, columns, near)
    assert (learnt.regimes(*columns[1:4])[:, 0] == (depth > 0)).mean() > 0.98
    assert not blending.regimes(*columns[1:4]).any()


def test_the_surface_is_saved_and_bounded(learnt):
    columns, _ = recording(80, 90)
    copy = pickle.loads(pickle.dumps(learnt))
    assert (copy.predict(*columns[1:4]).effort == learnt.predict(*columns[1:4]).effort).all()
    wild = np.random.default_rng(1).normal(size=(3, 2000, 3)) * [[[0.5]], [[1e30]], [[1e30]]]
    assert np.abs(learnt.predict(*wild).effort).max() < 150


def test_a_removed_surface_is_dropped(learnt):
    model = pickle.loads(pickle.dumps(learnt))
    model.update(*recording(80, 125, stiffness=0)[0])
    columns, depth = recording(125, 150, stiffness=0)
    assert not model.regimes(*columns[1:4]).any()
    assert error(model, columns, depth > 0) < 0.5


@pytest.mark.parametrize("robot", ["ur10e", "kuka_lwr4"])
def test_free_motion_shows_no_surface(shared, robot):
    table = np.load(shared / "data" / "robots" / f"{robot}.npz")
    columns = [table[name] for name in ("t", "q", "qd", "qdd", "tau")]
    model = InverseDynamics([str(joint) for joint in range(table["q"].shape[1])])
    model.update(*columns)
    assert not model.regimes(*columns[1:4]).any()
