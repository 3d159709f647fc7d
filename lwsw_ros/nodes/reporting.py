"""What the learner says of itself: ~/status, the log, and its figures in /diagnostics."""

import time
from typing import Any

from lwsw_ros.models.parameters import select
from lwsw_ros.msg import Status
from lwsw_ros.nodes.administration import Administration
from lwsw_ros.nodes.serving import LATCHED, ServingNode

IDLE_SECONDS = 2.0
REMINDER_SECONDS = 30.0


class Reporter:
    def __init__(self, node: ServingNode, learner: Any, administration: Administration) -> None:
        self._node = node
        self._learner = learner
        self._administration = administration
        self._publisher = node.create_publisher(Status, "~/status", LATCHED)
        self._progress = {"messages": 0, "samples": 0}
        self._moved = dict.fromkeys(self._progress, time.monotonic())
        self._logged, self._logged_at = "", 0.0
        self._announced: list[str] = []
        self._status = Status()
        self.waiting_for = ""
        """Set by the node while it cannot subscribe to the torque."""
        node.every(0.5, self._publish)

    def diagnose(self) -> tuple[str, dict[str, Any]]:
        status = self._status
        report = self._learner.report()
        rates = self._node.rates
        values = {
            "message_rate_hz": rates("messages", report.counts.messages),
            "torque_rate_hz": rates("torques", report.counts.torque_messages),
            "learning_rate_hz": rates("learnt", report.record.n_samples),
            "messages": report.counts.messages,
            "n_samples": report.record.n_samples,
            "local_models": max(report.n_models, default=0),
            "dropped": sum(report.counts.drops.values()),
            **{f"dropped_{reason}": count for reason, count in report.counts.drops.items()},
        }
        for joint, error in zip(report.record.joints, report.recent_error, strict=False):
            values[f"error_{joint}"] = error
        return self._administration.problem or status.problem, values

    def _publish(self) -> None:
        report = self._learner.report()
        record, counts = report.record, report.counts
        model = self._node.served.current()
        now = time.monotonic()
        resumed = counts.messages != self._progress["messages"]
        if resumed and now - self._moved["messages"] >= IDLE_SECONDS:
            self._moved["samples"] = now  # The first samples take a moment.
        for name in self._progress:
            if self._progress[name] != getattr(counts, name):
                self._progress[name], self._moved[name] = getattr(counts, name), now
        problem = self._problem(report, now)
        convention = (
            record.convention if record.joints else select("convention", self._node.settings)
        )
        self._status = Status(
            joints=record.joints,
            model=record.model,
            ready=model.ready,
            learning=not problem and counts.samples > 0,
            problem=problem,
            model_version=model.version,
            n_samples=record.n_samples,
            n_models=report.n_models,
            recent_error=report.recent_error,
            messages=counts.messages,
            drop_reasons=list(counts.drops),
            drop_counts=list(counts.drops.values()),
            is_command=record.convention_known,
            checkpoint_path=str(self._administration.files.path),
            **{key: value for key, value in convention.items() if hasattr(Status, key)},
        )
        self._status.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(self._status)
        self._log(problem, now)
        if self._status.learning and counts.drops.get("other_joints"):
            self._node.get_logger().warning(
                "some messages have only joints that are not being learnt; if they belong to this "
                "robot, name all of its joints in `joints`",
                once=True,
            )

    def _problem(self, report: Any, now: float) -> str:
        if report.obstacle:
            return report.obstacle
        if not self._node.get_parameter("learning").value:
            return "learning is paused; set the parameter `learning` to true to go on"
        if now - self._moved["samples"] < IDLE_SECONDS:
            return ""
        if now - self._moved["messages"] >= IDLE_SECONDS:
            topic = self._node.resolve_topic_name(self._node.settings["state_topic"])
            return f"no joint states arrive on {topic}; start the driver, or set state_topic"
        return self.waiting_for or report.problem

    def _log(self, problem: str, now: float) -> None:
        log = self._node.get_logger()
        # Numbers in a problem's text waver, and its opening words do not.
        topic = problem[:14]
        if problem and (topic != self._logged or now - self._logged_at > REMINDER_SECONDS):
            log.warning(f"not learning: {problem}")
            self._logged, self._logged_at = topic, now
        elif self._status.learning and (self._logged or self._announced != self._status.joints):
            log.info(f"learning {self._status.joints} from {self._status.target_source}")
            self._logged, self._announced = "", self._status.joints
