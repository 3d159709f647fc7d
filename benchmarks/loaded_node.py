"""A node under a robot's load: a 1 kHz stream from the simulated arm, and calls at 1 kHz."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from ros_bench import cpu_seconds, megabytes, native, round_trips, running

from lwsw_ros.sim.arm import JOINTS, PERIOD, Arm, Reference, Target, feedback


class Load(NamedTuple):
    trips: np.ndarray
    cpu_percent: float
    megabytes: list[float]
    """Each second."""


def record_arm(path: Path, seconds: float) -> None:
    arm = Arm(seed=11)
    targets = Reference(seed=11)(np.arange(0, seconds, PERIOD))
    with path.open("wb") as file:
        for target in map(Target, *targets):
            now, q, qd, tau = arm.step(feedback(target, arm.reading) + arm.nominal_effort(target))
            file.write(np.concatenate([[now], q, qd, target.acceleration, tau]).tobytes())


def under_load(
    command: Sequence[object], samples: Path, seconds: int, call: Sequence[str] = ()
) -> Load:
    """Stream to the node that `command` starts, and `call` (mode, service) it meanwhile."""
    joints = len(JOINTS)
    publish = [native("robot"), "publish", "joint_states", samples, joints, 1000 * (seconds + 3)]
    with running(command, samples.parent) as node, ThreadPoolExecutor() as pool:
        time.sleep(3)
        with running(publish, samples.parent) as stream:
            time.sleep(2)
            calls = call and pool.submit(round_trips, *call, samples, joints, 1000 * seconds)
            time.sleep(1)
            before, start, memory = cpu_seconds(node), time.monotonic(), []
            for _ in range(seconds - 1):
                time.sleep(1)
                memory.append(megabytes(node))
            percent = 100 * (cpu_seconds(node) - before) / (time.monotonic() - start)
            stream.wait()
            return Load(calls.result() if calls else np.empty(0), percent, memory)
