"""The learner, on a robot."""

from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node

from launch import LaunchDescription
from lwsw_ros.nodes.launching import learner_arguments, learner_parameters


def learner(context):
    return [
        Node(
            package="lwsw_ros",
            executable="learner",
            namespace=LaunchConfiguration("namespace"),
            parameters=[
                {"use_sim_time": LaunchConfiguration("use_sim_time")},
                *learner_parameters(context),
            ],
            output="screen",
        )
    ]


def generate_launch_description():
    return LaunchDescription(
        [
            *learner_arguments(namespace=""),
            DeclareLaunchArgument(
                "use_sim_time", default_value="false", description="Stamp messages by /clock."
            ),
            OpaqueFunction(function=learner),
        ]
    )
