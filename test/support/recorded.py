"""Recordings of the two-joint plant, and what is read from them."""

import numpy as np
import plant
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from lwsw_ros.recordings.opening import open_recording
from lwsw_ros.recordings.selection import Selection

RATE = 100
ROS1_TYPES = get_typestore(Stores.ROS1_NOETIC)


def states(seconds=4, topic="/joint_states", start=0, **changes):
    """Messages as (receive time, topic, type, CDR). A change may be a function of time."""
    messages = []
    for t in np.arange(start * RATE, (start + seconds) * RATE) / RATE:
        now = {name: value(t) if callable(value) else value for name, value in changes.items()}
        payload = plant.serialise_state(**plant.state(t, **now))
        messages.append((1000 + t, topic, plant.JOINT_STATE, payload))
    return messages


def write_bag(path, messages, storage="sqlite3", compression=None, types=plant.TYPES):
    """`storage` is sqlite3, mcap or ros1. Returns the file that holds the messages."""
    if storage == "ros1":
        path = path.with_suffix(".bag")
        writer = rosbag1.Writer(path)
        if compression:
            writer.set_compression(writer.CompressionFormat[compression])
        writer.chunk_threshold = 16_000
    else:
        plugin = rosbag2.StoragePlugin[storage.upper()]
        writer = rosbag2.Writer(path, version=9, storage_plugin=plugin)
        if compression:
            mode = rosbag2.CompressionMode[compression]
            writer.set_compression(mode, rosbag2.CompressionFormat.ZSTD)
    with writer:
        connections = {}
        for received, topic, type_name, payload in messages:
            store = ROS1_TYPES if storage == "ros1" else types
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, type_name, typestore=store)
            if storage == "ros1":
                payload = types.cdr_to_ros1(payload, type_name)
            writer.write(connections[topic], round(received * 1e9), payload)
    return path if storage == "ros1" else next(path.glob(f"{path.name}*"))


def table_rows(seconds=4):
    """Rows of time, two positions, two velocities and two torques."""
    t, q, qd, _, tau = plant.samples(seconds, RATE)
    return np.column_stack([t, q, qd, tau])


def table_text(header="t,q1,q2,qd1,qd2,tau1,tau2", rows=None):
    rows = table_rows().tolist() if rows is None else rows
    lines = [",".join(map(str, row)) for row in rows]
    return "\n".join([header, *lines] if header else lines) + "\n"


def read(path, **selection):
    """The recording after reading, and its samples as rows of t, q, qd, qdd and tau."""
    with open_recording(path, Selection(**selection)) as recording:
        blocks = [np.column_stack(block) for block in recording.samples()]
    return recording, np.vstack(blocks) if blocks else np.empty((0, 9))


def assert_is_plant(samples, offset=0.0, tolerance=0.02):
    assert len(samples) > RATE
    motion = plant.motion(samples[:, 0] - offset)
    expected = np.hstack([*motion, plant.torque(*motion)])
    assert (np.abs(samples[:, 1:] - expected).max(axis=0) < tolerance * np.ptp(expected, 0)).all()
