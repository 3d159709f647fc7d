import json
import re
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import plant
import pytest
from recorded import read, states, table_rows, table_text, write_bag

from lwsw_ros import InverseDynamics, load

STATES = states(12)
QUIET = ["-o", "arm.lwsw", "--no-report"]


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    return write_bag(tmp_path_factory.mktemp("bags") / "bag", STATES, "mcap")


@pytest.fixture
def trained(lwsw, bag):
    assert lwsw("train", bag, *QUIET).status == 0
    return Path("arm.lwsw")


def effort(t):
    return plant.torque(*plant.motion(t))


def test_one_command_gives_a_model_its_scores_and_a_picture(lwsw, bag):
    status, out, err = lwsw("train", bag, "-o", "arm.lwsw")
    assert (status, err) == (0, "")
    row = re.search(r"\n  shoulder +(\S+) +(\S+)", out)
    assert float(row[1]) < float(row[2])
    samples = read(bag)[1]
    plain = InverseDynamics(plant.JOINTS)
    plain.set_convention(target_source="/joint_states effort")
    plain.update(samples[:, 0], *np.split(samples[:, 1:], 4, axis=1))
    assert Path("arm.lwsw").read_bytes() == plain.__getstate__()
    assert Path("arm.lwsw.html").read_text().count('src="data:image/png') == 3


def test_flags_override_the_parameter_file_and_inspect_shows_the_convention(lwsw, bag):
    Path("node.yaml").write_text(
        "lwsw:\n  ros__parameters:\n    joints: [elbow, shoulder]\n    gravity: robot\n"
        "    effort_unit: A\n    learning: true\n    smothing: 0.2\n"
    )
    flags = ["--params-file", "node.yaml", "--effort-unit", "Nm", "--torque-scale", "-1", "1"]
    status, _, err = lwsw("train", bag, *QUIET, *flags)
    assert status == 0
    assert "smothing is ignored; is smoothing meant?" in err
    assert "learning" not in err
    answer = load("arm.lwsw").predict(*(signal[::-1] for signal in plant.motion(11.0))).effort
    assert answer == pytest.approx(effort(11.0)[::-1] * [-1, 1], abs=0.4)
    out = lwsw("inspect", "arm.lwsw").out
    for line in ("gravity +robot", "effort_unit +Nm", "target_source +/joint_states effort"):
        assert re.search(line, out)


def test_a_preset_chooses_the_topics_and_its_convention_outlasts_resuming(lwsw):
    preset = Path(__file__).parents[2] / "config/franka.yaml"
    desired = "/left/franka_robot_state_broadcaster/desired_joint_states"
    messages = states(effort=[0, 0]) + states(topic="/left/franka/joint_states")
    franka = write_bag(Path("franka"), messages + states(topic=desired))
    flags = [*QUIET, "--params-file", preset]
    assert "states   /left/franka/joint_states" in lwsw("train", franka, *flags).out
    assert lwsw("train", franka, *flags, "--resume", "arm.lwsw").status == 0
    expected = {"target": "commanded", "target_source": desired, "gravity": "robot"}
    assert expected.items() <= load("arm.lwsw").convention.items()
    assert lwsw("train", franka, *flags, "--resume", "arm.lwsw", "--gravity", "unknown").status == 0
    assert load("arm.lwsw").convention["gravity"] == "unknown"
    Path("log.csv").write_text(table_text())
    assert "a table has no torque topic" in lwsw("train", "log.csv", *flags, "--columns", "t=1").err


def test_resuming_equals_training_on_both_recordings(lwsw, bag, trained):
    later = write_bag(Path("later"), states(3, start=20))
    assert lwsw("train", later, *QUIET, "--resume", trained).status == 0
    assert lwsw("train", bag, later, "-o", "both.lwsw", "--no-report").status == 0
    assert trained.read_bytes() == Path("both.lwsw").read_bytes()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"effort": lambda t: -effort(t)}, "opposite sign"), ({"name": ["a", "b"]}, "but not")],
)
def test_a_model_is_not_continued_on_another_robot_or_sign(lwsw, trained, changes, cause):
    before = trained.read_bytes()
    other = write_bag(Path("other"), states(3, **changes))
    status, _, err = lwsw("train", other, *QUIET, "--resume", trained)
    assert status == 1
    assert cause in err
    assert trained.read_bytes() == before


