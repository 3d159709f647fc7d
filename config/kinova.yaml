# Kinova Gen3 on ros2_kortex, with a trajectory controller on the effort interface.
# From the driver's sources; not tried on hardware.
/**:
  ros__parameters:
    # The sensors' sign is reported to be opposite to the command's, so learn the command instead.
    # Put your controller's name here.
    torque_topic: joint_trajectory_controller/controller_state
    torque_field: output.effort
    target: commanded
    gravity: controller
    effort_unit: N m
