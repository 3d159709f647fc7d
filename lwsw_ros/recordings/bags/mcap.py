"""MCAP files, after the specification at mcap.dev/spec."""

import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from lwsw_ros.recordings.bags.part import LARGEST_CHUNK, Message, Part, decompress

_MAGIC = b"\x89MCAP0\r\n"
_SCHEMA, _CHANNEL, _MESSAGE, _CHUNK, _STATISTICS, _DATA_END = 3, 4, 5, 6, 11, 15
_FOOTER = 2
_RECORD = struct.Struct("<BQ")
_MESSAGE_HEAD = struct.Struct("<BQH4xQ8x")
_CHUNK_HEAD = struct.Struct("<16xQI")
_STATISTICS_HEAD = struct.Struct("<26xQQI")
_TAIL = struct.Struct("<9xQ12x8s")


def _texts(record: bytes, at: int, count: int) -> list[str]:
    texts = []
    for _ in range(count):
        (size,) = struct.unpack_from("<I", record, at)
        texts.append(record[at + 4 : at + 4 + size].decode(errors="replace"))
        at += 4 + size
    return texts


class Mcap(Part):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._schemas: dict[int, tuple[str, str]] = {}
        self._names: dict[int, str] = {}
        self._size = path.stat().st_size
        with path.open("rb") as file:
            if file.read(len(_MAGIC)) != _MAGIC:
                raise ValueError(f"{path.name} is not an MCAP file")
            summarised = self._read_summary(file)
        if not summarised:
            self._count(self._scan(None))

    def read(self, topic: str) -> Iterator[Message]:
        return self._scan(topic)

    def _read_summary(self, file: BinaryIO) -> bool:
        try:
            file.seek(max(self._size - _TAIL.size, 0))
            summary, magic = _TAIL.unpack(file.read())
            if magic != _MAGIC or not 0 < summary < self._size:
                return False
            file.seek(summary)
            statistics = b""
            for kind, record in self._records(file):
                self._define(kind, record, _RECORD.size)
                if kind == _STATISTICS:
                    statistics = record[_RECORD.size :]
            start, end, size = _STATISTICS_HEAD.unpack_from(statistics)
            counts = statistics[_STATISTICS_HEAD.size :][:size]
            for channel, count in struct.iter_unpack("<HQ", counts):
                self.topics[self._names[channel]].count += count
        except (struct.error, KeyError):
            return False
        self._cover(start / 1e9, end / 1e9)
        return bool(counts) and all(topic.type for topic in self.topics.values())

    def _records(self, file: BinaryIO) -> Iterator[tuple[int, bytes]]:
        """The records that matter here, with their heads, to the end of the section."""
        while len(head := file.read(_RECORD.size)) == _RECORD.size:
            kind, size = _RECORD.unpack(head)
            if kind in (_DATA_END, _FOOTER):
                return
            if kind == 0 or size > LARGEST_CHUNK:
                break
            if kind in (_SCHEMA, _CHANNEL, _MESSAGE, _CHUNK, _STATISTICS):
                yield kind, head + file.read(min(size, self._size))
            else:
                file.seek(size, 1)
        self.damaged = True

    def _define(self, kind: int, record: bytes, at: int) -> None:
        if kind == _SCHEMA:
            (key,) = struct.unpack_from("<H", record, at)
            type_name, _, definition = _texts(record, at + 2, 3)
            self._schemas[key] = type_name, definition
        elif kind == _CHANNEL:
            key, schema = struct.unpack_from("<HH", record, at)
            name, encoding = _texts(record, at + 4, 2)
            if name in self.topics and not self.topics[name].type:
                del self.topics[name]  # A summary may leave out the schemas.
            self._add_topic(name, *self._schemas.get(schema, ("", "")), encoding)
            self._names[key] = name

    def _unpack(self, chunk: bytes) -> bytes:
        size, checksum = _CHUNK_HEAD.unpack_from(chunk, _RECORD.size)
        at = _RECORD.size + _CHUNK_HEAD.size
        (method,) = _texts(chunk, at, 1)
        records = decompress(method, chunk[at + 4 + len(method) + 8 :], size)
        if len(records) != size:
            self.damaged = True
            cut_short = len(chunk) - _RECORD.size < _RECORD.unpack_from(chunk)[1]
            return records if cut_short else b""
        if checksum and zlib.crc32(records) != checksum:
            self.damaged = True
            return b""
        return records

    def _scan(self, topic: str | None) -> Iterator[Message]:
        with self.path.open("rb") as file:
            file.seek(len(_MAGIC))
            for kind, record in self._records(file):
                try:
                    records = self._unpack(record) if kind == _CHUNK else record
                    yield from self._messages(records, topic)
                except struct.error:
                    self.damaged = True

    def _messages(self, records: bytes, topic: str | None) -> Iterator[Message]:
        names, read_head = self._names, _MESSAGE_HEAD.unpack_from
        at, end = 0, len(records)
        while at < end:
            if records[at] == _MESSAGE:
                _, size, channel, received = read_head(records, at)
                after = at + 9 + size
                name = names.get(channel)
                if after <= end and name is not None and (name == topic or topic is None):
                    yield received / 1e9, name, records[at + 31 : after]
            else:
                kind, size = _RECORD.unpack_from(records, at)
                after = at + 9 + size
                if kind == 0:
                    break
                if after <= end:
                    self._define(kind, records, at + 9)
            at = after
        self.damaged |= at != end
