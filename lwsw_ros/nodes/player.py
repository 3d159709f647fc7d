"""The node `player`: plays a bag's topics inside its own namespace, with /clock."""

import sys
import threading
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from rclpy.time import Time
from rosbags.typesys import Stores, get_typestore
from rosgraph_msgs.msg import Clock

from lwsw_ros.nodes.declarations import PLAYER_PARAMETERS
from lwsw_ros.nodes.message_types import message_class
from lwsw_ros.nodes.parameters import declare_all
from lwsw_ros.nodes.running import ManagedNode, run
from lwsw_ros.recordings.bags.bag import Bag
from lwsw_ros.recordings.sources import JOINT_STATE

CLOCK_PERIOD = 0.025
LISTENER_WAIT = 30.0
# Cameras, logs and transforms: bulky, or harmful to replay, and never a torque.
_SKIPPED_PACKAGES = ("sensor_msgs", "rosgraph_msgs", "rcl_interfaces", "tf2_msgs")


class PlayerNode(ManagedNode):
    def __init__(self) -> None:
        super().__init__("player")

    def start(self) -> None:
        self._settings = declare_all(self, PLAYER_PARAMETERS)
        if not self._settings["bag"]:
            raise ValueError("set the parameter `bag` to the bag to play")
        if self.get_namespace() == "/":
            raise ValueError(
                "give the player a namespace, so that no robot hears the bag's commands"
            )
        self._bag = self.cleanup.enter_context(
            closing(Bag(Path(self._settings["bag"]).expanduser()))
        )
        if not any(topic.type == JOINT_STATE for topic in self._bag.topics.values()):
            raise ValueError(f"no joint states; the topics are {', '.join(self._bag.topics)}")
        self._types = get_typestore(Stores.LATEST)
        self._outlets: dict[str, Any] = {}
        for name, topic in self._bag.topics.items():
            if topic.type != JOINT_STATE and topic.type.split("/")[0] in _SKIPPED_PACKAGES:
                continue
            with suppress(ValueError):  # The type is not installed.
                kind = message_class(topic.type)
                self._outlets[name] = self.create_publisher(kind, name.lstrip("/"), 1000)
        self._clock_outlet = self.create_publisher(Clock, "/clock", 1)
        self.get_logger().info(f"playing {list(self._outlets)} under {self.get_namespace()}")
        thread = threading.Thread(target=self._play_and_finish)
        thread.start()
        self.cleanup.callback(thread.join)
        self.cleanup.callback(self.finished.set)

    def _play_and_finish(self) -> None:
        try:
            deadline = time.monotonic() + LISTENER_WAIT
            while not any(outlet.get_subscription_count() for outlet in self._outlets.values()):
                if self.finished.wait(0.1) or time.monotonic() > deadline:
                    break
            self.finished.wait(1.0)  # For the listener's other subscriptions.
            while self._play() and self._settings["loop"]:
                pass
            for damage in self._bag.damage:
                self.get_logger().warning(damage)
            self.finished.wait(0.5)  # For the last messages to leave.
        finally:
            self.finished.set()

    def _play(self) -> bool:
        """Whether it reached the end."""
        began, clock = time.monotonic(), 0.0
        for received, name, payload in self._bag.messages(list(self._outlets)):
            due = began + (received - self._bag.start) / self._settings["rate"]
            if self.finished.wait(due - time.monotonic()):
                return False
            if received - clock >= CLOCK_PERIOD:
                clock = received
                self._clock_outlet.publish(Clock(clock=Time(seconds=received).to_msg()))
            topic = self._bag.topics[name]
            if topic.ros1:
                payload = self._types.ros1_to_cdr(payload, topic.type).tobytes()
            self._outlets[name].publish(payload)
        return True


def main() -> int:
    return run(PlayerNode)


if __name__ == "__main__":
    sys.exit(main())
