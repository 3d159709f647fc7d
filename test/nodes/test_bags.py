import subprocess
import sys

import numpy as np
import plant
from ros_world import Predict

# isort: split
from rosbags.rosbag2 import Writer
from rosgraph_msgs.msg import Clock

from lwsw_ros import load


def train(world, bag):
    command = [sys.executable, "-m", "lwsw_ros.cli", "train", bag, "-o", "bag.lwsw", "--no-report"]
    subprocess.run(command, cwd=world.folder, check=True)
    return load(world.folder / "bag.lwsw")


def test_the_same_messages_live_and_from_a_bag_give_the_same_model(world):
    bag = world.folder / "bag"
    with Writer(bag, version=8) as writer:
        connection = writer.add_connection(
            "/joint_states", plant.JOINT_STATE, typestore=plant.TYPES
        )
        for t in np.cumsum(np.random.default_rng(0).uniform(0.008, 0.012, 1500)):
            writer.write(
                connection, round((2000 + t) * 1e9), plant.serialise_state(**plant.state(t))
            )
    clocks = world.listen(Clock, "/clock")
    learner = world.start(checkpoint_path="live.lwsw", use_sim_time=True)
    assert world.start("player", bag=bag, rate=5).wait() == 0
    status = world.status(lambda status: status.messages == 1500 and status.header.stamp.sec)
    assert 2014 <= status.header.stamp.sec <= 2015
    assert clocks
    assert learner.stop() == 0

    live, trained = load(world.folder / "live.lwsw"), train(world, bag)
    assert live.n_samples == trained.n_samples > 1400
    motion = plant.motion(np.linspace(0, 30, 100))
    for ours, theirs in zip(live.predict(*motion), trained.predict(*motion), strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_the_node_serves_a_model_trained_on_a_real_bag(world, shared):
    model = train(world, shared / "data/bags/ur10_exciting_trajectory.db3")
    world.start(model_path="bag.lwsw")
    assert world.status().joints == model.joints
    motion = np.zeros((3, 6))
    answer = world.predict(*motion)
    assert answer.status in (Predict.Response.OK, Predict.Response.LOW_TRUST)
    limits = 1.25 * np.array(model.peak_effort)
    np.testing.assert_array_equal(
        answer.effort, model.predict(*motion).effort.clip(-limits, limits)
    )


def test_the_player_plays_ros_1_bags(world, shared):
    world.start(state_topic="hebi/joint_states")
    assert world.start("player", bag=shared / "data/bags/bag1_hebi", rate=10).wait() == 0
    assert world.status(lambda status: status.ready).joints[0].count("/") == 1
