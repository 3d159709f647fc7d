import signal

import messy
import numpy as np
import plant
import pytest
from ros_world import Predict, trained_model

# isort: split
from diagnostic_msgs.msg import DiagnosticArray
from lwsw_ros.msg import Residual
from rcl_interfaces.srv import DescribeParameters, SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from lwsw_ros import InverseDynamics
from lwsw_ros.nodes.declarations import LEARNER_PARAMETERS

Response = Predict.Response


def assert_knows_the_plant(world, times, node="lwsw"):
    motion = plant.motion(times)
    answers = [world.predict(*row, plant.JOINTS, node) for row in zip(*motion, strict=True)]
    assert {answer.status for answer in answers} == {Response.OK}
    truth = plant.torque(*motion)
    error = np.array([answer.effort for answer in answers]) - truth
    assert (np.sqrt((error**2).mean(0)) < 0.05 * truth.std(0)).all()


def without_effort(t):
    return [plant.state(t, effort=[])]


def test_it_learns_a_messy_stream_and_exits_cleanly(world):
    learner = world.start()
    assert world.predict([0, 0], [0, 0], [0, 0]).status == Response.NOT_READY
    world.stream(25, messy.everything)
    status = world.status(lambda status: status.n_samples > 3500)
    assert sorted(status.joints) == sorted(plant.JOINTS)
    assert status.target_source.endswith("/joint_states effort")
    assert {"all_zero", "clock_jump", "spike"} <= set(status.drop_reasons)
    assert_knows_the_plant(world, np.linspace(2, 17, 40))
    assert learner.stop() == 0
    assert "Traceback" not in learner.log


@pytest.mark.parametrize("model", ["lwpr", "switching"])
def test_the_other_models_learn_too(world, model):
    world.start(model=model)
    world.stream(20)
    assert world.status(lambda status: status.n_samples > 3500).model == model
    motion = plant.motion(np.linspace(10, 19, 20))
    efforts = [world.predict(*row).effort for row in zip(*motion, strict=True)]
    truth = plant.torque(*motion)
    assert np.std(efforts - truth) < 0.5 * truth.std(0).max()


def test_torque_from_a_second_topic_that_starts_late(world):
    world.start(torque_topic="torques")
    world.stream(1, without_effort)
    torques = world.publisher(JointState, "torques")
    world.stream(
        20,
        without_effort,
        start=1,
        also=lambda t: torques.publish(plant.serialise_state(**messy.reordered(t))),
    )
    world.status(lambda status: status.n_samples > 3500)
    assert_knows_the_plant(world, np.linspace(3, 19, 30))


def test_torque_from_commands_without_names_or_stamps(world):
    world.start(torque_topic="commands", torque_joints=plant.JOINTS[::-1], target="commanded")
    commands = world.publisher(Float64MultiArray, "commands")

    def command(t):
        commands.publish(Float64MultiArray(data=plant.state(t)["effort"][::-1].tolist()))

    world.stream(20, without_effort, also=command)
    assert world.status(lambda status: status.n_samples > 3500).is_command
    assert_knows_the_plant(world, np.linspace(3, 19, 30))


def test_torque_from_any_type_by_field_path(world):
    world.start(
        joints=plant.JOINTS,
        torque_topic="plan",
        torque_type="trajectory_msgs/JointTrajectory",
        torque_field="points.effort",
        torque_scale=[-1, 2],
    )
    plans = world.publisher(JointTrajectory, "plan")

    def plan(t):
        point = JointTrajectoryPoint(effort=(plant.state(t)["effort"] / [-1, 2]).tolist())
        message = JointTrajectory(joint_names=plant.JOINTS, points=[point])
        stamp = plant.header(1000 + t).stamp
        message.header.stamp.sec, message.header.stamp.nanosec = stamp.sec, stamp.nanosec
        plans.publish(message)

    world.stream(20, without_effort, also=plan)
    world.status(lambda status: status.n_samples > 3500)
    assert_knows_the_plant(world, np.linspace(3, 19, 30))


def test_the_log_says_why_nothing_is_learnt(world):
    learner = world.start()
    world.until(lambda: "no joint states arrive on" in learner.log)
    world.stream(3, lambda t: [plant.state(t, effort=[0, 0])], speed=1)
    assert "effort is zero in every message; enable" in learner.log
    assert world.predict(*plant.motion(1)).status == Response.NOT_READY


@pytest.mark.parametrize(("factor", "words"), [(-1, "opposite sign"), (0.1, "times the size")])
def test_a_loaded_model_that_the_stream_contradicts_is_kept_and_not_trusted(world, factor, words):
    model = trained_model(world.folder / "model.lwsw")
    world.start(model_path="model.lwsw")
    world.stream(3, lambda t: [plant.state(t, effort=factor * plant.state(t)["effort"])])
    assert world.status(lambda status: words in status.problem).n_samples == model.n_samples
    assert world.predict(*plant.motion(1)).status == Response.LOW_TRUST
    world.stream(3, start=5)
    world.status(lambda status: status.n_samples > model.n_samples and not status.problem)
    assert_knows_the_plant(world, np.linspace(3, 19, 30))


