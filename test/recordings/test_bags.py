import shutil
import sqlite3
from contextlib import closing, suppress

import numpy as np
import plant
import pytest
from recorded import assert_is_plant, read, states, write_bag
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from lwsw_ros.recordings.bags.bag import Bag

STATES = states()
KINDS = [("sqlite3", None), ("mcap", None), ("mcap", "STORAGE"), ("ros1", None), ("ros1", "LZ4")]
PACKED = [("sqlite3", "FILE"), ("sqlite3", "MESSAGE"), ("mcap", "FILE"), ("ros1", "BZ2")]
ARRAY = "std_msgs/msg/Float64MultiArray"


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    samples = read(write_bag(tmp_path_factory.mktemp("clean") / "bag", STATES))[1]
    assert_is_plant(samples, 1000)
    return samples


@pytest.mark.parametrize(("storage", "compression"), KINDS + PACKED)
def test_every_format_gives_the_same_samples(tmp_path, clean, storage, compression):
    camera = (1000.5, "/camera", "sensor_msgs/msg/CompressedImage", bytes(4000))
    messages = STATES if storage == "ros1" else [*STATES[:51], camera, *STATES[51:]]
    file = write_bag(tmp_path / "bag", messages, storage, compression)
    moved = tmp_path / f"what?#%20{''.join(file.suffixes)}"
    shutil.copy(file, moved)
    for path in (file, moved) if storage == "ros1" else (file, file.parent, moved):
        recording, samples = read(path)
        assert recording.joints == plant.JOINTS
        assert not recording.damage
        assert np.array_equal(samples, clean)


@pytest.mark.parametrize("storage", ["sqlite3", "mcap", "ros1"])
def test_split_files_are_read_in_numerical_order(tmp_path, clean, storage):
    (tmp_path / "split").mkdir()
    for number, first in ((2, 0), (9, 150), (10, 300)):
        file = write_bag(tmp_path / f"part{number}", STATES[first : first + 150], storage)
        file.rename(tmp_path / "split" / f"run_{number}{file.suffix}")
    (tmp_path / "split" / f"run_11{file.suffix}").touch()
    recording, samples = read(tmp_path / "split")
    assert np.array_equal(samples, clean)
    assert recording.damage == [f"run_11{file.suffix} is empty; read without it"]


