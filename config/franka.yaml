# Franka Panda or FR3 on franka_ros2, under torque control.
# From the driver's sources; not tried on hardware.
/**:
  ros__parameters:
    # /joint_states may be a 30 Hz merge with the gripper.
    state_topic: franka/joint_states
    # The robot adds gravity to a command, and its measured torque includes it. The commanded
    # torque has neither trouble.
    torque_topic: franka_robot_state_broadcaster/desired_joint_states
    torque_type: sensor_msgs/msg/JointState
    target: commanded
    gravity: robot
    effort_unit: N m
