"""Tables that could be read in a wrong way which still scores well."""

import numpy as np
import plant
import pytest
from recorded import assert_is_plant, read, table_rows, table_text
from scipy.io import savemat

from lwsw_ros.recordings.opening import open_recording
from lwsw_ros.recordings.selection import Selection

ROWS = table_rows()
SWAPPED = ROWS[:, [0, 1, 2, 3, 4, 6, 5]].tolist()
ARRAYS = {"t": ROWS[:, 0], "q": ROWS[:, 1:3], "dq": ROWS[:, 3:5]}
SIGNALS = dict(zip(["t", "q", "qd", "qdd", "tau"], plant.samples(4), strict=True))


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("t,a_pos,b_pos,a_vel,b_vel,b_tau_cmd,a_tau_cmd", "effort=*_tau_cmd"),
        ("t,a_pos,b_pos,a_vel,b_vel,b_tau_cmd,a_tau_cmd", "effort=6-7"),
        ("t,a_pos,b_pos,a_vel,b_vel,u_b,u_a", "effort=u_*"),
        ("t,q2,q10,qd2,qd10,u10,u2", "effort=u*"),
        ("t,x_a,x_b,qd_a,qd_b,tau_b,tau_a", "position=x_*"),
        ("t,q1,q2,qd1,qd2,tau1,tau2", "effort=tau2,tau1"),
        ("t,q2,q1,qd2,qd1,tau1,tau2", "position=q2,q1,effort=tau*"),
    ],
)
def test_chosen_columns_are_paired_by_joint_unless_listed(read_text, clean, header, columns):
    assert np.array_equal(read_text(table_text(header, SWAPPED), columns=columns)[1], clean)


@pytest.mark.parametrize(
    ("header", "joints"),
    [
        ("t,q2,q3,qd2,qd3,tau2,tau3", ["joint_2", "joint_3"]),
        (
            "t,joint_0_pos,joint_1_pos,joint_0_vel,joint_1_vel,joint_0_eff,joint_1_eff",
            ["joint_0", "joint_1"],
        ),
    ],
)
def test_joints_keep_their_numbers(read_text, header, joints):
    assert read_text(table_text(header))[0].joints == joints


def test_given_joints_name_the_columns_in_order_or_are_ambiguous(read_text, clean, tmp_path):
    backwards = ["joint_2", "joint_1"]
    columns = "t=1,q=2-3,qd=4-5,tau=6-7"
    samples = read_text(table_text(""), columns=columns, settings={"joints": backwards})[1]
    assert np.array_equal(samples, clean)
    with (
        open_recording(tmp_path / "log.csv", Selection(columns=columns)) as recording,
        pytest.raises(ValueError, match="say with --joints"),
    ):
        list(recording.samples(backwards))
    with pytest.raises(ValueError, match="another order"):
        read_text(table_text(), settings={"joints": backwards})


@pytest.mark.parametrize(
    ("position", "velocity", "factor"),
    [
        ("rad", "rad s^-1", 1),
        ("m", "m/sec", 1),
        ("°", "dps", 180 / np.pi),
        ("degrees", "degrees per second", 180 / np.pi),
        ("rev", "rev/s", 0.5 / np.pi),
        ("mm", "mm/s", 1000),
    ],
)
def test_stated_units_are_converted(read_text, clean, position, velocity, factor):
    rows = (ROWS * [1, *[factor] * 4, 1, 1]).tolist()
    header = f"t,q1 [{position}],q2 [{position}],qd1 [{velocity}],qd2 [{velocity}],tau1,tau2"
    assert np.allclose(read_text(table_text(header, rows))[1], clean)


def test_a_unit_is_never_passed_over(read_text, clean):
    rows = (ROWS * [1, *[180 / np.pi] * 4, 1, 1]).tolist()
    unknown = table_text("t,q1 [Grad],q2 [Grad],qd1,qd2,tau1,tau2", rows)
    with pytest.raises(ValueError, match="'grad', which is no known unit"):
        read_text(unknown)
    assert np.allclose(read_text(unknown, degrees=True)[1], clean)
    rows = (ROWS * [1 / 60, *[180 / np.pi] * 2, 1, 1, 1, 1]).tolist()
    for header in (
        "t,q1,q2,qd1,qd2,tau1,tau2\nmin,deg,deg,,,,",
        "t [min],q_deg_1,q_deg_2,qd1,qd2,tau1,tau2",
    ):
        assert_is_plant(read_text(table_text(header, rows))[1])
    with pytest.raises(ValueError, match="no known unit; pass --time-unit"):
        read_text(table_text("t [ticks],q1,q2,qd1,qd2,tau1,tau2"))