@pytest.mark.parametrize(("storage", "compression"), [*KINDS, ("sqlite3", "FILE")])
def test_a_file_cut_short_gives_a_sound_start_and_says_so(tmp_path, storage, compression):
    file = write_bag(tmp_path / "bag", states(40), storage, compression)
    with closing(Bag(file)) as bag:
        whole = list(bag.messages(["/joint_states"]))
    content = file.read_bytes()
    for size in (len(content) * 6 // 10 + 1, len(content) * 7 // 10 // 4096 * 4096):
        file.write_bytes(content[:size])
        with closing(Bag(file)) as bag:
            found = list(bag.messages(["/joint_states"]))
            assert "cut short" in bag.damage[0]
        assert len(found) > 0.3 * len(whole)
        assert found == whole[: len(found)]


def test_messages_left_in_the_write_ahead_log_are_read(tmp_path, clean):
    file = write_bag(tmp_path / "bag", STATES[:10])
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        rows = [(round(received * 1e9), payload) for received, _, _, payload in STATES[10:]]
        database.executemany("INSERT INTO messages VALUES (NULL, 1, ?, ?)", rows)
        database.commit()
        shutil.copytree(file.parent, tmp_path / "crashed")
    recording, samples = read(tmp_path / "crashed")
    assert np.array_equal(samples, clean)
    assert recording.damage


def test_an_open_chunk_of_an_active_ros1_bag_is_read(tmp_path):
    content = bytearray(write_bag(tmp_path / "bag", STATES[:60], "ros1").read_bytes())
    index = content.index(b"index_pos=") + 10
    content[index : index + 8] = bytes(8)
    chunk = content.index(b"size=", 4000) + 5
    length = bytes(content[chunk : chunk + 4])
    start = content.index(length, chunk + 4) + 4
    content[chunk : chunk + 4] = content[start - 4 : start] = bytes(4)
    active = tmp_path / "run.bag.active"
    active.write_bytes(content[: start + int.from_bytes(length, "little")])
    assert len(list(Bag(active).messages(["/joint_states"]))) == 60


@pytest.mark.parametrize(("storage", "compression"), KINDS)
def test_corrupt_bytes_never_raise_anything_but_a_refusal(tmp_path, storage, compression):
    file = write_bag(tmp_path / "bag", STATES[:100], storage, compression)
    content, random = np.frombuffer(file.read_bytes(), np.uint8), np.random.default_rng(1)
    readable = 0
    for trial in range(60):
        changed = content.copy()
        changed[random.choice(np.flatnonzero(content), 6)] = random.integers(0, 256, 6)
        file.write_bytes(
            changed[: random.integers(len(content)) if trial % 3 == 0 else None].tobytes()
        )
        with suppress(ValueError):
            bag = Bag(file)
            list(bag.messages(list(bag.topics)))
            readable += 1
    assert readable > 20


def test_a_time_range_counts_from_the_first_message(tmp_path):
    t = read(write_bag(tmp_path / "bag", STATES), start=1, end=3)[1][:, 0] - 1000
    assert 1 <= t[0] < 1.2
    assert 2.8 < t[-1] <= 3


@pytest.mark.parametrize(
    ("topics", "chosen"),
    [
        (["/a/joint_states", "/joint_states"], "/joint_states"),
        (["/arm/joint_states", "/gains"], "/arm/joint_states"),
        (["/arm/desired_joint_states", "/arm/feedback"], "/arm/feedback"),
    ],
)
def test_the_one_sensible_topic_is_chosen(tmp_path, topics, chosen):
    file = write_bag(tmp_path / "bag", [m for topic in topics for m in states(1, topic)])
    assert read(file)[0].source == f"{chosen} effort"


def test_two_arms_need_a_choice(tmp_path):
    file = write_bag(tmp_path / "bag", states(1, "/l/joint_states") + states(1, "/r/joint_states"))
    with pytest.raises(ValueError, match="--topic /l/joint_states, --topic /r/joint_states"):
        read(file)
    assert read(file, topic="r/joint_states")[0].source == "/r/joint_states effort"


def test_topics_written_one_after_the_other_are_paired_by_time(tmp_path):
    def command(t):
        layout = plant.TYPES.types["std_msgs/msg/MultiArrayLayout"]([], 0)
        message = plant.TYPES.types[ARRAY](layout, plant.torque(*plant.motion(t))[::-1].copy())
        return 1000 + t, "/arm/commands", ARRAY, plant.TYPES.serialize_cdr(message, ARRAY)

    messages = states(effort=[]) + [command(t) for t in np.arange(0, 4, 0.002)]
    file = write_bag(tmp_path / "bag", messages, "mcap")
    settings = {"torque_topic": "commands"}
    assert "torque_joints" in read(file, settings=settings)[0].problem
    recording, samples = read(file, settings=settings | {"torque_joints": plant.JOINTS[::-1]})
    assert recording.source == "/arm/commands"
    assert_is_plant(samples, 1000)


def test_a_vendor_type_is_read_by_its_fields(tmp_path, monkeypatch):
    name = "vendor_msgs/msg/State"
    text = "std_msgs/Header header\nfloat64[2] q\nfloat64[2] dq\nfloat64[2] tau_J\n"
    types = get_typestore(Stores.ROS2_JAZZY)
    types.register(get_types_from_msg(text, name))
    messages = []
    for t, q, qd, _, tau in zip(*plant.samples(4, 100), strict=True):
        message = types.types[name](plant.header(1000 + t), q, qd, tau)
        messages.append((1000 + t, "/state", name, types.serialize_cdr(message, name)))
    file = write_bag(tmp_path / "bag", messages, types=types)
    with pytest.raises(ValueError, match="no joint states; the topics are /state"):
        read(file)
    selection = {"topic": "/state", "fields": "position=q,velocity=dq,effort=tau_J"}
    assert_is_plant(read(file, **selection)[1], 1000)
    with pytest.raises(ValueError, match="tau_J"):
        read(file, topic="/state", fields="position=q,effort=tau")

    with closing(sqlite3.connect(file)) as database:
        database.execute("DROP TABLE message_definitions")  # As Humble records.
    with pytest.raises(ValueError, match="no definition of vendor_msgs/msg/State"):
        read(file, **selection)
    (tmp_path / "share/vendor_msgs/msg").mkdir(parents=True)
    (tmp_path / f"share/{name}.msg").write_text(text)
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    assert_is_plant(read(file, **selection)[1], 1000)


def test_some_of_the_joints_without_names_can_be_picked(tmp_path, clean):
    file = write_bag(tmp_path / "bag", states(name=[]))
    assert read(file)[0].joints == ["joint_1", "joint_2"]
    assert np.array_equal(read(file, settings={"joints": plant.JOINTS})[1], clean)
    assert np.array_equal(read(file, settings={"joints": ["joint_2"]})[1], clean[:, ::2])
    # All of them are named in order, as by the node, even if the names are like our own.
    assert np.array_equal(read(file, settings={"joints": ["joint_2", "joint_1"]})[1], clean)


def test_a_folder_of_ros1_bags_is_read_once_and_in_order_of_time(tmp_path, clean):
    half = len(STATES) // 2
    write_bag(tmp_path / "fast", STATES[half:], "ros1")
    first = write_bag(tmp_path / "warmup", STATES[:half], "ros1")
    first.with_suffix(".orig.bag").write_bytes(first.read_bytes())
    recording, samples = read(tmp_path)
    assert recording.choices["files"] == "warmup.bag, fast.bag"
    assert np.array_equal(samples, clean)
