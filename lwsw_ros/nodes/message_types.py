"""Installed message types, by name: their classes, definitions and type support."""

from importlib import import_module
from typing import Any

from rclpy.type_support import check_for_type_support
from rosidl_parser import definition

from lwsw_ros.recordings.layout import SEQUENCE, Field


def message_class(type_name: str) -> Any:
    """From "package/msg/Type" or "package/Type". Raises ValueError if it is not installed."""
    parts = type_name.split("/")
    try:
        found = getattr(import_module(f"{parts[0]}.msg"), parts[-1])
    except (ImportError, AttributeError, ValueError, TypeError):
        raise ValueError(
            f"the message type '{type_name}' is not installed; source the workspace that has it"
        ) from None
    check_for_type_support(found)
    return found


def type_support(type_name: str) -> Any:
    """The capsule that holds the type's rosidl_message_type_support_t."""
    return type(message_class(type_name))._TYPE_SUPPORT


def definitions(type_name: str) -> list[Field]:
    """For `lwsw_ros.recordings.layout`."""
    found = message_class(type_name)
    names = found.get_fields_and_field_types()
    # An empty message is sent as one byte.
    return list(map(_field, names, found.SLOT_TYPES)) or [Field("", "uint8")]


def _field(name: str, slot: Any) -> Field:
    if isinstance(slot, definition.AbstractNestedType):
        count = slot.size if isinstance(slot, definition.Array) else SEQUENCE
        return _field(name, slot.value_type)._replace(count=count)
    if isinstance(slot, definition.NamespacedType):
        return Field(name, "/".join(slot.namespaced_name()))
    if isinstance(slot, definition.BasicType):
        return Field(name, slot.typename)
    return Field(name, "string" if isinstance(slot, definition.AbstractString) else "wstring")