@pytest.mark.parametrize("first", [STATES, STATES[:600]], ids=["long", "short"])
@pytest.mark.parametrize("factor", [-1, 0.1, 10])
def test_recordings_of_unlike_torques_are_not_mixed(lwsw, first, factor):
    other = write_bag(Path("other"), states(effort=lambda t: factor * effort(t)))
    status, _, err = lwsw("train", write_bag(Path("first"), first), other, *QUIET)
    assert status == 1
    assert "other.db3 disagrees with the recordings before it" in err
    assert not Path("arm.lwsw").exists()


def test_a_joint_whose_sensor_has_died_does_not_erase_what_is_known(lwsw, bag, trained):
    dead = write_bag(Path("dead"), states(effort=lambda t: effort(t) * [1, 0]))
    for words in (["--resume", trained], [bag, "--joints", *plant.JOINTS]):
        assert "the effort of elbow never changes" in lwsw("train", dead, *words, *QUIET).err


def test_only_a_file_of_the_same_kind_is_replaced(lwsw, bag, trained):
    Path("a.log").write_text(table_text())
    assert "a.log, which is no model" in lwsw("train", "-o", "a.log", bag).err
    Path("copy").write_bytes(trained.read_bytes())
    assert "copy, which is no report" in lwsw("eval", trained, bag, "--report", "copy").err
    for _ in range(2):
        assert lwsw("train", bag, "-o", "copy", "--report", "page", "--end", 2).status == 0


def test_a_table_that_looks_like_degrees_needs_its_unit(lwsw):
    rows = table_rows() * [1, *[180 / np.pi] * 4, 1, 1]
    Path("log.csv").write_text(table_text(rows=rows.tolist()))
    assert "pass --degrees or --radians" in lwsw("train", "log.csv", *QUIET).err
    assert lwsw("train", "log.csv", *QUIET, "--degrees").status == 0
    assert lwsw("train", "log.csv", *QUIET, "--radians").status == 0


def test_a_flag_for_tables_is_not_ignored_on_a_bag(lwsw, bag):
    assert "--degrees is for tables" in lwsw("train", bag, *QUIET, "--degrees").err


def test_a_model_of_another_topic_is_not_continued_on_the_measured_effort(lwsw):
    both = write_bag(Path("both"), states() + states(topic="/desired"))
    assert lwsw("train", both, *QUIET, "--torque-topic", "/desired").status == 0
    status, _, err = lwsw("train", both, *QUIET, "--resume", "arm.lwsw")
    assert status == 1
    assert "the model learnt /desired" in err


def test_the_joints_that_have_torque_are_learnt_and_the_others_named(lwsw):
    mixed = states(
        name=[*plant.JOINTS, "finger", "wheel"],
        position=lambda t: [*plant.motion(t)[0], 0.0, t],
        velocity=lambda t: [*plant.motion(t)[1], 0.0, 1.0],
        effort=lambda t: [effort(t)[0], effort(t)[1] * (t > 1), 0.0, np.nan],
    )
    status, _, err = lwsw("train", write_bag(Path("mixed"), mixed), *QUIET)
    assert status == 0
    assert load("arm.lwsw").joints == plant.JOINTS
    assert re.search("left out.*zero.*: finger", err)
    assert re.search("left out.*absent.*: wheel", err)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"effort": [0, 0]}, "effort is zero in every message"),
        ({"effort": [5, 5]}, "effort is the same in every message"),
        ({"effort": []}, "effort is absent"),
        ({"position": [1, 1], "velocity": [0, 0]}, "the arm never moves"),
        ({"velocity": lambda t: np.degrees(plant.motion(t)[1])}, "check its unit"),
        ({"velocity": lambda t: plant.motion(t)[0]}, "the velocity of"),
    ],
)
def test_a_useless_recording_is_refused_with_its_cause(lwsw, changes, cause):
    useless = write_bag(Path("useless"), states(**changes))
    status, _, err = lwsw("train", useless, *QUIET)
    assert status == 1
    assert re.match(f"error: useless.*{cause}", err)
    assert not Path("arm.lwsw").exists()
    assert cause in lwsw("inspect", useless).out


def test_a_model_of_noise_is_not_saved_silently(lwsw):
    random = np.random.default_rng(0)
    noise = write_bag(Path("noise"), states(10, effort=lambda t: random.normal(size=2)))
    assert "warning: poor predictions" in lwsw("train", noise, *QUIET).err


