import re
from datetime import datetime, timedelta

import numpy as np
import plant
import pytest
from recorded import assert_is_plant, read, table_rows, table_text
from scipy.io import savemat

ROWS = table_rows()
TEXT = table_text()
HEADER, _, BODY = TEXT.partition("\n")
NUMBERED = ["joint_1", "joint_2"]


SAVED_AS = {
    "semicolons": TEXT.replace(",", ";"),
    "decimal commas": TEXT.replace(",", ";").replace(".", ","),
    "quoted decimal commas": re.sub(r"[^,\n]+", lambda m: f'"{m[0].replace(".", ",")}"', TEXT),
    "tabs": TEXT.replace(",", "\t"),
    "spaces": TEXT.replace(",", "   "),
    "comma and space": TEXT.replace(",", ", "),
    "byte-order mark": "\ufeff" + TEXT,
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "title": "Run 3, left arm,,,,,\nrate,100,,,,,\n\n" + TEXT,
    "empty rows": TEXT.replace("\n", "\n\n,,,,,,\n"),
    "upper case": TEXT.upper(),
    "trailing separator": TEXT.replace("\n", ",\n"),
    "commented header": "# " + TEXT.replace(",", " "),
    "row of units": f"{HEADER}\ns,rad,rad,rad/s,rad/s,Nm,Nm\n{BODY}",
    "row of descriptions": f"{HEADER}\nwhen,upper,lower,upper,lower,upper,lower\n{BODY}",
    "header again": TEXT.replace("\n2.0,", f"\n{HEADER}\n2.0,"),
    "no last newline": TEXT.rstrip(),
    "other order": table_text("tau2,tau1,qd2,qd1,q2,q1,t", ROWS[:, ::-1].tolist()),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_table_as_people_save_it_gives_the_clean_samples(read_text, clean, form):
    recording, samples = read_text(SAVED_AS[form])
    assert recording.joints == NUMBERED
    assert not recording.damage
    assert np.array_equal(samples, clean)


@pytest.mark.parametrize(
    ("header", "joints"),
    [
        ("time,q_0,q_1,dq_0,dq_1,tau_0,tau_1", NUMBERED),
        ("Time (s),Pos1 [rad],Pos2 [rad],Vel1,Vel2,Torque1 (Nm),Torque2 (Nm)", NUMBERED),
        ("t,j1_pos,j2_pos,j1_vel,j2_vel,j1_eff,j2_eff", NUMBERED),
        ("t,q1,q2,q_dot1,q_dot2,tau_J1,tau_J2", NUMBERED),
        ("timestamp,actual_q_0,actual_q_1,actual_qd_0,actual_qd_1,current_0,current_1", NUMBERED),
        ("t,a_1_position,B_position,a_1_velocity,B_velocity,a_1_effort,B_effort", ["a_1", "B"]),
        ("t,q_elbow,q_quill,qd_elbow,qd_quill,tau_elbow,tau_quill", ["elbow", "quill"]),
    ],
)
def test_plain_names_are_understood(read_text, clean, header, joints):
    recording, samples = read_text(table_text(header))
    assert recording.joints == joints
    assert np.array_equal(samples, clean)


def test_ros2_topic_echo_needs_no_header_and_may_change_its_order(read_text):
    rows = []
    for number, (t, *values) in enumerate(ROWS.tolist()):
        cells = np.array([plant.JOINTS, *np.reshape(values, (3, 2)).tolist()], object)
        cells = cells[:, ::-1] if number % 3 == 2 else cells
        rows.append([*divmod(round((1000 + t) * 1e9), 10**9), "", *cells.ravel()])
    recording, samples = read_text("WARNING: topic is not published yet\n" + table_text("", rows))
    assert recording.joints == plant.JOINTS
    assert_is_plant(samples, 1000)


def test_rostopic_echo_is_in_nanoseconds_and_zero_stamps_are_passed_over(read_text):
    fields = [f"field.{f}{j}" for f in ("name", "position", "velocity", "effort") for j in (0, 1)]
    rows = [[round(t * 1e9), 0, *plant.JOINTS, *rest] for t, *rest in ROWS.tolist()]
    recording, samples = read_text(
        table_text(",".join(["%time,field.header.stamp", *fields]), rows)
    )
    assert recording.joints == plant.JOINTS
    assert_is_plant(samples)


@pytest.mark.parametrize(
    ("column", "joints"),
    [("Red/{j}/{f}", ["Red/0", "Red/1"]), ("{f}[{j}]", NUMBERED), ("{f}.{j}", NUMBERED)],
)
def test_plotjuggler_rows_of_other_topics_are_passed_over(read_text, clean, column, joints):
    names = [column.format(f=f, j=j) for f in ("position", "velocity", "effort") for j in (0, 1)]
    header = ["__time", "/joint_states/header/stamp", *(f"/joint_states/{n}" for n in names)]
    header += ["/arm/goal/position[0]", "/tool/pose/position/x"]
    rows = []
    for t, *values in ROWS.tolist():
        rows += [[t + 50, t, *values, "", ""], [t + 50.001, *[""] * 7, 1.0, 2.0]]
    recording, samples = read_text(table_text(",".join(header), rows))
    assert recording.joints == joints
    assert np.array_equal(samples, clean)


def test_bagpy_has_the_names_in_one_cell(read_text, clean):
    header = "Time,header.stamp.secs,header.stamp.nsecs,name," + HEADER[2:]
    names = f'"{plant.JOINTS}"'
    rows = [[t + 9, *divmod(round(t * 1e9), 10**9), names, *rest] for t, *rest in ROWS.tolist()]
    recording, samples = read_text(table_text(header, rows))
    assert recording.joints == plant.JOINTS
    assert np.allclose(samples, clean)


@pytest.mark.parametrize("joint", ["joint", "name", "Joint ID"])
def test_a_row_for_each_joint(read_text, joint):
    rows = [[row[0], n, *row[1 + j :: 2]] for row in ROWS.tolist() for j, n in enumerate("ab")]
    header = f"time,{joint},position,velocity,effort"
    recording, samples = read_text(table_text(header, rows))
    assert recording.joints == ["a", "b"]
    assert_is_plant(samples)
    with pytest.raises(ValueError, match="sort them by time"):
        read_text(table_text(header, rows[::2] + rows[1::2]))
    with pytest.raises(ValueError, match="needs a time column"):
        read_text(table_text(header, rows), rate=100)


def test_measured_torque_is_preferred_and_a_tie_is_put_to_the_user(read_text, clean):
    rows = np.hstack([ROWS, 2 * ROWS[:, 5:]]).tolist()
    commanded = table_text(HEADER + ",tau_cmd1,tau_cmd2", rows)
    assert np.array_equal(read_text(commanded)[1], clean)
    assert np.allclose(read_text(commanded, columns="effort=tau_cmd*")[1][:, 7:], 2 * clean[:, 7:])
    tied = table_text(HEADER + ",effort1,effort2", rows)
    with pytest.raises(
        ValueError, match=r"--columns 'effort=tau\*' or --columns 'effort=effort\*'"
    ):
        read_text(tied)
    assert np.array_equal(read_text(commanded, columns="effort=tau*")[1], clean)


def test_a_table_without_header_takes_a_column_map_and_names(read_text, clean):
    with pytest.raises(ValueError, match="no header names its 7 columns"):
        read_text(BODY)
    columns = "time=1,q=2-3,velocity=4,5,effort=6-7"
    recording, samples = read_text(BODY, columns=columns, settings={"joints": plant.JOINTS})
    assert recording.joints == plant.JOINTS
    assert np.array_equal(samples, clean)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ("q=2-3,tau=6-8", "the columns are 1 to 7"),
        ("q=0-1,tau=6-7", "the columns are 1 to 7"),
        ("q=2-3,tau=6", "gives 1 for effort"),
        ("q=2-3,tau=3-4", "column 3 twice"),
        ("place=2-3", "it takes time"),
        ("tau=force*", "no column is named"),
    ],
)
def test_a_wrong_column_map_is_refused(read_text, columns, cause):
    with pytest.raises(ValueError, match=cause):
        read_text(TEXT, columns=columns)


