"""Layouts: how the core finds joints in the serialised messages of any type."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from lwsw_ros import _core

SEQUENCE = -1
DEEPEST_NESTING = 16
MOST_FIELDS = 10_000

# Both in the order of lwsw::MessageField's enums.
_TYPES = ["message", "string", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64"]
_TYPES += ["uint64", "float32", "float64"]
_ROLES = ["", "seconds", "nanoseconds", "name", "position", "velocity", "effort"]
_ALIASES = {"bool": "uint8", "boolean": "uint8", "byte": "uint8", "octet": "uint8", "char": "uint8"}
_ALIASES |= {"float": "float32", "double": "float64"}


class Field(NamedTuple):
    name: str
    type: str
    """A primitive's name, or a message's."""
    count: int = 1  # type: ignore[assignment]
    """Items, or SEQUENCE."""


Definitions = Callable[[str], Sequence[Field]]
"""The fields of a message type, given its name."""


class Decoded(NamedTuple):
    stamp: float
    names: list[str]
    position: list[float]
    velocity: list[float]
    effort: list[float]


def state_layout(definitions: Definitions, type_name: str, cdr: bool = True, **paths: str) -> Any:
    """The layout of a JointState; `cdr` is false for ROS 1.

    For another type, give the paths of those that it has of name, position, velocity and effort.
    """
    paths = paths or {name: name for name in ("name", "position", "velocity", "effort")}
    return _layout(definitions, type_name, {path: role for role, path in paths.items()}, cdr)


def torque_layout(definitions: Definitions, type_name: str, field: str, cdr: bool = True) -> Any:
    """The layout of any message that has torques at `field`, such as "output.effort".

    An empty `field` means `effort`, `output.effort` or `data`. Raises ValueError, listing the
    choices. Names are taken from beside the field or from the levels above it.
    """
    paths = _leaves(definitions, type_name)
    numbers = [path for path, leaf in paths.items() if leaf != "string"]
    wanted = [field] if field else ["effort", "output.effort", "data"]
    found = next((path for path in wanted if path in numbers), None)
    if found is None:
        raise ValueError(
            f"{type_name} has no numbers at {' or '.join(wanted)}; "
            f"set torque_field to one of {', '.join(numbers)}"
        )
    parts = found.split(".")
    name_paths = (
        ".".join([*parts[:depth], name])
        for depth in reversed(range(len(parts)))
        for name in ("joint_names", "name", "names", "joint_name")
    )
    names = next((path for path in name_paths if paths.get(path) == "string"), None)
    roles = {found: "effort"} | ({names: "name"} if names else {})
    return _layout(definitions, type_name, roles, cdr)


def decode(layout: Any, payload: bytes) -> Decoded | None:
    """One message, or None if it does not fit the layout."""
    fields = layout.decode(payload)
    return None if fields is None else Decoded(*fields)


def typestore_definitions(typestore: Any) -> Definitions:
    """The definitions in a `rosbags` typestore."""

    def field(name: str, kind: Any, detail: Any) -> Field:
        if kind.name in ("ARRAY", "SEQUENCE"):
            count = detail[1] if kind.name == "ARRAY" else SEQUENCE
            return field(name, *detail[0])._replace(count=count)
        return Field(name, detail[0] if kind.name == "BASE" else detail)

    def fields(type_name: str) -> list[Field]:
        if type_name not in typestore.fielddefs:
            raise ValueError(f"the definition of {type_name} is not known")
        return [
            field(name, *description) for name, description in typestore.fielddefs[type_name][1]
        ]

    return fields


def _leaves(definitions: Definitions, type_name: str) -> dict[str, str]:
    """The primitive type at each path."""
    leaves: dict[str, str] = {}
    pending = [("", type_name)]
    for visited, (prefix, message) in enumerate(pending):
        if prefix.count(".") > DEEPEST_NESTING or visited + len(leaves) > MOST_FIELDS:
            raise ValueError(
                f"{type_name} has over {DEEPEST_NESTING} levels or {MOST_FIELDS} fields"
            )
        for field in definitions(message):
            if "/" in field.type:
                pending.append((f"{prefix}{field.name}.", field.type))
            else:
                leaves[prefix + field.name] = field.type
    return leaves


def _layout(definitions: Definitions, type_name: str, roles: Mapping[str, str], cdr: bool) -> Any:
    paths = _leaves(definitions, type_name)
    if absent := [path for path in roles if path not in paths]:
        raise ValueError(f"{type_name} has no field {absent[0]}; it has {', '.join(paths)}")
    roles = dict(roles)
    for stamp in ("header.stamp", "stamp"):
        if f"{stamp}.sec" in paths:
            roles |= {f"{stamp}.sec": "seconds", f"{stamp}.nanosec": "nanoseconds"}
            break

    def describe(field: Field, path: str) -> tuple[int, int, int, list[Any]]:
        if "/" in field.type:
            members = [describe(m, f"{path}.{m.name}") for m in definitions(field.type)]
            return 0, field.count, 0, members
        primitive = _ALIASES.get(field.type, field.type)
        if primitive not in _TYPES:
            raise ValueError(f"{type_name} has a {field.type} at {path}, which cannot be read")
        return _TYPES.index(primitive), field.count, _ROLES.index(roles.get(path, "")), []

    fields = list(definitions(type_name))
    wanted = {path.split(".")[0] for path in roles}
    while fields and fields[-1].name not in wanted:
        fields.pop()
    return _core.MessageLayout(cdr, (0, 1, 0, [describe(field, field.name) for field in fields]))
