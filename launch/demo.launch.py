"""The demo: a simulated arm, the learner and a controller, in a domain of their own."""

from launch.actions import DeclareLaunchArgument, ExecuteProcess
from launch.substitutions import LaunchConfiguration
from launch_ros.substitutions import ExecutableInPackage

from launch import LaunchDescription


def generate_launch_description():
    command = [ExecutableInPackage("lwsw", "lwsw_ros"), "demo"]
    command += ["-o", LaunchConfiguration("plot"), "--seconds", LaunchConfiguration("seconds")]
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "plot", default_value="lwsw_demo.png", description="Where to save the plot."
            ),
            DeclareLaunchArgument("seconds", default_value="30", description="Simulated time."),
            ExecuteProcess(cmd=command, name="demo", output="screen", emulate_tty=True),
        ]
    )
