"""The demo's controller: feedback alone at first, and then with the learner's feed-forward."""

import sys
from array import array
from typing import Any

import numpy as np
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray

from lwsw_ros.models.parameters import Parameter
from lwsw_ros.nodes.client import FeedForward
from lwsw_ros.nodes.parameters import declare_all
from lwsw_ros.nodes.running import ManagedNode, run
from lwsw_ros.sim.arm import JOINTS, PERIOD, Reading, Reference, Target, feedback

PARAMETERS = [
    Parameter("seconds", 30.0, "Length of the run.", float, False, 4, 600, "s"),
    Parameter("record_path", "", "Where the run's record goes, as .npz.", str),
]
FEEDBACK_SHARE = 0.25
"""Of the run, at its start, without feed-forward."""


class ControllerNode(ManagedNode):
    def __init__(self) -> None:
        super().__init__("controller")
        self._step = -1

    def start(self) -> None:
        self._settings = declare_all(self, PARAMETERS)
        steps = round(self._settings["seconds"] / PERIOD)
        self._targets = Reference()(np.arange(steps + 1) * PERIOD)
        self._errors, self._learnt, self._commands = np.zeros((3, steps, len(JOINTS)))
        self._switch = round(steps * FEEDBACK_SHARE)
        self._feed_forward = FeedForward(self, JOINTS, PERIOD)
        self._publisher = self.create_publisher(Float64MultiArray, "commands", 10)
        self._command = Float64MultiArray()
        self._waiting = self.every(0.1, self._begin_when_ready)

    def _begin_when_ready(self) -> None:
        if self._publisher.get_subscription_count() and self.count_publishers("lwsw/residual"):
            self._waiting.cancel()
            self.create_subscription(JointState, "joint_states", self._control, 10)

    def _control(self, state: Any) -> None:
        step = round((state.header.stamp.sec + 1e-9 * state.header.stamp.nanosec) / PERIOD)
        if step >= len(self._errors):
            self._finish()
            return
        if step == self._step:  # The arm repeats its state while it has no command.
            self._publisher.publish(self._command)
            return
        self._step = step
        target = Target(*(signal[step] for signal in self._targets))
        reading = Reading(0.0, *map(np.frombuffer, (state.position, state.velocity, state.effort)))
        command = feedback(target, reading) + self._learnt[step - 1]
        self._command.data = array("d", command.tobytes())
        self._publisher.publish(self._command)
        if step >= self._switch:
            self._learnt[step] = self._feed_forward.effort(
                *(signal[step + 1] for signal in self._targets)
            )
        self._errors[step] = target.position - reading.position
        self._commands[step] = command

    def _finish(self) -> None:
        np.savez(
            self._settings["record_path"],
            period=PERIOD,
            switch=self._switch,
            errors=self._errors,
            commands=self._commands,
            feed_forward=self._learnt,
            round_trips=np.array(self._feed_forward.round_trips),
        )
        self.finished.set()


if __name__ == "__main__":
    sys.exit(run(ControllerNode))
