import time

import numpy as np
import plant
import pytest
from ros_world import Predict, trained_model

# isort: split
from lwsw_ros.srv import PredictTrajectory
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from lwsw_ros.nodes.client import FeedForward

Response = Predict.Response
TIMES = np.linspace(5, 6, 51)


def serve(world, **parameters):
    model = trained_model(world.folder / "model.lwsw")
    return model, world.start(model_path="model.lwsw", **parameters)


def fill(world, motion, names=plant.JOINTS):
    fields = ["positions", "velocities", "accelerations"]
    points = []
    for index, rows in enumerate(zip(*motion, strict=True)):
        point = JointTrajectoryPoint(**{f: r.tolist() for f, r in zip(fields, rows, strict=False)})
        time_from_start = point.time_from_start
        time_from_start.sec, time_from_start.nanosec = divmod(index * 20_000_000, 10**9)
        points.append(point)
    trajectory = JointTrajectory(joint_names=names, points=points)
    response = world.call(PredictTrajectory, "lwsw/predict_trajectory", trajectory=trajectory)
    return response, np.array([point.effort for point in response.trajectory.points])


def test_answers_equal_the_models_in_any_order_and_bad_requests_get_none(world):
    model, _ = serve(world)
    q, qd, qdd = plant.motion(5)
    expected = model.predict(q, qd, qdd)
    answer = world.predict(q, qd, qdd)
    assert (answer.status, answer.is_command, answer.trust) == (Response.OK, False, expected.trust)
    np.testing.assert_array_equal([answer.effort, answer.std], expected[:2])
    reverse = world.predict(q[::-1], qd[::-1], qdd[::-1], plant.JOINTS[::-1])
    assert reverse.effort == answer.effort[::-1]
    for request in [
        ([], [], []),
        (q, qd, []),
        (q[:1], qd[:1], qdd[:1]),
        (np.zeros(500),) * 3,
        (q, qd, [0, np.nan]),
        ([np.inf, 0], qd, qdd),
        (q, qd, qdd, ["shoulder"]),
        (q, qd, qdd, ["shoulder", "shoulder"]),
        (q, qd, qdd, ["shoulder", "wrist"]),
    ]:
        refusal = world.predict(*request)
        assert (refusal.status, list(refusal.effort), refusal.trust) == (
            Response.BAD_REQUEST,
            [],
            0,
        )
    wild = world.predict(q, 1e6 * qd, 1e9 * qdd)
    assert wild.status == Response.LOW_TRUST
    assert (np.abs(wild.effort) <= 1.25 * np.array(model.peak_effort)).all()

    response, effort = fill(world, plant.motion(TIMES))
    assert response.status == Response.NOT_READY
    assert "set `gravity`" in response.message
    assert effort.size == 0


def test_both_services_share_the_convention_and_the_limits(world):
    model, _ = serve(world, gravity="robot", command_scale=[-2.0, 1.0], effort_limit=[2.0, 50.0])
    q, qd, qdd = plant.motion(TIMES)
    moving = model.predict(q, qd, qdd).effort - model.predict(q, 0 * q, 0 * q).effort
    np.testing.assert_allclose(moving, plant.torque(q, qd, qdd) - plant.gravity(q), atol=0.2)
    expected = np.clip(moving * [-2, 1], [-2, -50], [2, 50])
    answers = [world.predict(*row) for row in zip(q, qd, qdd, strict=True)]
    assert {answer.status for answer in answers} == {Response.OK, Response.LIMITED}
    np.testing.assert_allclose([answer.effort for answer in answers], expected)
    response, effort = fill(world, (q[:, ::-1], qd[:, ::-1], qdd[:, ::-1]), plant.JOINTS[::-1])
    assert response.status == Response.LIMITED
    np.testing.assert_allclose(effort[:, ::-1], expected)


def test_trajectories(world):
    serve(world, gravity="controller")
    q, qd, qdd = plant.motion(TIMES)
    response, effort = fill(world, (q, qd))
    assert response.status == Response.OK
    np.testing.assert_allclose(effort, plant.torque(q, qd, qdd), atol=0.25)

    response, effort = fill(world, (q, qd + 1e3 * (TIMES > 5.5)[:, None], qdd))
    assert response.status == Response.LOW_TRUST
    np.testing.assert_allclose(effort[TIMES > 5.5], 0, atol=0.01)

    for motion, names, words in [
        ((q,), plant.JOINTS, "point 0 has 0 velocities"),
        ((q, qd, np.nan * qdd), plant.JOINTS, "accelerations holds nan"),
        ((q, qd, qdd), ["a", "b"], "joint_names must be"),
        ((q[:0],), plant.JOINTS, "1 to 100000 points"),
    ]:
        response, effort = fill(world, motion, names)
        assert (response.status, effort.size) == (Response.BAD_REQUEST, 0)
        assert words in response.message


def drive(world, client, motion, done):
    efforts = []

    def cycle():
        efforts.append(client.effort(*motion))
        return done(efforts[-1])

    world.until(cycle)
    return efforts


def test_the_client_fades_in_and_out_within_its_slew_limit(world):
    model, learner = serve(world, gravity="controller")
    q, qd, qdd = motion = plant.motion(5)
    expected = model.predict(*motion).effort
    client = FeedForward(world.node, plant.JOINTS, period=0.01, stale_after=1, max_slew=20)
    efforts = drive(world, client, motion, lambda effort: np.allclose(effort, expected))
    efforts += drive(world, client, (q, qd + 1e3, qdd), lambda effort: not effort.any())
    efforts += drive(world, client, motion, lambda effort: np.allclose(effort, expected))
    learner.stop()
    efforts += drive(world, client, motion, lambda effort: not effort.any())
    assert np.abs(np.diff(efforts, axis=0)).max() == pytest.approx(0.2)


def test_the_client_sends_nothing_while_the_convention_is_unknown(world):
    serve(world)
    client = FeedForward(world.node, plant.JOINTS, period=0.01)
    efforts = drive(world, client, plant.motion(5), lambda _: len(client.round_trips) > 50)
    assert client.status == Response.OK
    assert not np.any(efforts)


def test_a_predictor_outlives_its_learner_and_a_fresh_one(world):
    _, learner = serve(world, gravity="controller", command_scale=2)
    world.start("predictor")
    motion = plant.motion(5)
    expected = world.predict(*motion)
    world.until(lambda: world.predict(*motion, node="lwsw_predictor").status == Response.OK)
    learner.stop()
    world.start(joints=plant.JOINTS, model_period=0.1)
    world.status(lambda status: not status.ready)
    time.sleep(0.5)
    answer = world.predict(*motion, node="lwsw_predictor")
    assert (answer.status, answer.effort) == (Response.OK, expected.effort)
    assert answer.model_age > 0.5
