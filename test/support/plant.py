"""A two-joint arm with known dynamics, and its messages."""

import numpy as np
from rosbags.typesys import Stores, get_typestore

from lwsw_ros.recordings.layout import state_layout, typestore_definitions

JOINTS = ["shoulder", "elbow"]
JOINT_STATE = "sensor_msgs/msg/JointState"
TYPES = get_typestore(Stores.ROS2_JAZZY)
DEFINITIONS = typestore_definitions(TYPES)
STATE_LAYOUT = state_layout(DEFINITIONS, JOINT_STATE)

_AMPLITUDE = np.array([[0.7, 0.3], [0.6, 0.35]])
_FREQUENCY = np.array([[1.1, 2.9], [1.7, 3.7]])


def motion(t):
    """Position, velocity and acceleration, each (..., 2)."""
    phase = _FREQUENCY * np.asarray(t)[..., None, None] + [[0.3, 1.0], [2.0, 0.5]]
    return (
        (_AMPLITUDE * np.sin(phase)).sum(-1),
        (_AMPLITUDE * _FREQUENCY * np.cos(phase)).sum(-1),
        -(_AMPLITUDE * _FREQUENCY**2 * np.sin(phase)).sum(-1),
    )


def gravity(q):
    tip = 2.0 * np.cos(q[..., 0] + q[..., 1])
    return np.stack([6.0 * np.cos(q[..., 0]) + tip, tip], -1)


def torque(q, qd, qdd):
    coupling = 0.1 + 0.08 * np.cos(q[..., 1])
    return [0.8, 0.2] * qdd + coupling[..., None] * qdd[..., ::-1] + 0.4 * qd + gravity(q)


def samples(seconds, rate=200):
    """The arguments of InverseDynamics.update."""
    t = np.arange(0, seconds, 1 / rate)
    return t, *motion(t), torque(*motion(t))


def state(t, stamp=None, **changes):
    """The fields of the JointState at time t."""
    q, qd, qdd = motion(t)
    fields = {"name": JOINTS, "position": q, "velocity": qd, "effort": torque(q, qd, qdd)}
    return {"stamp": 1000 + t if stamp is None else stamp, **fields, **changes}


def header(stamp):
    time = TYPES.types["builtin_interfaces/msg/Time"](*divmod(round(stamp * 1e9), 10**9))
    return TYPES.types["std_msgs/msg/Header"](time, "")


def serialise_state(stamp, name, position, velocity, effort):
    arrays = (np.array(values, float) for values in (position, velocity, effort))
    message = TYPES.types[JOINT_STATE](header(stamp), list(name), *arrays)
    return bytes(TYPES.serialize_cdr(message, JOINT_STATE))
