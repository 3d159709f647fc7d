"""Recordings of any length: a 7-joint arm at 1 kHz whose motion never repeats."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

RATE = 1000
JOINTS = [f"arm_joint{number + 1}" for number in range(7)]
JOINT_STATE = "sensor_msgs/msg/JointState"
IMAGE = "sensor_msgs/msg/Image"
TYPES = get_typestore(Stores.ROS2_JAZZY)
_EPOCH = 1_700_000_000


def rows(seconds: int) -> Iterator[np.ndarray]:
    """For each second, rows of time, positions, velocities and noisy torques."""
    random = np.random.default_rng(0)
    frequency, phase = random.uniform(0.3, 2.5, (7, 3)), random.uniform(0, 6, (7, 3))
    weight = np.arange(7, 0, -1.0)
    for second in range(seconds):
        t = second + np.arange(RATE) / RATE
        angle = t[:, None, None] * frequency + phase
        q = 0.4 * np.sin(angle).sum(-1)
        qd = 0.4 * (frequency * np.cos(angle)).sum(-1)
        qdd = -0.4 * (frequency**2 * np.sin(angle)).sum(-1)
        inertia = 0.3 + 0.1 * np.cos(np.roll(q, -1, axis=1))
        tau = weight * (inertia * qdd + np.sin(q.cumsum(axis=1)) + 0.2 * np.tanh(50 * qd))
        yield np.column_stack([t, q, qd, tau + random.normal(0, 0.05, q.shape)])


def _header():
    return TYPES.types["std_msgs/msg/Header"](TYPES.types["builtin_interfaces/msg/Time"](0, 0), "")


def _payloads(block: np.ndarray, template: bytes) -> Iterator[tuple[int, bytes]]:
    """Fills in copies of one serialised message, which is far quicker than serialising each."""
    nanoseconds = _EPOCH * 10**9 + np.rint(block[:, 0] * 1e9).astype(np.int64)
    messages = np.tile(np.frombuffer(template, np.uint8), (len(block), 1))
    messages[:, 4:12] = np.column_stack(divmod(nanoseconds, 10**9)).astype("<u4").view(np.uint8)
    for marker, values in enumerate(np.split(block[:, 1:], 3, axis=1), 1):
        at = template.index(np.full(7, float(marker)).tobytes())
        messages[:, at : at + 56] = values.copy().view(np.uint8)
    return zip(nanoseconds.tolist(), map(bytes, messages), strict=True)


def write_bag(path: Path, seconds: int, storage: str, camera: bool = False) -> Path:
    """`storage` is sqlite3, mcap or ros1. The camera adds 25 images of 300 kB a second."""
    state = TYPES.types[JOINT_STATE](_header(), JOINTS, *(np.full(7, m) for m in (1.0, 2.0, 3.0)))
    template, types = bytes(TYPES.serialize_cdr(state, JOINT_STATE)), TYPES
    if storage == "ros1":
        template = bytes(TYPES.cdr_to_ros1(template, JOINT_STATE))
        types, path = get_typestore(Stores.ROS1_NOETIC), path.with_suffix(".bag")
        writer = rosbag1.Writer(path)
    else:
        plugin = rosbag2.StoragePlugin[storage.upper()]
        writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)
    pixels = np.random.default_rng(0).integers(0, 256, 480 * 640, np.uint8)
    image = TYPES.serialize_cdr(
        TYPES.types[IMAGE](_header(), 480, 640, "mono8", 0, 640, pixels), IMAGE
    )
    with writer:
        states = writer.add_connection("/joint_states", JOINT_STATE, typestore=types)
        images = writer.add_connection("/image", IMAGE, typestore=types) if camera else None
        for block in rows(seconds):
            for number, (received, payload) in enumerate(_payloads(block, template)):
                writer.write(states, received, payload)
                if images and number % 40 == 0:
                    writer.write(images, received, image)
    return path


def write_table(path: Path, seconds: int) -> Path:
    table = np.vstack(list(rows(seconds)))
    if path.suffix == ".npz":
        np.savez(path, t=table[:, 0], q=table[:, 1:8], qd=table[:, 8:15], tau=table[:, 15:])
    else:
        names = [f"{name}{joint}" for name in ("q", "qd", "tau") for joint in range(7)]
        np.savetxt(path, table, "%.17g", ",", header=",".join(["t", *names]), comments="")
    return path
