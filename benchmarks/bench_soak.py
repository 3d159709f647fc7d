"""Ten minutes under a robot's load: is anything lost, and does memory grow?"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import figure
from loaded_node import record_arm, under_load
from ros_bench import learner

from lwsw_ros import load
from lwsw_ros.models.stream import Stream
from lwsw_ros.sim.arm import JOINTS

SECONDS = 600


def samples_in(path: Path) -> int:
    """What the stream makes of these messages when none is lost."""
    q, qd, _, tau = np.split(np.fromfile(path).reshape(-1, 29)[:, 1:], 4, axis=1)
    stream = Stream()
    stream.push_rows(JOINTS, 1 + np.arange(len(q)) / 1000, q, qd, tau)
    return stream.counts.samples


def report() -> str:
    with TemporaryDirectory() as name:
        samples = Path(name, "samples")
        record_arm(samples, SECONDS + 3)
        run = under_load(learner(), samples, SECONDS, ["predict", "lwsw/predict"])
        learnt = load(next(Path(name).glob("*.lwsw"))).n_samples
        expected = samples_in(samples)
    memory = ", ".join(figure(run.megabytes[minute * 60 - 2]) for minute in (1, 2, 5, 10))
    return f"""## Ten minutes at 1 kHz

The same load, with default settings and motion that never repeats. Of {run.trips.size:,} calls,
{np.isnan(run.trips).sum()} got no answer. The last checkpoint had learnt {learnt:,} samples, of the
{expected:,} that the messages give offline. The node's resident memory after 1, 2, 5 and 10
minutes was {memory} MB.
"""
