"""The node `lwsw`: learns from joint states, and answers. It never commands the robot."""

import sys
from array import array
from typing import Any

from rcl_interfaces.msg import SetParametersResult
from rclpy.exceptions import InvalidTopicNameException
from rclpy.validate_topic_name import validate_topic_name

from lwsw_ros import _core, _ros
from lwsw_ros.models.parameters import select
from lwsw_ros.msg import Model
from lwsw_ros.nodes.administration import Administration
from lwsw_ros.nodes.declarations import LEARNER_PARAMETERS
from lwsw_ros.nodes.message_types import definitions, type_support
from lwsw_ros.nodes.parameters import declare_all, given
from lwsw_ros.nodes.reporting import Reporter
from lwsw_ros.nodes.running import run
from lwsw_ros.nodes.serving import LATCHED, ServingNode
from lwsw_ros.recordings.layout import state_layout, torque_layout
from lwsw_ros.recordings.sources import JOINT_STATE, describe_source, require_command_terms


class LearnerNode(ServingNode):
    def __init__(self) -> None:
        super().__init__("lwsw")
        self._published_version = 0

    def start(self) -> None:
        self.settings = declare_all(self, LEARNER_PARAMETERS, writable=["learning"])
        self._torque_topic = ""
        if self.settings["torque_topic"]:
            self._torque_topic = self._resolve("torque_topic")
        elif self.settings["torque_type"] or self.settings["torque_field"]:
            raise ValueError("torque_type and torque_field need a torque_topic")
        self._learner = self._make_learner()
        self._learner.set_learning(self.settings["learning"])
        self.add_on_set_parameters_callback(self._on_parameters)
        self._reporter = Reporter(self, self._learner, Administration(self, self._learner))

        self._model_publisher = self.create_publisher(Model, "~/model", LATCHED)
        self.every(self.settings["model_period"], self._publish_model)
        self.attach(_ros.ResidualPublisher, self._learner)
        self._reader = self.attach(_ros.TopicReader, self._learner)
        layout = state_layout(definitions, JOINT_STATE)
        self._reader.subscribe(
            False, self.settings["state_topic"], type_support(JOINT_STATE), layout
        )
        if self._torque_topic and self.settings["torque_type"]:
            self._subscribe_to_torque(self.settings["torque_type"])
        elif self._torque_topic:
            self._search = self.every(0.1, self._find_torque_type)
        self.serve()

    def diagnose(self) -> tuple[str, dict[str, Any]]:
        if error := self._reader.take_error():
            self.get_logger().warning(error)
        return self._reporter.diagnose()

    def _resolve(self, parameter: str) -> str:
        try:
            validate_topic_name(self.settings[parameter])
        except InvalidTopicNameException as error:
            raise ValueError(f"{parameter}: {error}") from None
        return self.resolve_topic_name(self.settings[parameter])

    def _make_learner(self) -> Any:
        # Only what was given, so that a loaded model keeps the rest of its own.
        settings = given(self, self.settings)
        require_command_terms(settings)
        source = describe_source(
            self._resolve("state_topic"),
            self._torque_topic,
            self.settings["torque_field"],
        )
        return _core.Learner(
            self.served,
            select("stream", self.settings),
            bool(self._torque_topic),
            select("dynamics", settings),
            select("convention", settings)
            | {"target_source": settings.get("target_source") or source},
            self.settings["check_loaded_model"],
        )

    def _subscribe_to_torque(self, type_name: str) -> None:
        layout = torque_layout(definitions, type_name, self.settings["torque_field"])
        self._reader.subscribe(True, self.settings["torque_topic"], type_support(type_name), layout)

    def _find_torque_type(self) -> None:
        publishers = self.get_publishers_info_by_topic(self._torque_topic)
        self._reporter.waiting_for = f"nothing publishes {self._torque_topic}; check torque_topic"
        if not publishers:
            return
        try:
            self._subscribe_to_torque(publishers[0].topic_type)
        except ValueError as error:  # A loaded model is still worth serving.
            self._reporter.waiting_for = str(error)
        else:
            self._reporter.waiting_for = ""
            self._search.cancel()
            self.schedule()

    def _on_parameters(self, parameters: list[Any]) -> SetParametersResult:
        for parameter in parameters:
            if parameter.name == "learning":
                self._learner.set_learning(bool(parameter.value))
        return SetParametersResult(successful=True)

    def _publish_model(self) -> None:
        model = self.served.current()
        # A restarted learner's empty model must not replace a predictor's good one.
        is_news = model.ready and model.version != self._published_version
        if is_news and self._model_publisher.get_subscription_count():
            data = array("B", model.to_bytes())
            self._model_publisher.publish(
                Model(version=model.version, doubted=model.doubted, data=data)
            )
            self._published_version = model.version


def main() -> int:
    return run(LearnerNode)


if __name__ == "__main__":
    sys.exit(main())
