"""The node `lwsw_predictor`: serves a learner's model elsewhere, and outlives the learner."""

import os
import sys
import time
from pathlib import Path
from typing import Any

from lwsw_ros import _core
from lwsw_ros.msg import Model
from lwsw_ros.nodes.declarations import PREDICTOR_PARAMETERS
from lwsw_ros.nodes.parameters import declare_all
from lwsw_ros.nodes.running import run
from lwsw_ros.nodes.serving import LATCHED, ServingNode


class PredictorNode(ServingNode):
    def __init__(self) -> None:
        super().__init__("lwsw_predictor")
        self._received_at = time.monotonic()
        self._refusal = ""

    def start(self) -> None:
        self.settings = declare_all(self, PREDICTOR_PARAMETERS)
        if path := self.settings["model_path"]:
            try:
                model = _core.read_model_file(os.fsencode(Path(path).expanduser()))
                self.served.receive(model, 0, False)
            except ValueError as error:
                raise ValueError(f"{path}: {error}") from None
        if self.settings["model_topic"]:
            self.create_subscription(Model, self.settings["model_topic"], self._receive, LATCHED)
        self.serve()

    def diagnose(self) -> tuple[str, dict[str, Any]]:
        if not self.served.current().ready:
            return self._refusal or f"no model has come on {self.settings['model_topic']}", {}
        return self._refusal, {"model_age_s": time.monotonic() - self._received_at}

    def _receive(self, message: Any) -> None:
        try:
            self.served.receive(message.data.tobytes(), message.version, message.doubted)
        except ValueError as error:
            self._refusal = f"keeping the old model: {error}"
            self.get_logger().error(self._refusal, throttle_duration_sec=10)
        else:
            self._received_at, self._refusal = time.monotonic(), ""


def main() -> int:
    return run(PredictorNode)


if __name__ == "__main__":
    sys.exit(main())
