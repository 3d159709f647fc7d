"""The least that a plain rclpy node can do: an empty service, or an empty subscriber."""

import sys
from contextlib import suppress

import rclpy
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_srvs.srv import Empty

rclpy.init()
node = rclpy.create_node("peer")
if sys.argv[1] == "service":
    node.create_service(Empty, "empty", lambda request, response: response)
else:
    node.create_subscription(JointState, "joint_states", lambda _: None, qos_profile_sensor_data)
with suppress(Exception):  # What shutting down raises differs between releases.
    rclpy.spin(node)
