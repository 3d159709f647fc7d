"""The learner's dealings with files: ~/save, ~/load, ~/reset and checkpoints."""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from std_srvs.srv import Trigger

from lwsw_ros import _core
from lwsw_ros.nodes.checkpoints import SUFFIX, Checkpoints
from lwsw_ros.nodes.serving import ServingNode
from lwsw_ros.srv import ModelFile

FIRST_CHECKPOINT_SECONDS = 3.0


class Administration:
    """Gives the learner its first model, and keeps what it learns."""

    def __init__(self, node: ServingNode, learner: Any) -> None:
        self._log = node.get_logger()
        self._served = node.served
        self._learner = learner
        self._saved: tuple[int, int] | None = None
        self.problem = ""
        """Why the last checkpoint failed."""
        model_path = node.settings["model_path"]
        self.files = Checkpoints(
            node.settings["checkpoint_path"], node.get_fully_qualified_name(), model_path
        )
        self._replace(Path(model_path).expanduser() if model_path else None)

        node.create_service(ModelFile, "~/save", self._service(lambda r: self._save(r.path)))
        node.create_service(ModelFile, "~/load", self._service(lambda r: self._load(r.path)))
        node.create_service(Trigger, "~/reset", self._service(lambda _: self._reset()))
        self._stopping = threading.Event()
        period = node.settings["checkpoint_period"]
        self._thread = threading.Thread(target=self._checkpoint_until_stopped, args=[period])
        self._thread.start()
        node.cleanup.callback(self._close)

    def _service(self, action: Callable[[Any], str]) -> Callable[[Any, Any], Any]:
        def respond(request: Any, response: Any) -> Any:
            try:
                response.message = action(request)
                response.success = True
                self._log.info(response.message)
            except (ValueError, OSError) as error:
                response.message = str(error)
                self._log.error(response.message)
            return response

        return respond

    def _save(self, name: str) -> str:
        if not (model := self._learner.to_bytes()):
            raise ValueError("nothing has been learnt yet")
        return str(self.files.save(model, name))

    def _load(self, name: str) -> str:
        if not name:
            raise ValueError("give the path of a model file")
        path = self.files.folder / os.path.expanduser(name)  # noqa: PTH111 - never raises
        if not path.exists() and Path(f"{path}{SUFFIX}").exists():
            path = Path(f"{path}{SUFFIX}")
        return f"loaded {path}{self._replace(path)}"

    def _reset(self) -> str:
        return f"started afresh{self._replace(None)}"

    def _replace(self, path: Path | None) -> str:
        """Returns a note on where the old model went."""
        kept: list[Path] = []
        try:
            model = _core.read_model_file(os.fsencode(path)) if path else b""
            self._learner.replace(
                model, lambda old: kept.append(self.files.save(old, stem="replaced"))
            )
        except ValueError as error:
            raise ValueError(f"{path}: {error}" if path else str(error)) from None
        return f"; the model before it is in {kept[0]}" if kept else ""

    def _checkpoint_until_stopped(self, period: float) -> None:
        # Often at first, when a model changes most, and then seldom, to spare flash memory.
        wait = min(FIRST_CHECKPOINT_SECONDS, period)
        while not self._stopping.wait(wait):
            self._checkpoint()
            wait = min(1.3 * wait, period)

    def _checkpoint(self) -> None:
        state = self._served.current().version, self._learner.report().record.n_samples
        try:
            if state != self._saved and (model := self._learner.to_bytes()):
                self.files.checkpoint(model)
            self._saved, self.problem = state, ""
        except (ValueError, OSError) as error:
            self.problem = f"the checkpoint failed: {error}"
            self._log.error(self.problem)

    def _close(self) -> None:
        self._stopping.set()
        self._thread.join()
        self._learner.stop()
        self._checkpoint()
        if self.problem:
            raise OSError("the model could not be saved at exit")
        if self.files.path.exists():
            self._log.info(f"the model is in {self.files.path}")
