import numpy as np
import plant
import pytest
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from lwsw_ros.models.stream import Stream
from lwsw_ros.recordings.layout import Field, decode, torque_layout, typestore_definitions

VENDOR = {
    "vendor/msg/Drive": "bool on\nstring name\nint16[3] flags\nfloat32 current",
    "vendor/msg/State": "uint8 mode\nstd_msgs/Header header\nfloat64[] none\nvendor/Drive[] drives",
}


@pytest.mark.parametrize("cdr", [True, False])
def test_a_vendor_type_is_read_by_field_path(cdr):
    store = get_typestore(Stores.ROS2_JAZZY if cdr else Stores.ROS1_NOETIC)
    for name, text in VENDOR.items():
        store.register(get_types_from_msg(text, name))
    types = store.types
    time = types["builtin_interfaces/msg/Time"](12, 500_000_000)
    header = types["std_msgs/msg/Header"](*([] if cdr else [3]), time, "base")
    drives = [
        types["vendor/msg/Drive"](True, name, np.ones(3, np.int16), current)
        for name, current in [("a", 1.5), ("b/é", -2.0)]
    ]
    message = types["vendor/msg/State"](1, header, np.empty(0), drives)
    payload = (store.serialize_cdr if cdr else store.serialize_ros1)(message, "vendor/msg/State")
    layout = torque_layout(typestore_definitions(store), "vendor/msg/State", "drives.current", cdr)
    assert decode(layout, bytes(payload)) == (12.5, ["a", "b/é"], [], [], [1.5, -2.0])


def test_a_wrong_field_lists_the_choices():
    with pytest.raises(ValueError, match="position, velocity, effort"):
        torque_layout(plant.DEFINITIONS, plant.JOINT_STATE, "torque")


def test_a_type_that_holds_itself_is_refused():
    with pytest.raises(ValueError, match="levels"):
        torque_layout(lambda _: [Field("a", "x/Loop"), Field("b", "x/Loop")], "x/Loop", "")


def test_damaged_messages_never_give_a_sample_that_is_not_finite():
    random = np.random.default_rng(0)
    stream = Stream(joints=plant.JOINTS)
    for t in np.arange(4000) / 200:
        payload = bytearray(plant.serialise_state(**plant.state(t)))
        if random.random() < 0.3:
            payload[random.integers(len(payload))] = random.integers(256)
        if random.random() < 0.05:
            del payload[random.integers(len(payload)) :]
        stream.push_messages([plant.STATE_LAYOUT], [0], [bytes(payload)], [t])
    assert stream.counts.drops["malformed"] > 100
    assert stream.counts.samples > 1000
    assert all(np.isfinite(column).all() for column in stream.take())
