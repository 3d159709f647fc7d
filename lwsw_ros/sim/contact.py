"""A recording of the simulated arm as it keeps pressing its tool into a pad."""

import numpy as np

from lwsw_ros.models.base import Floats
from lwsw_ros.models.stream import Stream
from lwsw_ros.sim.arm import JOINTS, PERIOD, Arm, Reference, Target, feedback


def record_contact(seconds: float, seed: int = 0) -> tuple[tuple[Floats, ...], Floats]:
    """The samples `t, q, qd, qdd, tau`, and the tool's clearance above the pad at each."""
    arm = Arm(seed, surface=True)
    targets = Reference(seed, reach=0.3)(np.arange(0, seconds, PERIOD))
    readings, clearance = [], []
    for target in map(Target, *targets):
        readings.append(arm.step(feedback(target, arm.reading) + arm.nominal_effort(target)))
        clearance.append(arm.clearance)
    time, position, velocity, effort = map(np.array, zip(*readings, strict=True))
    stream = Stream()
    stream.push_rows(JOINTS, time, position, velocity, effort)
    stream.flush()
    samples = tuple(stream.take())
    return samples, np.interp(samples[0], time, clearance)