def test_time_in_other_forms(read_text):
    def with_time(name, times):
        rows = [[t, *row[1:]] for t, row in zip(times, ROWS.tolist(), strict=True)]
        return table_text(name + HEADER[1:], rows)

    millis = 1000 * ROWS[:, 0]
    with pytest.raises(ValueError, match="--time-unit"):
        read_text(with_time("t", millis))
    assert_is_plant(read_text(with_time("t", millis), time_unit="ms")[1])
    assert_is_plant(read_text(with_time("time_ms", millis))[1])
    assert_is_plant(read_text(with_time("time", 1.7e12 + millis))[1], 1.7e9)
    dates = [datetime(1970, 1, 2) + timedelta(milliseconds=ms) for ms in millis]
    assert_is_plant(read_text(with_time("time", dates))[1], 86400)
    with pytest.raises(ValueError, match="--rate"):
        read_text(with_time("row", millis))
    assert_is_plant(read_text(with_time("row", millis), rate=100)[1])


def test_degrees_are_converted(read_text, clean):
    rows = (ROWS * [1, *[180 / np.pi] * 4, 1, 1]).tolist()
    assert np.allclose(read_text(table_text(HEADER, rows), degrees=True)[1], clean)
    header = "t,q1_deg,q2 [deg],qd1 (deg/s),qd2_deg_s,tau1,tau2"
    assert np.allclose(read_text(table_text(header, rows))[1], clean)


