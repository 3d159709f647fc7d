import messy
import numpy as np
import plant
import pytest
from plant import JOINTS, STATE_LAYOUT, TYPES, serialise_state, state

from lwsw_ros.models.stream import Stream
from lwsw_ros.recordings.layout import torque_layout

ARRAY = "std_msgs/msg/Float64MultiArray"
ARRAY_LAYOUT = torque_layout(plant.DEFINITIONS, ARRAY, "")
EFFORT_LAYOUT = torque_layout(plant.DEFINITIONS, plant.JOINT_STATE, "")


def command(values):
    layout = TYPES.types["std_msgs/msg/MultiArrayLayout"]([], 0)
    return bytes(TYPES.serialize_cdr(TYPES.types[ARRAY](layout, np.array(values, float)), ARRAY))


def run(states, torques=None, layout=EFFORT_LAYOUT, seconds=6, rate=200, **parameters):
    stream = Stream(separate_torque=torques is not None, **parameters)
    for t in np.arange(seconds * rate) / rate:
        messages = [(0, serialise_state(**fields)) for fields in states(t)]
        messages += [(1, payload) for payload in (torques(t) if torques else [])]
        for channel, payload in messages:
            stream.push_messages([STATE_LAYOUT, layout], [channel], [payload], [5e8 + t])
    return stream


def assert_obeys_the_plant(stream, at_least, tolerance=0.05, offset=0.0):
    _, q, qd, qdd, tau = stream.take()
    order = [stream.joints.index(joint) for joint in JOINTS]
    assert len(stream.joints) == 2
    assert len(q) >= at_least
    expected = plant.torque(q[:, order] - offset, qd[:, order], qdd[:, order])
    assert np.abs(expected - tau[:, order]).max() < tolerance


def without_effort(t):
    return [state(t, effort=[])]


@pytest.mark.parametrize("case", messy.CASES)
def test_reported_streams_give_right_samples(case):
    share = 0.15 if "40 Hz" in case else 0.6
    assert_obeys_the_plant(run(messy.CASES[case]), at_least=share * 1200)


def test_everything_at_once():
    assert_obeys_the_plant(run(messy.everything, seconds=25), at_least=4000)


@pytest.mark.parametrize("rate", [10, 30, 125, 1000])
@pytest.mark.parametrize("velocity", [True, False])
def test_any_rate_with_irregular_stamps(rate, velocity):
    t = (np.arange(8 * rate) + np.random.default_rng(rate).uniform(0, 0.3, 8 * rate)) / rate
    q, qd, qdd = plant.motion(t)
    stream = Stream()
    stream.push_rows(JOINTS, t, q, qd if velocity else None, plant.torque(q, qd, qdd))
    assert stream.counts.drops == {}
    assert_obeys_the_plant(stream, 0.85 * len(t), tolerance={10: 0.5, 30: 0.2}.get(rate, 0.05))


def test_wrapping_angles_are_differentiated_across_the_wrap_and_stay_in_range():
    def states(t):
        return [messy.wrapped(state(t, velocity=[]))]

    assert np.abs(run(states).take().q).max() < np.pi + 0.01
    assert_obeys_the_plant(run(states), at_least=1150, offset=3.0)


@pytest.mark.parametrize("key", ["velocity", "effort"])
@pytest.mark.parametrize("step", [0, 1, 5, *range(400, 406)])
def test_a_wild_value_is_caught_at_the_start_and_just_after_a_break(key, step):
    def states(t):
        wild = {key: [1e4, 1e4]} if round(t * 200) == step else {}
        return [state(t, stamp=1000 + t - (t >= 2), **wild)]

    assert_obeys_the_plant(run(states, seconds=3), at_least=500)


def test_a_looping_bag_is_never_differentiated_across_the_seam():
    assert_obeys_the_plant(run(lambda t: [state(t % 2)]), at_least=1000)


def test_a_stream_past_the_rate_limit_is_thinned_and_counted():
    t = np.arange(40_000) / 20_000
    q, qd, qdd = plant.motion(t)
    stream = Stream()
    stream.push_rows(JOINTS, t, q, qd, plant.torque(q, qd, qdd))
    assert stream.counts.drops["too_fast"] > 34_000
    assert_obeys_the_plant(stream, at_least=4000)


def test_a_slower_later_delayed_and_scaled_torque_topic_is_paired_by_stamp():
    def torques(t):
        fields = state(t - 0.03, stamp=1000 + t)
        fields["effort"] = fields["effort"] * [-0.5, 0.25]
        due = t > 1.3 and round(t * 200) % 3 == 0
        return [serialise_state(**messy.reordered(t, fields))] * int(due)

    stream = run(without_effort, torques, joints=JOINTS, torque_delay=0.03, torque_scale=[-2, 4])
    assert_obeys_the_plant(stream, at_least=850)


def test_joints_come_from_a_stream_whose_torque_starts_late():
    stream = run(without_effort, lambda t: [serialise_state(**state(t))] * int(t > 1.3))
    assert_obeys_the_plant(stream, at_least=850)


def test_a_second_publisher_is_ignored_when_torque_is_separate():
    def states(t):
        return [messy.impostor(state(t)) | {"position": [1, 1]}, state(t, effort=[])]

    assert_obeys_the_plant(run(states, lambda t: [serialise_state(**state(t))]), at_least=1100)


