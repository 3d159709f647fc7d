"""A node's life as a process: start, spin, and a clean exit on SIGINT or SIGTERM."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import rclpy
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions


class ManagedNode(Node):
    """A node for `run`. Subclasses do their work in `start`, and leave clean-up in `cleanup`."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.cleanup = ExitStack()
        self.finished = threading.Event()

    def start(self) -> None:
        """Raises ValueError or OSError for bad settings."""
        raise NotImplementedError

    def every(self, seconds: float, callback: Callable[[], object]) -> Any:
        """A timer that keeps running when simulation time stands still."""
        return self.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def attach(self, kind: Callable[..., Any], *arguments: Any) -> Any:
        """Make one of the `_ros` workers on this node's rcl node, which stays pinned until the
        worker is closed. The address is internal to rclpy, and used only here."""
        self.cleanup.enter_context(self.handle)
        worker = kind(self.handle.pointer, *arguments)
        self.cleanup.callback(worker.close)
        return worker


def run(make_node: Callable[[], ManagedNode]) -> int:
    """Spin a node until it finishes or a signal comes; returns the exit code."""
    # A flag rather than an exception: `ros2 launch` repeats the terminal's Ctrl-C, and the second
    # must not cut the last checkpoint short.
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))
    if not os.environ.get("AMENT_PREFIX_PATH"):
        os.environ["AMENT_PREFIX_PATH"] = sys.prefix  # ROS from PyPI has no setup script.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = make_node()
    try:
        with node.cleanup:
            node.start()
            executor = SingleThreadedExecutor()
            executor.add_node(node)
            while not signals and not node.finished.is_set():
                executor.spin_once(timeout_sec=0.1)
    except (ValueError, OSError) as error:
        node.get_logger().fatal(str(error))
        return 1
    finally:
        node.destroy_node()
        rclpy.shutdown()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)  # Python would restore the deadly default.
    return 0
