"""The launch files and presets. All but the presets' test need `launch`, which PyPI lacks."""

import shutil
import subprocess
from pathlib import Path

import plant
import pytest
import yaml
from ros_world import PREFIX, Predict

from lwsw_ros.nodes.declarations import LEARNER_PARAMETERS

needs_launch = pytest.mark.skipif(not shutil.which("ros2"), reason="needs `ros2 launch`")


def launch(world, file, *arguments):
    return world.run(["ros2", "launch", "--noninteractive", "lwsw_ros", file, *arguments])


@pytest.mark.parametrize("arm", ["franka", "iiwa", "kinova", "ur"])
def test_each_preset_starts_the_node_and_settles_the_convention(world, arm):
    text = Path(PREFIX, "share/lwsw_ros/config", f"{arm}.yaml").read_text()
    assert "not tried on hardware" in text
    preset = yaml.safe_load(text)["/**"]["ros__parameters"]
    assert set(preset) <= {parameter.name for parameter in LEARNER_PARAMETERS}
    world.start(joints=plant.JOINTS, **preset)
    assert world.status().is_command


@needs_launch
@pytest.mark.parametrize("name", ["learner", "replay", "demo"])
def test_every_argument_is_described(name):
    command = ["ros2", "launch", "lwsw_ros", f"{name}.launch.py", "--show-args"]
    output = subprocess.check_output(command, text=True)
    assert "default" in output
    assert "no description given" not in output


@needs_launch
def test_arguments_override_the_preset_and_names_stay_text(world):
    process = launch(
        world,
        "learner.launch.py",
        f"namespace:={world.namespace}",
        "preset:=iiwa",
        "joints:=[1, on]",
        "effort_unit:=123",
        "effort_limit:=40,20",
    )
    world.stream(6, lambda t: [plant.state(t, name=["1", "on"])])
    status = world.status(lambda status: status.ready)
    assert (status.joints, status.effort_unit, status.gravity) == (["1", "on"], "123", "robot")
    assert process.stop() == 0
    assert "finished cleanly" in process.log


@needs_launch
def test_replay_learns_a_bag_and_goes_on_serving(world, shared):
    bag = shared / "data/bags/ur10_exciting_trajectory.db3"
    process = launch(
        world, "replay.launch.py", f"namespace:={world.namespace}", f"bag:={bag}", "rate:=5"
    )
    world.until(lambda: "finished cleanly" in process.log)
    assert world.status().n_samples > 1000
    assert world.predict(*[[0] * 6] * 3).status in (Predict.Response.OK, Predict.Response.LOW_TRUST)
