"""ROS 1 bags, format 2.0, after wiki.ros.org/Bags/Format/2.0."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from lwsw_ros.recordings.bags.part import LARGEST_CHUNK, Message, Part, decompress

_MAGIC = b"#ROSBAG V2.0\n"
_MESSAGE, _INDEX, _CHUNK, _CHUNK_INFO, _CONNECTION = b"\2", b"\4", b"\5", b"\6", b"\7"
_U32 = struct.Struct("<I")
_TIME = struct.Struct("<II")
_MESSAGE_TAG = b"\4\0\0\0op=\2"
_CONNECTION_TAG = b"\x09\0\0\0conn="
_TIME_TAG = b"\x0d\0\0\0time="

Fields = dict[bytes, bytes]


def _fields(header: bytes) -> Fields:
    fields, at = {}, 0
    while at < len(header):
        (size,) = _U32.unpack_from(header, at)
        name, _, value = header[at + 4 : at + 4 + size].partition(b"=")
        if not name:
            raise struct.error("a field has no name")
        fields[name] = value
        at += 4 + size
    return fields


def _seconds(time: bytes) -> float:
    seconds, nanoseconds = _TIME.unpack(time)
    return seconds + nanoseconds * 1e-9


class Ros1Bag(Part):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._names: dict[int, str] = {}
        self._size = path.stat().st_size
        with path.open("rb") as file:
            magic = file.read(len(_MAGIC))
            if magic != _MAGIC:
                older = magic.startswith(b"#ROS")
                cause = "is older than format 2.0; run `rosbag fix`" if older else "is no ROS bag"
                raise ValueError(f"{path.name} {cause}")
            indexed = self._read_index(file)
        if not indexed:
            self.damaged = True
            self._count(self._scan(None))

    def read(self, topic: str) -> Iterator[Message]:
        return self._scan(topic)

    def _read_index(self, file: BinaryIO) -> bool:
        try:
            header, _ = next(self._records(file))
            if header.get(b"encryptor"):
                raise ValueError(f"{self.path.name} is encrypted; run `rosbag decrypt`")
            (index,) = struct.unpack("<Q", header[b"index_pos"])
            (chunks,) = _U32.unpack(header[b"chunk_count"])
            if not 0 < index <= self._size:
                return False
            file.seek(index)
            for fields, data in self._records(file):
                if fields[b"op"] == _CONNECTION:
                    self._connect(fields, data)
                elif fields[b"op"] == _CHUNK_INFO:
                    chunks -= 1
                    for connection, count in struct.iter_unpack("<II", data):
                        self.topics[self._names[connection]].count += count
                        self._cover(_seconds(fields[b"start_time"]), _seconds(fields[b"end_time"]))
        except (struct.error, KeyError, StopIteration):
            return False
        return chunks == 0

    def _records(self, file: BinaryIO) -> Iterator[tuple[Fields, bytes]]:
        while head := file.read(4):
            fields = _fields(file.read(self._bounded(head)))
            size = self._bounded(file.read(4))
            if fields[b"op"] == _INDEX:
                file.seek(size, 1)
                continue
            if fields[b"op"] == _CHUNK and size == 0 and self.damaged:
                size = min(self._size, LARGEST_CHUNK)  # A chunk gets its size when it is closed.
            yield fields, file.read(size)

    def _bounded(self, length: bytes) -> int:
        return min(_U32.unpack(length)[0], self._size, LARGEST_CHUNK)

    def _connect(self, fields: Fields, data: bytes) -> None:
        details = _fields(data)
        texts = fields[b"topic"], details[b"type"], details[b"message_definition"]
        name, type_name, definition = (text.decode(errors="replace") for text in texts)
        self._add_topic(name, type_name, definition, "ros1")
        self._names[_U32.unpack(fields[b"conn"])[0]] = name

    def _scan(self, topic: str | None) -> Iterator[Message]:
        with self.path.open("rb") as file:
            file.seek(len(_MAGIC))
            try:
                for fields, data in self._records(file):
                    if fields[b"op"] == _CHUNK:
                        size = _U32.unpack(fields[b"size"])[0] or LARGEST_CHUNK
                        method = fields[b"compression"].decode(errors="replace")
                        records = decompress(method, data, size)
                        self.damaged |= bool(data) and len(records) != size
                        yield from self._messages(records, topic)
            except (struct.error, KeyError):
                self.damaged = True

    def _messages(self, records: bytes, topic: str | None) -> Iterator[Message]:
        names, read_u32, read_time = self._names, _U32.unpack_from, _TIME.unpack_from
        at, end = 0, len(records)
        # Writers order a header's fields as they like, but alike for every message.
        op_at = connection_at = time_at = message_header = 0
        while at < end:
            (header,) = read_u32(records, at)
            data = at + header + 8
            after = data + read_u32(records, data - 4)[0]
            if after > end:
                self.damaged = True
                return
            if header != message_header or not records.startswith(_MESSAGE_TAG, at + op_at):
                head = records[at : data - 4]
                fields = _fields(head[4:])
                if fields[b"op"] != _MESSAGE:
                    if fields[b"op"] == _CONNECTION:
                        self._connect(fields, records[data:after])
                    at = after
                    continue
                message_header, op_at = header, head.find(_MESSAGE_TAG)
                connection_at = head.find(_CONNECTION_TAG) + len(_CONNECTION_TAG)
                time_at = head.find(_TIME_TAG) + len(_TIME_TAG)
            name = names.get(read_u32(records, at + connection_at)[0])
            if name is not None and (name == topic or topic is None):
                seconds, nanoseconds = read_time(records, at + time_at)
                yield seconds + nanoseconds * 1e-9, name, records[data:after]
            at = after