def test_a_few_broken_rows_are_reported_and_many_refused(read_text, clean):
    recording, samples = read_text(TEXT + "4.0,0.3,0.")
    assert np.array_equal(samples, clean)
    assert "line 402 has 3 cells, not 7" in recording.damage[0]
    rows = [[*row[:6], '"1,234"' if number > 300 else row[6]] for number, row in enumerate(ROWS)]
    with pytest.raises(ValueError, match="99 of 400 rows cannot be read; line 303 has '1,234'"):
        read_text(table_text(HEADER, rows))


def test_a_time_range(read_text):
    t = read_text(TEXT, start=1, end=3)[1][:, 0]
    assert 1 <= t[0] < 1.2
    assert 2.8 < t[-1] <= 3


@pytest.mark.parametrize(
    "text", ["", "\0\1\2", "just words\n", HEADER, HEADER + '"' + "x" * 200_000], ids=len
)
def test_what_is_no_table_is_refused(read_text, text):
    with pytest.raises(ValueError, match=r"log\.csv: "):
        read_text(text)


def test_arrays_in_either_orientation_and_in_structures(tmp_path, clean):
    arrays = {"t": ROWS[:, 0], "q": ROWS[:, 1:3], "dq": ROWS[:, 3:5].T, "tau": ROWS[:, 5:]}
    np.savez(tmp_path / "a.npz", joint_names=plant.JOINTS, **arrays)
    savemat(tmp_path / "a.mat", {"log": arrays, "joints": np.array(plant.JOINTS, object)})
    for name in ("a.npz", "a.mat"):
        recording, samples = read(tmp_path / name)
        assert recording.joints == plant.JOINTS
        assert np.array_equal(samples, clean)
    savemat(tmp_path / "b.mat", {"data": ROWS})
    assert np.array_equal(read(tmp_path / "b.mat", columns="t=1,q=2-3,qd=4-5,tau=6-7")[1], clean)


def test_samples_with_acceleration_are_taken_as_they_are(tmp_path):
    samples = plant.samples(2)
    np.savez(tmp_path / "a.npz", **dict(zip(["t", "q", "qd", "qdd", "tau"], samples, strict=True)))
    assert np.array_equal(read(tmp_path / "a.npz")[1], np.column_stack(samples))
    flipped = read(tmp_path / "a.npz", settings={"torque_scale": [-1.0]})[1]
    assert_is_plant(flipped * [*[1] * 7, -1, -1])


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_nothing_is_unpickled(tmp_path):
    np.savez(tmp_path / "a.npz", q=np.array([Trap(tmp_path / "sprung")]))
    with pytest.raises(ValueError, match="pickled objects are never loaded: q"):
        read(tmp_path / "a.npz")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("name", ["a.npz", "a.mat"])
def test_a_damaged_array_file_is_refused(tmp_path, name):
    path = tmp_path / name
    np.savez(path, q=ROWS) if name == "a.npz" else savemat(path, {"q": ROWS})
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(ValueError, match="cannot be read as a"):
        read(path)


def test_a_mat_file_that_crashes_its_reader_is_refused(tmp_path):
    savemat(tmp_path / "a.mat", {"t": ROWS[:, 0]})
    content = bytearray((tmp_path / "a.mat").read_bytes())
    content[176] = 0  # The type of the numbers.
    (tmp_path / "a.mat").write_bytes(content)
    with pytest.raises(ValueError, match="cannot be read as a"):
        read(tmp_path / "a.mat")
