"""Where the torque comes from: the settings that the node and the command line share."""

from collections.abc import Mapping
from typing import Any

from lwsw_ros.models.parameters import Parameter

JOINT_STATE = "sensor_msgs/msg/JointState"

SOURCE_PARAMETERS = [
    Parameter(
        "torque_topic", "", "A topic with the torque. Empty: the joint states' own effort.", str
    ),
    Parameter(
        "torque_type",
        "",
        "Its message type, such as std_msgs/msg/Float64MultiArray. Empty: that of its publisher.",
        str,
    ),
    Parameter(
        "torque_field",
        "",
        "The path to the torque in that message. Empty: effort, output.effort or data.",
        str,
    ),
]


def describe_source(state_topic: str, torque_topic: str, torque_field: str) -> str:
    """The `target_source` that a model records."""
    return f"{torque_topic} {torque_field}".strip() if torque_topic else f"{state_topic} effort"


def require_command_terms(given: Mapping[str, Any]) -> None:
    """Refuse settings under which scaled commands would be sent back as if they were not."""
    scaled = any(factor != 1 for factor in given.get("torque_scale", ()))
    if scaled and given.get("target") == "commanded" and "command_scale" not in given:
        raise ValueError(
            "a commanded torque times `torque_scale` is no longer the command; leave that out, "
            "or give the `command_scale` that turns it into one"
        )
