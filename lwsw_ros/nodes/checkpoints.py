"""Where a learner's models go on disk, such that no model is ever lost to another."""

import os
import secrets
import threading
import time
from pathlib import Path

from lwsw_ros import _core

SUFFIX = ".lwsw"


class Checkpoints:
    """One run's checkpoint file, and the folder around it. Any thread may use it.

    Methods raise ValueError or OSError, and then have destroyed nothing.
    """

    def __init__(self, checkpoint_path: str, node_name: str, model_path: str) -> None:
        home = Path(os.environ.get("ROS_HOME") or "~/.ros")
        given = Path(checkpoint_path or home / "lwsw" / node_name.strip("/")).expanduser().resolve()
        is_folder = not checkpoint_path or checkpoint_path.endswith("/") or given.is_dir()
        self.folder = given if is_folder else given.parent
        self.path = self._new_name("checkpoint") if is_folder else given
        self._model_path = Path(model_path).expanduser().resolve() if model_path else None
        self._written: tuple[int, int] | None = None
        self._lock = threading.Lock()
        self._require_writable(self.path)
        self.folder.mkdir(parents=True, exist_ok=True)

    def checkpoint(self, model: bytes) -> None:
        with self._lock:
            if self._written and self.path.exists() and _identity(self.path) != self._written:
                # Another run has taken the name.
                self.path, self._written = self._new_name(self.path.stem), None
            self._write(self.path, model, keep_old=self._written is None)
            self._written = _identity(self.path)

    def save(self, model: bytes, name: str = "", stem: str = "saved") -> Path:
        """Write a file of its own in the folder; under a new name if none is given."""
        path = (self.folder / name).resolve() if name else self._new_name(stem)
        if path.parent != self.folder:
            raise ValueError(f"'{name}' is not a name in the checkpoint folder, {self.folder}")
        if path.suffix != SUFFIX:
            path = path.with_name(path.name + SUFFIX)
        if path == self.path:
            raise ValueError(f"{path} is the running checkpoint; choose another name")
        with self._lock:
            self._write(path, model, keep_old=True)
        return path

    def _write(self, path: Path, model: bytes, keep_old: bool) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if keep_old and (old := self._require_writable(path)):
            _core.write_atomically(os.fsencode(self._new_name(f"{path.stem}-earlier")), old)
        _core.write_atomically(os.fsencode(path), model)

    def _require_writable(self, path: Path) -> bytes:
        """The model that is at `path` now, if any."""
        if path.is_symlink():
            raise ValueError(f"{path} is a link; choose another name")
        if path == self._model_path:
            raise ValueError(f"{path} is model_path, which is never written; choose another name")
        if not path.exists() or path.stat().st_size == 0:
            return b""
        try:
            return _core.read_model_file(os.fsencode(path))
        except ValueError as error:
            raise ValueError(f"{path} would be overwritten, but {error}") from None

    def _new_name(self, stem: str) -> Path:
        moment = time.strftime("%Y%m%d-%H%M%S")
        return self.folder / f"{stem}-{moment}-{secrets.token_hex(3)}{SUFFIX}"


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_ino, status.st_mtime_ns
