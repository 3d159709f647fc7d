# KUKA LBR iiwa or Med, through FRI, where a command is an overlay on gravity compensation.
# From the driver's sources; not tried on hardware.
/**:
  ros__parameters:
    # The measured torque includes gravity, which answers therefore leave out. Set the payload on
    # the robot: its weight is left out too.
    target: measured
    gravity: robot
    effort_unit: N m
    # The lag of a first-order filter at 10 Hz.
    torque_delay: 0.016
