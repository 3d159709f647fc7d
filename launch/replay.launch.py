"""The learner on a played bag, on this machine only. It goes on serving when the bag ends."""

from pathlib import Path

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from launch import LaunchDescription
from lwsw_ros.nodes.declarations import LEARNER_PARAMETERS, PLAYER_PARAMETERS
from lwsw_ros.nodes.isolation import LOOPBACK
from lwsw_ros.nodes.launching import arguments, given_values, learner_arguments, learner_parameters
from lwsw_ros.recordings.parameter_file import read_parameter_file

BAG, *OPTIONS = PLAYER_PARAMETERS


def relative_topics(context):
    """The player publishes inside the namespace, so the bag's names become relative."""
    texts = context.launch_configurations
    topics = [p for p in LEARNER_PARAMETERS if p.name in ("state_topic", "torque_topic")]
    names = {}
    if texts["params_file"]:
        names, _ = read_parameter_file(Path(texts["params_file"]).expanduser(), topics)
    names |= {p.name: texts[p.name] for p in topics if texts[p.name]}
    return {key: name.lstrip("/") for key, name in names.items() if name}


def nodes(context):
    common = {
        "package": "lwsw_ros",
        "namespace": LaunchConfiguration("namespace"),
        "additional_env": LOOPBACK,
        "output": "screen",
        "on_exit": lambda event, _: Shutdown() if event.returncode else None,
    }
    learner = [*learner_parameters(context), relative_topics(context) | {"use_sim_time": True}]
    return [
        Node(executable="learner", parameters=learner, **common),
        Node(executable="player", parameters=[given_values(context, PLAYER_PARAMETERS)], **common),
    ]


def generate_launch_description():
    return LaunchDescription(
        [
            DeclareLaunchArgument(BAG.name, description=BAG.text),
            *arguments(OPTIONS),
            *learner_arguments(namespace="replay"),
            OpaqueFunction(function=nodes),
        ]
    )
