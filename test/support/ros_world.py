"""Real nodes in processes of their own, and a node in this one to talk to them."""

import importlib.util
import itertools
import os
import signal
import subprocess
import sys
import time

import numpy as np
import plant
import pytest
import yaml

from lwsw_ros import InverseDynamics
from lwsw_ros.nodes.isolation import private_domain

if not all(map(importlib.util.find_spec, ("rclpy", "lwsw_ros._ros"))):
    pytest.skip("needs ROS 2", allow_module_level=True)

import rclpy
from ament_index_python.packages import get_package_prefix
from lwsw_ros.msg import Status
from lwsw_ros.srv import Predict
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import JointState

os.environ.update(private_domain())
os.environ["AMENT_PREFIX_PATH"] = os.environ.get("AMENT_PREFIX_PATH") or sys.prefix
PREFIX = get_package_prefix("lwsw_ros")
PATIENCE = 60
_numbers = itertools.count()


def trained_model(path, seconds=30, **convention):
    model = InverseDynamics(plant.JOINTS)
    model.update(*plant.samples(seconds))
    model.set_convention(**convention)
    model.save(path)
    return model


class Process:
    def __init__(self, command, folder):
        self._log = folder / f"process{next(_numbers)}.log"
        environment = {**os.environ, "ROS_HOME": str(folder / "home")}
        with self._log.open("w") as log:
            self.popen = subprocess.Popen(
                command, cwd=folder, env=environment, stdout=log, stderr=subprocess.STDOUT
            )

    @property
    def log(self):
        return self._log.read_text()

    def stop(self, number=signal.SIGINT):
        self.popen.send_signal(number)
        return self.wait()

    def wait(self):
        try:
            return self.popen.wait(PATIENCE)
        finally:
            self.popen.kill()


class World:
    """One test's namespace."""

    def __init__(self, folder):
        if not rclpy.ok():
            rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        self.folder = folder
        self.namespace = f"/test_{os.getpid()}_{next(_numbers)}"
        self.node = rclpy.create_node("tester", namespace=self.namespace)
        self._processes = []
        self._clients = {}
        self._publishers = {}
        self._statuses = {}

    def close(self):
        for process in self._processes:
            process.stop()
            print(process.log)
        self.node.destroy_node()

    def run(self, command):
        self._processes.append(Process(command, self.folder))
        return self._processes[-1]

    def command(self, executable, subspace="", **parameters):
        file = self.folder / f"parameters{next(_numbers)}.yaml"
        values = {k: str(v) if isinstance(v, os.PathLike) else v for k, v in parameters.items()}
        file.write_text(yaml.safe_dump({"/**": {"ros__parameters": values or {"unused": 0}}}))
        program = f"{PREFIX}/lib/lwsw_ros/{executable}"
        namespace = f"__ns:={self.namespace}{subspace}"
        return [sys.executable, program, "--ros-args", "-r", namespace, "--params-file", str(file)]

    def start(self, executable="learner", subspace="", **parameters):
        return self.run(self.command(executable, subspace, **parameters))

    def spin(self, seconds):
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            rclpy.spin_once(self.node, timeout_sec=left)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (result := condition()):
            assert time.monotonic() < deadline, f"timed out; statuses: {self._statuses}"
            rclpy.spin_once(self.node, timeout_sec=0.02)
        return result

    def listen(self, kind, topic, qos=1000):
        messages = []
        self.node.create_subscription(kind, topic, messages.append, qos)
        return messages

    def status(self, condition=lambda status: True, node="lwsw"):
        """The first status from now on that meets the condition."""
        if node not in self._statuses:
            latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
            self._statuses[node] = self.listen(Status, f"{node}/status", latched)
        statuses = self._statuses[node]
        self.spin(0.01)
        statuses.clear()
        self.until(lambda: statuses and condition(statuses[-1]))
        return statuses[-1]

    def call(self, kind, service, **fields):
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service)
        client = self._clients[service]
        self.until(client.service_is_ready)
        future = client.call_async(kind.Request(**fields))
        self.until(future.done)
        return future.result()

    def predict(self, q, qd, qdd, name=(), node="lwsw"):
        position, velocity, acceleration = (np.asarray(v, float).tolist() for v in (q, qd, qdd))
        motion = {"position": position, "velocity": velocity, "acceleration": acceleration}
        return self.call(Predict, f"{node}/predict", name=list(name), **motion)

    def publisher(self, kind=JointState, topic="joint_states"):
        """Best-effort, as many drivers are, and already heard by a subscriber."""
        if topic not in self._publishers:
            qos = QoSProfile(depth=1000, reliability=ReliabilityPolicy.BEST_EFFORT)
            self._publishers[topic] = self.node.create_publisher(kind, topic, qos)
            self.until(self._publishers[topic].get_subscription_count)
            self.spin(0.3)
        return self._publishers[topic]

    def stream(self, seconds, states=lambda t: [plant.state(t)], start=0, also=None, speed=10):
        """Publish the plant's joint states at 200 Hz, `speed` times faster than stamped."""
        publisher = self.publisher()
        for step in range(round(seconds * 200)):
            t = start + step / 200
            for fields in states(t):
                publisher.publish(plant.serialise_state(**fields))
            if also:
                also(t)
            time.sleep(1 / 200 / speed)