def test_eval_as_json_and_the_model_is_only_read(lwsw, trained):
    before = trained.read_bytes()
    heavier = write_bag(Path("heavier"), states(12, effort=lambda t: 1.3 * effort(t)))
    frozen = json.loads(lwsw("eval", trained, heavier, "--json").out)
    streaming = json.loads(lwsw("eval", trained, heavier, "--json", "--streaming").out)
    assert list(frozen["joints"]) == plant.JOINTS
    assert frozen["joints"]["elbow"]["rmse"] == pytest.approx(
        0.3 * np.sqrt(np.mean(plant.samples(12)[4][:, 1] ** 2)), rel=0.1
    )
    doubled = write_bag(Path("doubled"), states(effort=lambda t: 2 * effort(t)))
    assert "poor" in json.loads(lwsw("eval", trained, doubled, "--json").out)["warnings"][-1]
    assert streaming["nmse"] < frozen["nmse"]
    assert trained.read_bytes() == before


def test_names_stay_text_in_the_report_and_the_terminal(lwsw):
    names = ['"><script>alert(1)</script>', "$\\frac{\x1b[2J"]
    odd = write_bag(Path("odd"), states(name=names))
    out = lwsw("train", odd, *QUIET).out + lwsw("eval", "arm.lwsw", odd, "--report", "r.html").out
    assert "\x1b" not in out
    page = Path("r.html").read_text()
    assert "&lt;script&gt;" in page
    assert "<script" not in page


def test_inspect_shows_rates_gaps_and_motion(lwsw):
    out = lwsw("inspect", write_bag(Path("gap"), STATES[:300] + STATES[399:600])).out
    assert re.search(r"/joint_states +sensor_msgs/msg/JointState +501", out)
    assert re.search(r"501 states at 100(\.\d)? Hz\n +gaps +1, the longest 1 s", out)
    assert "Can be learnt: shoulder, elbow" in out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["train", "absent.csv", "-o", "m"], "absent.csv: No such file"),
        (["train", "log.csv", "-o", "log.csv"], "refusing to write over log.csv"),
        (["train", "log.csv", "-o", "m", "--report", "m"], "refusing to write over m"),
        (["train", "log.csv", "-o", "absent/m"], "absent: no such folder"),
        (["train", "log.csv", "-o", "m", "--start", "9"], "nothing lies in that time range"),
        (["train", "log.csv", "-o", "m", "--smoothing", "x"], "smoothing is 'x'"),
        (["train", "log.csv", "-o", "m", "--joints", "a"], "but not 'a'"),
        (["train", "log.csv", "-o", "m", "--effort-limit", "1,2"], "need --joints"),
        (["eval", "log.csv", "log.csv"], "log.csv: not an lwsw model file"),
        (["inspect", "cut.lwsw"], "cut.lwsw: the model file is truncated"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(lwsw, words, cause):
    Path("log.csv").write_text(table_text())
    Path("cut.lwsw").write_bytes(InverseDynamics(plant.JOINTS).__getstate__()[:-9])
    status, _, err = lwsw(*words)
    assert status == 1
    assert cause in err
    assert sorted(path.name for path in Path().iterdir()) == ["cut.lwsw", "log.csv"]
    assert Path("log.csv").read_text() == table_text()


def test_an_interrupt_leaves_the_existing_model(lwsw, bag, trained, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = trained.read_bytes()
    monkeypatch.setattr(InverseDynamics, "update", interrupt)
    assert lwsw("train", bag, *QUIET, "--end", 3).status == 130
    assert trained.read_bytes() == before


def test_a_write_that_fails_half_way_leaves_the_existing_model(lwsw, bag, trained):
    before, limits = trained.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        status, _, err = lwsw("train", bag, *QUIET, "--end", 3)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert status == 1
    assert "arm.lwsw: File too large" in err
    assert trained.read_bytes() == before
    assert list(Path().iterdir()) == [trained]


@pytest.mark.parametrize("command", [[], ["train"], ["eval"], ["inspect"]])
def test_help_loads_no_heavy_library(command):
    words = [sys.executable, "-X", "importtime", "-m", "lwsw_ros.cli", *command, "--help"]
    result = subprocess.run(words, capture_output=True, text=True, check=True)
    assert result.stdout.startswith("usage: lwsw")
    assert not re.search("numpy|rosbags|matplotlib|yaml", result.stderr)
