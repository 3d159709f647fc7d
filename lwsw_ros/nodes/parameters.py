"""Parameter declarations as ROS parameters."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.exceptions import ParameterException
from rclpy.node import Node

from lwsw_ros.models.parameters import Parameter


def declare_all(
    node: Node, parameters: Sequence[Parameter], writable: Collection[str] = ()
) -> dict[str, Any]:
    """Declare the parameters and return their values. Raises ValueError, naming a bad one."""
    values = {}
    for parameter in parameters:
        descriptor = _descriptor(parameter, parameter.name in writable)
        try:
            value = node.declare_parameter(parameter.name, parameter.default, descriptor).value
        except ParameterException as error:
            raise ValueError(f"{parameter.name} must be {parameter.valid_values}") from error
        values[parameter.name] = _checked(parameter, value)
    return values


def given(node: Node, values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the values that the user set, if only to their defaults."""
    # rclpy has no public way to tell.
    return {name: value for name, value in values.items() if name in node._parameter_overrides}


def _descriptor(parameter: Parameter, writable: bool) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(
        description=parameter.description,
        additional_constraints=parameter.valid_values,
        read_only=not writable,
        # YAML's 1 must serve for 1.0, and an empty list has no type in ROS.
        dynamic_typing=parameter.is_list or parameter.item_type is float,
    )
    if parameter.item_type is float:
        limits = {"from_value": float(parameter.lowest), "to_value": float(parameter.highest)}
        descriptor.floating_point_range = [FloatingPointRange(**limits)]
    elif parameter.item_type is int:
        whole = {"from_value": int(parameter.lowest), "to_value": int(parameter.highest)}
        descriptor.integer_range = [IntegerRange(**whole)]
    return descriptor


def _checked(parameter: Parameter, value: Any) -> Any:
    if value is None:
        return parameter.default
    listed = parameter.is_list and not isinstance(value, str | int | float)
    items = list(value) if listed else [value]
    allowed = (int, float) if parameter.item_type is float else (parameter.item_type,)
    for item in items:
        if type(item) not in allowed or (
            type(item) in (int, float) and not parameter.lowest <= item <= parameter.highest
        ):
            raise ValueError(f"{parameter.name} is {value!r}, but must be {parameter.valid_values}")
    items = [parameter.item_type(item) for item in items]
    return items if parameter.is_list else items[0]
