"""The arm meets a surface: the default model with and without its contact regime."""

import numpy as np
from harness import table

from lwsw_ros import InverseDynamics
from lwsw_ros.sim.arm import JOINTS
from lwsw_ros.sim.contact import record_contact

LEARNT, TESTED = 90, 30
"""Seconds."""
NEAR = 0.02
"""Metres between the tool and the surface."""
BLOCKS_PER_SECOND = 2


def errors(data, clearance, contact):
    """Errors near the surface, frozen and streaming; and the share of right regimes."""
    learnt = data[0] < LEARNT
    model = InverseDynamics(JOINTS, contact=contact)
    model.update(*(column[learnt] for column in data))
    t, q, qd, qdd, tau = (column[~learnt] for column in data)
    frozen = model.predict(q, qd, qdd).effort - tau
    right = np.mean(model.regimes(q, qd, qdd)[:, 0] == (clearance[~learnt] < 0))
    streaming = np.empty_like(tau)
    for rows in np.array_split(np.arange(len(t)), BLOCKS_PER_SECOND * TESTED):
        streaming[rows] = model.predict(q[rows], qd[rows], qdd[rows]).effort - tau[rows]
        model.update(t[rows], q[rows], qd[rows], qdd[rows], tau[rows])
    near = np.abs(clearance[~learnt]) < NEAR
    return np.sqrt([np.mean(frozen[near] ** 2), np.mean(streaming[near] ** 2)]), right


def run(seed):
    data, clearance = record_contact(LEARNT + TESTED, seed)
    blending, _ = errors(data, clearance, contact=False)
    switching, right = errors(data, clearance, contact=True)
    columns = np.c_[blending, switching, switching / blending].ravel()
    return [seed, f"{np.mean(clearance < 0):.0%}", *columns, f"{right:.1%}"]


def report() -> str:
    header = ["Run", "In contact", "Frozen: blending", "switching", "ratio"]
    header += ["Streaming: blending", "switching", "ratio", "Right regime"]
    return f"""## Contact

The simulated arm follows a random path that presses its tool
into a springy pad. `InverseDynamics` learns {LEARNT} s, with `contact=False` (blending) and by
default (switching), and is tested on the next {TESTED} s: frozen, and streaming in blocks of half a
second. Errors are root mean squares over all joints, in N m, where the tool is within 2 cm of the
pad. The target is a ratio of 0.5 or less.

{table(header, [run(seed) for seed in range(6)])}
"""
