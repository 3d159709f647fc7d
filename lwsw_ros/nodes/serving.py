"""What the learner and the predictor share: the prediction services and diagnostics."""

import time
from typing import Any

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.qos import DurabilityPolicy, QoSProfile

from lwsw_ros import _core, _ros
from lwsw_ros.nodes.running import ManagedNode
from lwsw_ros.nodes.scheduling import schedule_serving_threads
from lwsw_ros.nodes.trajectory import fill_effort
from lwsw_ros.srv import PredictTrajectory

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
_STATUSES = ["unknown", "ok", "low_trust", "limited", "not_ready", "bad_request"]


class Rates:
    """Turns running totals into rates per second."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[float, int]] = {}

    def __call__(self, name: str, total: int) -> float:
        now = time.monotonic()
        then, before = self._last.get(name, (0.0, total))
        self._last[name] = now, total
        return max(0, total - before) / (now - then)


class ServingNode(ManagedNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.served = _core.Served()
        self.rates = Rates()
        self.settings: dict[str, Any] = {}

    def serve(self) -> None:
        """Offer the services. Call it last, so that a client that finds them finds all ready."""
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.every(1.0, self._publish_diagnostics)
        self.create_service(
            PredictTrajectory,
            "~/predict_trajectory",
            lambda request, _: fill_effort(self.served.current(), request.trajectory),
        )
        self._server = self.attach(_ros.PredictServer, self.served)
        self.schedule()

    def schedule(self) -> None:
        if self.settings["priority"] or self.settings["cpu_affinity"]:
            schedule_serving_threads(self.settings["priority"], self.settings["cpu_affinity"])

    def diagnose(self) -> tuple[str, dict[str, Any]]:
        """What is wrong, if anything, and the node's own figures."""
        raise NotImplementedError

    def _publish_diagnostics(self) -> None:
        if error := self._server.take_error():
            self.get_logger().warning(f"~/predict: {error}")
        problem, values = self.diagnose()
        calls = self._server.calls()
        values["model_version"] = self.served.current().version
        values["call_rate_hz"] = self.rates("calls", sum(calls))
        values |= {f"calls_{name}": n for name, n in zip(_STATUSES, calls, strict=True) if n}
        if latencies := self._server.latencies():
            names = ["latency_median_us", "latency_p99_us", "latency_worst_us"]
            values |= dict(zip(names, np.percentile(latencies, [50, 99, 100]), strict=True))
        status = DiagnosticStatus(
            level=DiagnosticStatus.WARN if problem else DiagnosticStatus.OK,
            name=self.get_fully_qualified_name(),
            message=problem or "OK",
            values=[
                KeyValue(key=key, value=f"{value:.4g}" if isinstance(value, float) else str(value))
                for key, value in values.items()
            ],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(message)
