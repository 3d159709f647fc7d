import pytest

from lwsw_ros.recordings.parameter_file import read_parameter_file
from lwsw_ros.recordings.settings import LEARNING, READING


@pytest.fixture
def read(tmp_path):
    def write_and_read(text):
        (tmp_path / "node.yaml").write_bytes(text.encode())
        return read_parameter_file(tmp_path / "node.yaml", [*READING, *LEARNING])

    return write_and_read


def test_values_take_their_declared_types_and_other_nodes_are_left_alone(read):
    values, others = read(
        "\ufeff/**:\r\n"
        "  ros__parameters: {smoothing: 1, torque_delay: 1e-3, torque_joints: ['']}\r\n"
        "arm_controller:\r\n"
        "  ros__parameters: {joints: [other]}\r\n"
        "left:\r\n"
        "  lwsw:\r\n"
        "    ros__parameters: {joints: [no, 1], torque_scale: -1, smoothing: 0.2, learning: true}"
    )
    assert values == {
        "joints": ["no", "1"],
        "smoothing": 0.2,
        "torque_delay": 0.001,
        "torque_scale": [-1.0],
        "torque_joints": [],
    }
    assert others == ["learning"]


def test_a_wildcard_counts_where_it_reaches_the_learner(read):
    entries = {"/cell/**": "smoothing: 1", "/cell/arm/lwsw": "joints: a", "/hand/**": "model: lwpr"}
    text = "\n".join(f"{name}: {{ros__parameters: {{{body}}}}}" for name, body in entries.items())
    assert read(text)[0].keys() == {"smoothing", "joints"}


def test_a_lone_node_may_have_any_name(read):
    assert read("learner: {ros__parameters: {model: lwpr}}")[0] == {"model": "lwpr"}


@pytest.mark.parametrize(
    ("shared", "own", "taken"),
    [
        ("use_sim_time: false", "torque_scale: -1", {"torque_scale"}),
        ("smoothing: 0.2", "torque_scale: -1, joints: a", {"smoothing", "torque_scale", "joints"}),
        ("smoothing: 0.2", "joints: a, effort_limit: 20", {"smoothing"}),
        ("use_sim_time: false", "joints: a", set()),
    ],
)
def test_a_renamed_node_is_told_by_its_parameters(read, shared, own, taken):
    text = f"/**: {{ros__parameters: {{{shared}}}}}\narm: {{ros__parameters: {{{own}}}}}"
    assert read(text)[0].keys() == taken


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("smoothing: 0.1", "no ros__parameters"),
        ("", "no ros__parameters"),
        ("a: [", "not valid YAML"),
        ("- " * 1500, "not valid YAML"),
        ("lwsw: {ros__parameters: {smoothing: '0,1'}}", "smoothing is '0,1'"),
        ("lwsw: {ros__parameters: {smoothing: 30}}", "outside 0 to 2"),
        ("lwsw: {ros__parameters: {smoothing: [1]}}", "smoothing must be one value"),
        ("lwsw: {ros__parameters: {model: best}}", "choose from lwsw"),
        ("lwsw: {ros__parameters: {model: lwpr, model: lwsw}}", "model is given twice"),
        ("/l/lwsw: {ros__parameters: {}}\n/r/lwsw: {ros__parameters: {}}", "/l/lwsw, /r/lwsw"),
        ("/l/**: {ros__parameters: {smoothing: 1}}\n/r/**: {ros__parameters: {joints: a}}", "/r/"),
    ],
    ids=lambda text: text[:40],
)
def test_a_wrong_file_is_refused(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)
