"""How much the learnt torque improves tracking, in closed loop on the simulated arm."""

import numpy as np
from harness import table

from lwsw_ros import InverseDynamics
from lwsw_ros.models.stream import Stream
from lwsw_ros.sim.arm import JOINTS, PERIOD, Arm, Reference, Target, feedback

BLOCK = 100
"""Steps between two fresh models, as in the node."""
LEARNING, TEST = 60, 20
"""Seconds."""
SEEDS = (1, 2)


def track(feed_forward: str, seed: int) -> list[float]:
    """RMS tracking error in mrad while learning goes on, then with the model frozen."""
    arm, reference, stream = Arm(seed), Reference(seed), Stream(joints=JOINTS)
    model = None if feed_forward == "nominal" else InverseDynamics(JOINTS, feed_forward)
    errors = []
    for first in range(0, round((LEARNING + 2 * TEST) / PERIOD), BLOCK):
        targets = reference((first + np.arange(BLOCK)) * PERIOD)
        rows = [Target(*row) for row in zip(*targets, strict=True)]
        if model is None:
            efforts = [arm.nominal_effort(target) for target in rows]
        else:
            efforts = model.predict(*targets).effort
        readings = []
        for target, effort in zip(rows, efforts, strict=True):
            errors.append(target.position - arm.reading.position)
            readings.append(arm.step(feedback(target, arm.reading) + effort))
        if model is not None and first * PERIOD < LEARNING + TEST:
            stream.push_rows(JOINTS, *map(np.array, zip(*readings, strict=True)))
            model.update(*stream.take())
    tested = np.reshape(errors[round(LEARNING / PERIOD) :], (2, -1))
    return list(1e3 * np.sqrt(np.mean(tested**2, axis=1)))


def report() -> str:
    names = {"nominal": "Nominal rigid body", "lwpr": "LWPR", "lwsw": "LWSW"}
    errors = {kind: np.mean([track(kind, seed) for seed in SEEDS], axis=0) for kind in names}
    header = ["Feedback plus", "Learning on", "× LWSW's", "Frozen", "× LWSW's", "Target ×"]
    targets = {"nominal": "≥ 3", "lwpr": "≥ 2", "lwsw": ""}
    rows = [
        [names[kind], *np.column_stack([error, error / errors["lwsw"]]).ravel(), targets[kind]]
        for kind, error in errors.items()
    ]
    return f"""## Closed-loop tracking

The simulated 7-joint arm has Coulomb and viscous friction, sensor noise, a 2 ms delay and a 2 kg
payload that the nominal model lacks. It follows a motion that never repeats, under the same PD
gains at 1 kHz. Each learner starts from nothing, drives the arm with its own answers, and is
refreshed every 0.1 s. Figures are the RMS position error in mrad, over {TEST} s after {LEARNING} s
of learning, then over {TEST} s more with the model frozen; mean of {len(SEEDS)} motions.

{table(header, rows)}
"""