def test_a_loaded_model_is_still_checked_after_a_rest_that_tells_nothing(world):
    t, q, qd, qdd, tau = plant.samples(30)
    model = InverseDynamics(plant.JOINTS)
    model.update(t, q, qd, qdd, tau - plant.gravity(q))
    model.save(world.folder / "model.lwsw")
    world.start(model_path="model.lwsw")
    world.stream(3, lambda t: [plant.state(0, stamp=1 + t, velocity=[0, 0], effort=[0.2, 0.1])])
    world.status(lambda status: status.n_samples > model.n_samples + 300)

    def reversed_torque(t):
        fields = plant.state(t)
        return [fields | {"effort": plant.gravity(fields["position"]) - fields["effort"]}]

    world.stream(4, reversed_torque)
    world.status(lambda status: "disagrees" in status.problem)
    assert world.predict(*plant.motion(1)).status == Response.LOW_TRUST


def test_a_loaded_model_of_other_joints_says_so(world):
    model = trained_model(world.folder / "model.lwsw")
    world.start(model_path="model.lwsw")
    world.stream(3, lambda t: [plant.state(t, name=["hip", "knee"])], speed=1)
    status = world.status(lambda status: "'hip', 'knee', but not 'shoulder'" in status.problem)
    assert status.n_samples == model.n_samples


def test_pausing_keeps_the_model_while_residuals_show_a_push(world):
    model = trained_model(world.folder / "model.lwsw")
    world.start(model_path="model.lwsw")
    residuals = world.listen(Residual, "lwsw/residual")
    pause = Parameter("learning", value=False).to_parameter_msg()
    assert (
        world.call(SetParameters, "lwsw/set_parameters", parameters=[pause]).results[0].successful
    )
    world.stream(4, lambda t: [plant.state(t, effort=plant.state(t)["effort"] + [2 * (t > 2), 0])])
    world.until(lambda: residuals and residuals[-1].header.stamp.sec == 1003)
    for second, push in [(1001, 0), (1003, 2)]:
        efforts = [r.effort for r in residuals if r.header.stamp.sec == second]
        np.testing.assert_allclose(np.mean(efforts, 0), [push, 0], atol=0.15)
    assert world.status(lambda status: "paused" in status.problem).n_samples == model.n_samples


def test_overload_is_counted_while_the_service_answers(world):
    trained_model(world.folder / "model.lwsw")
    world.start(model_path="model.lwsw")
    diagnostics = world.listen(DiagnosticArray, "/diagnostics")
    publisher = world.publisher()
    burst = [plant.serialise_state(**plant.state(step / 20_000)) for step in range(20_000)]
    for step, message in enumerate(burst):
        publisher.publish(message)
        if step % 200 == 0:
            assert world.predict(*plant.motion(5)).status == Response.OK

    def figures():
        ours = [d.status[0] for d in diagnostics if d.status[0].name == f"{world.namespace}/lwsw"]
        return {value.key: float(value.value) for value in ours[-1].values} if ours else {}

    world.until(lambda: figures().get("dropped", 0) > 15_000 and figures().get("calls_ok") == 100)
    assert {"dropped_too_fast", "error_elbow", "latency_p99_us", "local_models"} <= set(figures())


def test_two_learners_run_side_by_side(world):
    learners = [world.start(subspace=subspace) for subspace in ("", "/other")]
    world.stream(3)
    busy = world.status(lambda status: status.ready)
    idle = world.status(node="other/lwsw")
    assert not idle.ready
    assert busy.checkpoint_path != idle.checkpoint_path
    assert [learner.stop(signal.SIGTERM) for learner in learners] == [0, 0]


def test_every_parameter_is_described(world):
    world.start(smoothing=1, cpu_affinity=[0], effort_limit=5)
    names = [parameter.name for parameter in LEARNER_PARAMETERS]
    described = world.call(DescribeParameters, "lwsw/describe_parameters", names=names).descriptors
    assert [descriptor.name for descriptor in described] == names
    assert all(d.description and d.additional_constraints for d in described)
    assert [d.name for d in described if not d.read_only] == ["learning"]


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"model": "forest"}, "must be one of 'lwsw'"),
        ({"smoothing": -1.0}, "smoothing must be a number from 0 to 2"),
        ({"joints": [1, 2]}, "must be a list, each text"),
        ({"effort_limit": [1.0, 2.0]}, "need `joints`"),
        ({"model_path": "absent.lwsw"}, "absent.lwsw: No such file"),
        ({"model_path": "m.lwsw", "joints": ["a", "b"]}, "but the model has 'shoulder'"),
        ({"model_path": "m.lwsw", "target": "commanded"}, "the saved model's is measured"),
        ({"model_path": "m.lwsw", "model": "lwpr"}, "the saved model's is lwsw"),
        ({"target": "commanded", "torque_scale": -1}, "no longer the command"),
        ({"model_path": "m.lwsw", "checkpoint_path": "./m.lwsw"}, "never written"),
        ({"torque_topic": "t", "torque_type": "no/Such"}, "'no/Such' is not installed"),
    ],
)
def test_bad_settings_end_the_node_with_their_cause(world, parameters, words):
    trained_model(world.folder / "m.lwsw", seconds=2)
    learner = world.start(**parameters)
    assert learner.wait() == 1
    assert words in learner.log
    assert "Traceback" not in learner.log
