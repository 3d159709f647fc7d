"""The learner on a played bag, on this machine only. It goes on serving when the bag ends."""

from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from launch import LaunchDescription
from lwsw_ros.nodes.declarations import PLAYER_PARAMETERS
from lwsw_ros.nodes.isolation import LOOPBACK
from lwsw_ros.nodes.launching import arguments, given_values, learner_arguments, learner_parameters

BAG, *OPTIONS = PLAYER_PARAMETERS


def nodes(context):
    # The player publishes inside the namespace, so the bag's names become relative.
    for name in ("state_topic", "torque_topic"):
        context.launch_configurations[name] = context.launch_configurations[name].lstrip("/")
    common = {
        "package": "lwsw_ros",
        "namespace": LaunchConfiguration("namespace"),
        "additional_env": LOOPBACK,
        "output": "screen",
        "on_exit": lambda event, _: Shutdown() if event.returncode else None,
    }
    learner = [*learner_parameters(context), {"use_sim_time": True}]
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
