"""A whole bag: one file or a folder of them, compressed or not."""

import heapq
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from operator import attrgetter, itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

from lwsw_ros.recordings.bags.db3 import Db3
from lwsw_ros.recordings.bags.mcap import Mcap
from lwsw_ros.recordings.bags.part import Message, Part, Topic, decompress, zstd
from lwsw_ros.recordings.bags.ros1 import Ros1Bag

FORMATS: dict[str, type[Part]] = {".db3": Db3, ".mcap": Mcap, ".bag": Ros1Bag}
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def _plain(path: Path) -> Path:
    """The name of a file, had it been closed and not compressed."""
    return path.with_suffix("") if path.suffix.lower() in (".zstd", ".zst", ".active") else path


def _format(path: Path) -> str:
    return _plain(path).suffix.lower()


def is_bag(path: Path) -> bool:
    return path.is_dir() or path.name == "metadata.yaml" or _format(path) in FORMATS


def _files(path: Path) -> list[Path]:
    if path.name == "metadata.yaml":
        path = path.parent
    if not path.is_dir():
        return [path]
    # Playing a compressed bag leaves each file there twice. The plain one sorts last, and wins.
    found = {_plain(f): f for f in sorted(path.iterdir(), reverse=True) if _format(f) in FORMATS}
    # `rosbag reindex` and `rosbag compress` leave the original beside its copy.
    for file in list(found):
        found.pop(file.with_suffix(".orig.bag"), None)
    if not found:
        raise ValueError("the folder holds no .db3, .mcap or .bag file; name the recordings")
    if len({_format(file) for file in found}) > 1:
        raise ValueError("the folder holds bags of several formats; name the files to read")
    return sorted(found.values(), key=lambda f: re.sub(r"\d+", lambda n: n[0].zfill(20), f.name))


class Bag:
    """Needs no metadata.yaml. Raises OSError, or ValueError if no file of it is a bag."""

    def __init__(self, path: str | Path) -> None:
        self._scratch: TemporaryDirectory[str] | None = None
        self._parts: list[Part] = []
        self._unreadable: list[str] = []
        for file in _files(Path(path)):
            try:
                self._parts.append(self._open(file))
            except ValueError as error:
                self._unreadable.append(str(error))
        if not self._parts:
            raise ValueError(self._unreadable[0])
        # Numbered files are one recording, whatever its clock did. Others go by their times.
        if len({re.sub(r"\d+", "", part.path.name) for part in self._parts}) > 1:
            self._parts.sort(key=attrgetter("start"))
        self.files = [part.path.name for part in self._parts]
        self.start = min(part.start for part in self._parts)
        """Receive time of the first message, in seconds."""
        self.duration = max(max(part.end for part in self._parts) - self.start, 0.0)
        self.topics: dict[str, Topic] = {}
        for topic in chain.from_iterable(part.topics.values() for part in self._parts):
            self.topics.setdefault(topic.name, replace(topic, count=0)).count += topic.count

    @property
    def damage(self) -> list[str]:
        """What has been found wrong with the files so far."""
        return [f"{cause}; read without it" for cause in self._unreadable] + [
            f"{part.path.name} is cut short or damaged; what could be read is used"
            for part in self._parts
            if part.damaged
        ]

    def messages(self, topics: Sequence[str]) -> Iterator[Message]:
        """These topics' messages, merged by receive time. Memory does not grow with the bag."""
        each = [self._read(topic) for topic in topics]
        return each[0] if len(each) == 1 else heapq.merge(*each, key=itemgetter(0))

    def _read(self, topic: str) -> Iterator[Message]:
        messages = chain.from_iterable(p.read(topic) for p in self._parts if topic in p.topics)
        first = next(messages, None)
        if first is None:
            return iter(())
        messages = chain([first], messages)
        if not first[2].startswith(_ZSTD_MAGIC):
            return messages
        return ((received, name, decompress("zstd", data)) for received, name, data in messages)

    def _open(self, file: Path) -> Part:
        if file.stat().st_size == 0:
            raise ValueError(f"{file.name} is empty")
        if _format(file) not in FORMATS:
            raise ValueError(f"{file.name} is not a .db3, .mcap or .bag file")
        if file.suffix.lower() not in (".zstd", ".zst"):
            return FORMATS[_format(file)](file)
        self._scratch = self._scratch or TemporaryDirectory(prefix="lwsw-")
        plain = Path(self._scratch.name, _plain(file).name)
        whole = True
        with zstd.open(file) as packed, plain.open("wb") as unpacked:
            try:
                while block := packed.read1(1 << 20):
                    unpacked.write(block)
            except (EOFError, zstd.ZstdError):
                whole = False
        part = self._open(plain)
        part.damaged |= not whole
        return part

    def close(self) -> None:
        """Remove the unpacked copies of compressed files."""
        if self._scratch:
            self._scratch.cleanup()
