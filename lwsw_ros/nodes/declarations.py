"""The nodes' parameters. Imports no ROS, so that launch files and the docs can read them."""

from lwsw_ros.models.parameters import Parameter, declared
from lwsw_ros.recordings.sources import SOURCE_PARAMETERS

_MODEL_PATH = Parameter("model_path", "", "A model to start from. It is only ever read.", str)

_SCHEDULING = [
    Parameter(
        "priority",
        0,
        "SCHED_FIFO priority of the threads that receive and answer; 0 leaves them as they are.",
        int,
        highest=99,
    ),
    Parameter(
        "cpu_affinity", [], "The cores for those threads. Empty: any.", int, True, highest=1023
    ),
]

LEARNER_PARAMETERS = [
    *declared("stream"),
    Parameter("state_topic", "joint_states", "The sensor_msgs/JointState topic.", str),
    *SOURCE_PARAMETERS,
    *declared("dynamics", "convention"),
    Parameter("learning", True, "False pauses learning. It may change while the node runs.", bool),
    _MODEL_PATH,
    Parameter(
        "check_loaded_model",
        True,
        "Pause learning, and trust no answer, while a loaded model disagrees grossly with the "
        "stream from the start.",
        bool,
    ),
    Parameter(
        "checkpoint_path",
        "",
        "The file for checkpoints, or a folder for one with a new name. Empty: a folder for this "
        "node under the ROS home folder.",
        str,
    ),
    Parameter(
        "checkpoint_period",
        60.0,
        "Time between checkpoints; they come sooner after the start.",
        float,
        False,
        0.05,
        86400,
        "s",
    ),
    Parameter(
        "model_period", 1.0, "Least time between messages on ~/model.", float, False, 0.1, 3600, "s"
    ),
    *_SCHEDULING,
]

PREDICTOR_PARAMETERS = [
    _MODEL_PATH,
    Parameter("model_topic", "lwsw/model", "The learner's ~/model topic.", str),
    *_SCHEDULING,
]

PLAYER_PARAMETERS = [
    Parameter("bag", "", "The bag to play.", str),
    Parameter("rate", 1.0, "Speed of play.", float, False, 0.01, 100),
    Parameter("loop", False, "Start again at the end.", bool),
]
