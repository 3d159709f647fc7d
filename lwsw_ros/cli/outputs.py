"""The files that the commands write, and what they may replace."""

import errno
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Kind(NamedTuple):
    name: str
    suffix: str
    start: bytes

    def describes(self, path: Path) -> bool:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return path.suffix.lower() == self.suffix or file.read(len(self.start)) == self.start


MODEL = Kind("model", ".lwsw", b"LWSWMODL")
REPORT = Kind("report", ".html", b"<!doctype html>")


def require_writable(path: Path, kind: Kind, inputs: Sequence[Path]) -> None:
    """Fail before the work, and replace nothing but a file of the same kind."""
    if path.is_dir():
        raise OSError(errno.EISDIR, "is a folder; name a file", str(path))
    if any(path.resolve() == other.resolve() for other in inputs):
        raise ValueError(f"refusing to write over {path}; choose another name")
    if path.exists() and path.stat().st_size and not kind.describes(path):
        raise ValueError(f"refusing to write over {path}, which is no {kind.name}")
    folder = path.resolve().parent
    if not folder.is_dir():
        raise OSError(errno.ENOENT, "no such folder", str(path.parent))
    if not os.access(folder, os.W_OK):
        raise OSError(errno.EACCES, "cannot write to this folder", str(path.parent))
