"""Recognising and opening the reference LWPR library's files."""

import struct
from pathlib import Path
from typing import Any

from lwsw_ros import _core
from lwsw_ros.models.base import FilePath
from lwsw_ros.models.reference_xml import NAME_AT, xml_to_binary


def read_reference_file(path: FilePath) -> Any:
    """The core's model in a .bin or .xml file of the reference, or None for any other file."""
    file = Path(path)
    if not file.is_file():
        return None
    with file.open("rb") as stream:
        start = stream.read(8)
        is_binary = start.startswith(b"LWPR")
        is_xml = start.startswith((b"<?xml", b"<LWPR")) or (
            file.suffix.lower() == ".xml" and start != b"LWSWMODL"
        )
        if not (is_binary or is_xml):
            return None
        if file.stat().st_size > _core.LARGEST_MODEL_FILE:
            raise ValueError("the model file is larger than 1 GiB")
        stream.seek(0)
        binary = _with_text_name(stream.read()) if is_binary else xml_to_binary(stream)
    return _core.lwpr.from_reference_bytes(binary)


def _with_text_name(binary: bytes) -> bytes:
    """The reference stores a name in whatever encoding it was given."""
    end = NAME_AT + int.from_bytes(binary[NAME_AT - 4 : NAME_AT], "little")
    if end > len(binary) or binary[NAME_AT:end].isascii():
        return binary
    name = binary[NAME_AT:end].decode(errors="replace").encode()
    return binary[: NAME_AT - 4] + struct.pack("<i", len(name)) + name + binary[end:]
