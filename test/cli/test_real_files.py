"""What becomes of each real recording."""

import re
from pathlib import Path

import pytest

from lwsw_ros import load

HEADERLESS = ["--columns", "time=1,position=2-7,velocity=8-13,effort=14-19"]
NO_STATES = "no joint states; the topics are"
STILL = "the arm never moves"
ZERO = "effort is zero in every message"

# The file, its flags, the number of joints learnt, and a pattern in the warnings.
TRAINED = [
    ("bags/ur10_exciting_trajectory.db3", [], 6, ""),
    ("bags/panda_exciting_trajectory.db3", [], 7, ""),
    ("bags/bag1_hebi/2022-01-27-17-23-12.bag", [], 3, ""),
    ("bags/bag1_panda", [], 7, "left out.*panda_finger_joint1, panda_finger_joint2"),
    ("bags/bag2_mcap_sim", [], 10, ""),
    ("bags/bag2_ur3_hardware", [], 6, "one position only.*wrist_2_joint"),
    (
        "bags/bag2_iiwa_sim_dynjs",
        ["--torque-topic", "commands", "--torque-joints", *(f"joint_a{n + 1}" for n in range(7))],
        7,
        "",
    ),
    ("csv/bagpy_panda.csv", [], 7, "left out.*panda_finger_joint1"),
    ("csv/pendulum.csv", [], 1, ""),
    ("csv/ros2_topic_echo.csv", [], 3, "left out.*joint3, gripper"),
    ("csv/kuka_lbr_no_time.csv", ["--rate", 100], 7, ""),
    ("csv/ur10e_headerless.csv", HEADERLESS, 6, ""),
    ("csv/ur10e_headerless_payload.csv", HEADERLESS, 6, ""),
]
UPSTREAM = {
    "mcap": "services split_no_metadata talker wbag",
    "sqlite3": "cdr_test seek services split_no_metadata talker wbag zstd_split_no_metadata",
}
REFUSED = [
    ("bags/bag1_frankastate", [], f"{NO_STATES} /franka_state_controller/franka_states"),
    (
        "bags/bag1_frankastate",
        ["--topic", "franka_states", "--fields", "position=q,velocity=dq,effort=tau_J"],
        STILL,
    ),
    ("bags/bag1_pr2_2009", [], STILL),
    ("bags/bag1_racer_contact", [], STILL),
    ("bags/bag2_iiwa_sim_dynjs", [], f"{ZERO}.*--torque-topic /effort_controller/commands"),
    ("bags/bag2_kuka_med7", [], STILL),
    ("bags/bag2_ur3_sim", [], ZERO),
    ("bags/bag2_upstream/sqlite3_empty", [], "the bag holds no messages"),
    ("bags/bag2_upstream/sqlite3_zstd", [], "the bag holds no messages"),
    *(
        (f"bags/bag2_upstream/{storage}_{name}", [], NO_STATES)
        for storage, names in UPSTREAM.items()
        for name in names.split()
    ),
    ("csv/kuka_lbr_no_time.csv", [], "no time column.*--rate"),
    ("csv/plotjuggler_commands_only.csv", [], "no joint positions"),
    ("csv/rostopic_echo_p.csv", [], ZERO),
    ("csv/ur10e_headerless.csv", [], "no header names its 31 columns.*--columns"),
    ("csv/ur10e_headerless_pushed.csv", HEADERLESS, STILL),
    ("csv/ur_rtde_at_rest.csv", [], STILL),
    ("csv/ur_rtde_no_current.csv", [], "no measured torque or current"),
]


def test_every_file_is_listed(shared):
    listed = [shared / "data" / case[0] for case in TRAINED + REFUSED]
    for file in [*(shared / "data/bags").rglob("*.*"), *(shared / "data/csv").iterdir()]:
        assert file in listed or file.parent in listed


@pytest.mark.parametrize(("name", "flags", "joints", "warning"), TRAINED)
def test_trains(lwsw, shared, name, flags, joints, warning):
    status, _, err = lwsw("train", shared / "data" / name, "-o", "m.lwsw", "--no-report", *flags)
    assert status == 0, err
    assert len(load("m.lwsw").joints) == joints
    assert re.search(warning, err)


@pytest.mark.parametrize(("name", "flags", "cause"), REFUSED)
def test_is_refused(lwsw, shared, name, flags, cause):
    status, _, err = lwsw("train", shared / "data" / name, "-o", "m.lwsw", *flags)
    assert status == 1
    assert re.search(cause, err)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("runs", [("", "_payload", "_pushed"), ("_pushed", "_payload", "")])
def test_a_payload_or_a_rest_is_still_the_same_robot(lwsw, shared, runs):
    files = [shared / f"data/csv/ur10e_headerless{run}.csv" for run in runs]
    assert lwsw("train", *files, "-o", "m.lwsw", "--no-report", *HEADERLESS).status == 0


def test_real_tables_keep_their_own_accelerations(lwsw, shared):
    for file in (shared / "data/robots").glob("*.npz"):
        assert re.search(r"acceleration +qdd", lwsw("inspect", file).out), file