def test_commands_without_stamps_hold_until_the_next_and_not_after_the_last():
    def torques(t):
        return [command([100 + t // 0.5, 7])] * int(round(t * 200) % 100 == 0 and t < 4)

    stream = run(without_effort, torques, ARRAY_LAYOUT, torque_joints=JOINTS[::-1])
    t, *_, tau = stream.take()
    t, tau = t - 1000, tau[:, [stream.joints.index(joint) for joint in JOINTS]]
    settled = np.abs(t % 0.5 - 0.25) < 0.18
    assert 2.5 < t.max() < 3.5
    np.testing.assert_allclose(tau[settled], np.c_[0 * t + 7, 100 + t // 0.5][settled])


def test_a_moving_joint_without_torque_is_left_out():
    def states(t):
        fields = state(t)
        wheel = {"name": "wheel", "position": t, "velocity": 1, "effort": 0}
        return [fields | {key: [*fields[key], value] for key, value in wheel.items()}]

    assert_obeys_the_plant(run(states), at_least=1150)


def test_a_slow_gripper_without_torque_does_not_slow_the_arm():
    gripper = {"name": ["finger"], "position": [0.04], "velocity": [0], "effort": [0]}
    stream = run(lambda t: [state(t)] + [state(t, **gripper)] * (round(t * 200) % 14 == 0))
    assert_obeys_the_plant(stream, at_least=1150)


def test_a_joint_that_is_already_spinning_fast():
    t = np.arange(1, 300) / 100
    stream = Stream()
    stream.push_rows(["wheel"], t, 60 * t, 60 + 0 * t, 1 + 0 * t)
    assert stream.counts.drops == {}
    np.testing.assert_allclose(stream.take().qd[:250], np.full((250, 1), 60))


@pytest.mark.parametrize("joints", [[], JOINTS])
@pytest.mark.parametrize(
    ("states", "torques", "words"),
    [
        (lambda t: [], None, "no joint states have arrived"),
        (lambda t: [state(t, effort=[0, 0])], None, "effort is zero in every message"),
        (without_effort, None, "effort is absent"),
        (without_effort, lambda t: [], "no torque has arrived"),
        (lambda t: [state(0)], None, "stamps do not advance|too short"),
        (lambda t: [state(t, stamp=1 + 100 * t)], None, "more than 0.25 s apart"),
        (without_effort, lambda t: [serialise_state(**state(t, stamp=1 + t))], "999 s behind"),
        (lambda t: [state(t, velocity=np.degrees(state(t)["velocity"]))], None, "57.3 times"),
    ],
)
def test_a_useless_stream_gives_nothing_and_says_why(states, torques, words, joints):
    stream = run(states, torques, seconds=3, joints=joints)
    assert stream.counts.samples == 0
    assert any(option in stream.problem for option in words.split("|")), stream.problem


@pytest.mark.parametrize(
    ("states", "words"),
    [
        (lambda t: [state(0.6 * t, stamp=0)], "1.67 times the rate"),
        (lambda t: [state(t, velocity=state(t)["velocity"][::-1])], "unrelated to"),
    ],
)
def test_velocity_that_is_not_the_rate_of_position_soon_stops_learning(states, words):
    stream = run(states, seconds=10)
    assert stream.take().t.size < 3 * 200
    assert words in stream.problem


def test_velocity_that_dies_is_replaced_by_the_rate_of_position():
    stream = run(lambda t: [state(t) if t < 1 else state(t, velocity=[1e-9, 0])], seconds=2)
    stream.take()
    t = np.arange(400, 1200) / 200
    q, qd, qdd = plant.motion(t)
    stream.push_rows(JOINTS, 1000 + t, q, 0 * qd, plant.torque(q, qd, qdd))
    assert_obeys_the_plant(stream, at_least=790)


def test_uneven_arrivals_are_no_clock_to_differentiate_twice_by():
    stream = Stream()
    t = np.arange(1000) / 200
    payloads = [serialise_state(**state(now, stamp=0, velocity=[])) for now in t]
    late = np.random.default_rng(0).uniform(0, 0.004, len(t))
    stream.push_messages([STATE_LAYOUT], [0] * len(t), payloads, 9 + t + late)
    assert stream.counts.samples == 0
    assert "neither stamps nor velocities" in stream.problem
    assert_obeys_the_plant(run(lambda t: [state(t, stamp=0, velocity=[])]), at_least=1100)


def test_samples_follow_a_stream_that_speeds_up():
    t = np.r_[np.arange(20) / 10, 2 + np.arange(3000) / 500]
    q, qd, qdd = plant.motion(t)
    stream = Stream()
    stream.push_rows(JOINTS, t, q, qd, plant.torque(q, qd, qdd))
    assert stream.counts.samples > 2500


def test_wrong_joints_are_named():
    clean = messy.CASES["clean"]
    assert "'shoulder', 'elbow', but not 'hip'" in run(clean, joints=["hip"], seconds=1).problem
    assert "arrive for 'hip'" in run(clean, joints=["elbow", "hip"], seconds=1).problem


def test_the_order_of_commands_is_never_guessed():
    stream = run(without_effort, lambda t: [command([1, 2])], ARRAY_LAYOUT, seconds=2)
    assert stream.counts.samples == 0
    assert "torque_joints" in stream.problem


@pytest.mark.parametrize(
    ("parameters", "words"),
    [
        ({"joints": ["a", "a"]}, "named twice"),
        ({"joints": JOINTS, "torque_scale": [1, 2, 3]}, "has 3 values"),
        ({"torque_scale": [1, 2]}, "needs `joints`"),
        ({"torque_scale": 0}, "must not be 0"),
        ({"smoothing": -1}, "from 0 to 2"),
        ({"smooth": 1}, "the parameters are joints"),
    ],
)
def test_bad_parameters_are_named(parameters, words):
    with pytest.raises(ValueError, match=words):
        Stream(**parameters)
