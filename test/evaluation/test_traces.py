import tracemalloc

import numpy as np
import plant
import pytest

from lwsw_ros import InverseDynamics
from lwsw_ros.evaluation.runs import in_blocks
from lwsw_ros.evaluation.scores import Tally
from lwsw_ros.models.stream import Samples

RATE = 20


@pytest.fixture(scope="module")
def model():
    model = InverseDynamics(plant.JOINTS)
    model.update(*plant.samples(20, RATE))
    return model


def tally_of(model, samples, size=37):
    tally = Tally(plant.JOINTS, len(samples.t))
    for block in in_blocks(iter([samples]), size):
        tally.add(model, block, block.t[0], 1 / RATE)
    return tally


@pytest.mark.parametrize("count", [1, 4999, 5000, 5001, 10_000, 15_001])
def test_the_trace_is_evenly_spaced_whatever_the_blocks(model, count):
    samples = Samples(*(signal[:count] for signal in plant.samples(800, RATE)))
    trace, stride = tally_of(model, samples).thinner.trace, -(-count // 5000)
    assert np.array_equal(trace.measured, samples.tau[::stride])
    assert trace.seconds == pytest.approx(samples.t[::stride])


def test_each_joint_keeps_its_own_worst_stretch(model):
    samples = Samples(*plant.samples(400, RATE))
    pushes = [100, 399]
    for joint, second in enumerate(pushes):
        samples.tau[second * RATE, joint] = 1000
    for second, stretch in zip(pushes, tally_of(model, samples).stretches.finish(), strict=True):
        assert stretch.seconds[stretch.measured == 1000] == pytest.approx([second])
        assert np.ptp(stretch.seconds) < 32


def test_ten_times_the_recording_keeps_no_more(model):
    def kept(seconds):
        samples = Samples(*plant.samples(seconds, RATE))
        tracemalloc.start()
        tally = tally_of(model, samples, RATE // 2)
        tally.stretches.finish()
        size, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return size

    assert kept(3000) < 1.1 * kept(300)
