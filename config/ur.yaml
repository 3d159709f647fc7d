# Universal Robots on ur_robot_driver, with a trajectory controller on the effort interface.
# From the driver's sources; not tried on hardware.
/**:
  ros__parameters:
    # JointState.effort is a current or a torque, by driver version, so learn the command instead.
    # Put your controller's name here.
    torque_topic: joint_trajectory_controller/controller_state
    torque_field: output.effort
    target: commanded
    gravity: robot
    effort_unit: N m
