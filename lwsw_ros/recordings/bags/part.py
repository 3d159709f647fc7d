"""What the three bag formats have in common."""

import bz2
import math
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lz4.frame

if sys.version_info >= (3, 14):
    from compression import zstd as zstd
else:
    from backports import zstd as zstd

LARGEST_CHUNK = 1 << 30
"""Bytes of one record or chunk, packed or not."""

Message = tuple[float, str, bytes]
"""Receive time in seconds, topic, and the serialised message."""

_DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "zstd": zstd.ZstdDecompressor,
    "lz4": lz4.frame.LZ4FrameDecompressor,
    "bz2": bz2.BZ2Decompressor,
}


@dataclass
class Topic:
    name: str
    type: str
    """As ROS 2 spells it: package/msg/Name."""
    definition: str
    """The text of the type and of those it uses; empty if the bag holds none."""
    encoding: str
    """ "cdr" or "ros1", unless another middleware wrote the bag."""
    count: int = 0

    @property
    def ros1(self) -> bool:
        return self.encoding == "ros1"


class Part(ABC):
    """One file of a bag. Opening it lists the topics; no message is decoded."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.topics: dict[str, Topic] = {}
        self.start = math.inf
        self.end = -math.inf
        self.damaged = False
        """Whether the file was found cut short or corrupt. Reading gives what is sound."""

    @abstractmethod
    def read(self, topic: str) -> Iterator[Message]:
        """One topic's messages, in the order in which they were written."""

    def _add_topic(self, name: str, type_name: str, definition: str, encoding: str) -> Topic:
        if type_name.count("/") == 1:
            type_name = type_name.replace("/", "/msg/")
        return self.topics.setdefault(name, Topic(name, type_name, definition, encoding))

    def _count(self, messages: Iterator[Message]) -> None:
        """Stand in for a missing index."""
        for topic in self.topics.values():
            topic.count = 0
        for received, name, _ in messages:
            self.topics[name].count += 1
            self._cover(received, received)

    def _cover(self, start: float, end: float) -> None:
        self.start = min(self.start, start)
        self.end = max(self.end, end)


def decompress(method: str, packed: bytes, size: int = LARGEST_CHUNK) -> bytes:
    """At most `size` bytes: fewer if `packed` is cut short, and none if it is corrupt."""
    if method in ("", "none"):
        return packed
    if method not in _DECOMPRESSORS:
        return b""
    try:
        return _DECOMPRESSORS[method]().decompress(packed, min(size, LARGEST_CHUNK))
    except (zstd.ZstdError, RuntimeError, OSError):
        return b""