@pytest.mark.parametrize(
    "header",
    [
        "t,q1,q2,qd1,qd2,current1,current2,tau1 (desired),tau2 (desired),x,y",
        "t,q1,q2,qd1,qd2,tau1,tau2,tau1_sp,tau2_sp,q1_sp,q2_sp",
        "t,q1,q2,qd1,qd2,tau1,tau2,tau1_raw,tau2_raw,q1_raw,q2_raw",
    ],
)
def test_other_signals_of_the_same_joints_are_passed_over(read_text, clean, header):
    rows = np.hstack([ROWS, ROWS[:, 1:5]]).tolist()
    assert np.array_equal(read_text(table_text(header, rows))[1], clean)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table_text("t,q1,q2,current1,current2,force1,force2"), "could be the effort"),
        (table_text() + table_text("t,q2,q1,qd2,qd1,tau2,tau1"), "line 402 is a header unlike"),
        (table_text("t,q1,q2,qd1,qd2,tau1,tau2,note"), "8 names for 7 columns"),
    ],
    ids=["force", "second header", "long header"],
)
def test_what_is_ambiguous_is_refused(read_text, text, cause):
    with pytest.raises(ValueError, match=cause):
        read_text(text)


def test_a_structure_says_whether_its_fields_are_measured(tmp_path, clean):
    measured = ARRAYS | {"tau": ROWS[:, 5:]}
    savemat(tmp_path / "a.mat", {"des": {"q": ROWS[:, 5:], "tau": ROWS[:, 1:3]}, "meas": measured})
    assert np.array_equal(read(tmp_path / "a.mat")[1], clean)
    savemat(tmp_path / "b.mat", ARRAYS | {"commanded": {"tau": ROWS[:, 5:]}})
    with pytest.raises(ValueError, match="no measured torque"):
        read(tmp_path / "b.mat")


def test_the_names_beside_arrays_are_used_or_refused(tmp_path, clean):
    arrays = ARRAYS | {"tau": ROWS[:, 5:], "wrench": np.zeros((4000, 6))}
    np.savez(tmp_path / "a.npz", joint_names=[b"a", b"b"], **arrays)
    recording, samples = read(tmp_path / "a.npz")
    assert recording.joints == ["a", "b"]
    assert np.array_equal(samples, clean)
    np.savez(tmp_path / "b.npz", joint_names=["a", "b", "c"], **arrays)
    with pytest.raises(ValueError, match="lists 3 joints"):
        read(tmp_path / "b.npz")


@pytest.mark.parametrize(("name", "factor"), [("qdd", 0), ("qdd", [1, -1]), ("qdd", 57), ("qd", 0)])
def test_wrong_derivatives_are_replaced_by_estimates(tmp_path, name, factor):
    np.savez(tmp_path / "a.npz", **SIGNALS | {name: SIGNALS[name] * factor})
    recording, samples = read(tmp_path / "a.npz")
    assert_is_plant(samples)
    assert f"{name}[2]; accelerations are estimated" in recording.damage[0]


def test_shuffled_samples_are_taken_as_they_are_but_for_those_without_torque(tmp_path):
    order = np.random.default_rng(0).permutation(len(SIGNALS["t"]))
    shuffled = SIGNALS | {name: SIGNALS[name][order] for name in ("q", "qd", "qdd", "tau")}
    shuffled["tau"][500:] = 0
    np.savez(tmp_path / "a.npz", **shuffled)
    assert np.array_equal(read(tmp_path / "a.npz")[1], np.column_stack([*shuffled.values()])[:500])


def test_noise_in_the_velocity_does_not_hide_a_wrong_acceleration(tmp_path):
    noisy = SIGNALS["qd"] + np.random.default_rng(0).normal(0, 0.2, SIGNALS["qd"].shape)
    for factor, damage in [(1, 0), (57, 1)]:
        np.savez(tmp_path / "a.npz", **SIGNALS | {"qd": noisy, "qdd": factor * SIGNALS["qdd"]})
        assert len(read(tmp_path / "a.npz")[0].damage) == damage


@pytest.mark.parametrize("other", ["real_time", "cmd_stamp"])
def test_the_plain_clock_is_preferred(read_text, clean, other):
    rows = np.column_stack([2 * ROWS[:, 0], ROWS]).tolist()
    text = table_text(f"{other},sim_time,q1,q2,qd1,qd2,tau1,tau2", rows)
    assert np.array_equal(read_text(text)[1], clean)


def test_a_joint_may_be_called_sp(read_text):
    text = table_text("t,sp_pos,el_pos,sp_vel,el_vel,sp_tau,el_tau")
    assert read_text(text)[0].joints == ["sp", "el"]


def test_an_id_column_names_joints_only_if_it_varies(read_text):
    header = "t,joint_id,fault,q,qd,tau"
    rows = [[row[0], j, 0, *row[1 + j :: 2]] for row in ROWS.tolist() for j in (0, 1)]
    assert read_text(table_text(header, rows))[0].joints == ["0", "1"]
    assert read_text(table_text(header, rows[::2]))[0].joints == ["joint_1"]
