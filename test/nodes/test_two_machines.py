"""The learner and a predictor in two network namespaces, joined by a virtual cable."""

import os
import shutil
import subprocess
import sys
import time

import plant
import pytest
from ros_world import Predict, trained_model

ADDRESSES = ["192.0.2.1", "192.0.2.2"]
ASK = """
import sys, time, rclpy
from lwsw_ros.srv import Predict
rclpy.init()
node = rclpy.create_node("asker")
client = node.create_client(Predict, sys.argv[1])
request = Predict.Request(**{motion})
for _ in range(60):
    future = client.call_async(request)
    rclpy.spin_until_future_complete(node, future, timeout_sec=0.5)
    if future.done() and future.result().effort:
        print(future.result().status, *future.result().effort)
        break
    time.sleep(0.3)
"""


def ip(*words):
    return subprocess.check_output(["ip", *words], text=True)


@pytest.fixture
def machines():
    names = [f"lwsw-{os.getpid()}-{side}" for side in "ab"]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", names[0]]).returncode:
        pytest.skip("needs iproute2 and the right to make network namespaces")
    try:
        ip("netns", "add", names[1])
        ip(
            "-n",
            names[0],
            "link",
            "add",
            "cable",
            "type",
            "veth",
            "peer",
            "cable",
            "netns",
            names[1],
        )
        for name, address in zip(names, ADDRESSES, strict=True):
            ip("-n", name, "address", "add", f"{address}/30", "dev", "cable")
            for device in ("lo", "cable"):
                ip("-n", name, "link", "set", device, "up")
        # The kernel takes up to a second to report a carrier, and DDS lists interfaces only once.
        for _ in range(100):
            if all("state UP" in ip("-n", name, "link", "show", "cable") for name in names):
                break
            time.sleep(0.1)
        yield names
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name])


def test_a_predictor_serves_on_when_the_link_and_the_learner_die(machines, world):
    def on(side, command):
        # The subnet is the cable and no more. Shared memory would bypass it.
        settings = [f"ROS_STATIC_PEERS={ADDRESSES[1 - side]}", "ROS_LOCALHOST_ONLY=0"]
        settings += ["ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET", "FASTDDS_BUILTIN_TRANSPORTS=UDPv4"]
        return ["ip", "netns", "exec", machines[side], "env", *settings, *command]

    motion = plant.motion(5)
    fields = dict(
        zip(["position", "velocity", "acceleration"], (m.tolist() for m in motion), strict=True)
    )

    def ask():
        command = [
            sys.executable,
            "-c",
            ASK.format(motion=fields),
            f"{world.namespace}/lwsw_predictor/predict",
        ]
        output = subprocess.check_output(on(1, command), cwd=world.folder, timeout=120)
        return [float(word) for word in output.split()]

    model = trained_model(world.folder / "model.lwsw")
    expected = [Predict.Response.OK, *model.predict(*motion).effort]
    learner = world.run(on(0, world.command("learner", model_path="model.lwsw")))
    world.run(on(1, world.command("predictor")))
    assert ask() == expected
    ip("-n", machines[0], "link", "set", "cable", "down")
    assert ask() == expected
    learner.popen.kill()
    assert ask() == expected
