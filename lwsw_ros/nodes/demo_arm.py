"""The demo's robot: the simulated arm, one step for each command."""

import sys
import time
from array import array
from typing import Any

import numpy as np
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray

from lwsw_ros.nodes.running import ManagedNode, run
from lwsw_ros.sim.arm import JOINTS, PERIOD, Arm


class ArmNode(ManagedNode):
    """In step with its controller, so that a busy machine slows the demo and never spoils it."""

    def __init__(self) -> None:
        super().__init__("arm")
        self._arm = Arm()
        self._state = JointState(name=JOINTS)
        self._due = 0.0

    def start(self) -> None:
        self._publisher = self.create_publisher(JointState, "joint_states", 10)
        self.create_subscription(Float64MultiArray, "commands", self._step, 10)
        self._repeat = self.every(0.2, self._publish)

    def _step(self, command: Any) -> None:
        self._repeat.reset()
        self._arm.step(np.frombuffer(command.data))
        now = time.monotonic()
        self._due = max(self._due + PERIOD, now - 10 * PERIOD)
        if self._due > now:
            time.sleep(self._due - now)
        self._publish()

    def _publish(self) -> None:
        seconds, *signals = self._arm.reading
        state = self._state
        state.header.stamp.sec, state.header.stamp.nanosec = divmod(round(seconds * 1e9), 10**9)
        state.position, state.velocity, state.effort = (array("d", s.tobytes()) for s in signals)
        self._publisher.publish(state)


if __name__ == "__main__":
    sys.exit(run(ArmNode))
