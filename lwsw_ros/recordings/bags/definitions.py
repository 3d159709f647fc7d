"""The fields of a bag's message types. Definitions are only parsed: no code is made of them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from rosbags.typesys import (
    Stores,
    TypesysError,
    get_types_from_idl,
    get_types_from_msg,
    get_typestore,
)

from lwsw_ros.recordings.bags.part import Topic
from lwsw_ros.recordings.layout import Definitions, Field, typestore_definitions
from lwsw_ros.recordings.sources import JOINT_STATE


def definitions_of(topic: Topic) -> Definitions:
    """From the bag, else from ROS's common types, else from a sourced ROS workspace."""
    types = dict(get_typestore(Stores.ROS1_NOETIC if topic.ros1 else Stores.LATEST).fielddefs)
    if topic.definition and topic.type != JOINT_STATE:
        types |= _parse(topic.definition, topic.type)
    known = typestore_definitions(SimpleNamespace(fielddefs=types))

    def fields(type_name: str) -> Sequence[Field]:
        if type_name not in types:
            types.update(_parse(_installed(type_name), type_name))
        return known(type_name)

    return fields


def _parse(text: str, type_name: str) -> dict[str, Any]:
    try:
        parts = re.split(r"={80}\nIDL: .*\n", text)
        if len(parts) > 1:
            return {k: v for part in parts[1:] for k, v in get_types_from_idl(part).items()}
        return get_types_from_msg(text, type_name)
    except (TypesysError, RecursionError):
        raise ValueError(f"the definition of {type_name} cannot be parsed") from None


def _installed(type_name: str) -> str:
    if re.fullmatch(r"\w+/msg/\w+", type_name):
        for prefix in filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
            file = Path(prefix, "share", f"{type_name}.msg")
            if file.is_file():
                return file.read_text(encoding="utf-8")
    raise ValueError(
        f"the bag holds no definition of {type_name}; source a ROS workspace that has the type"
    )
