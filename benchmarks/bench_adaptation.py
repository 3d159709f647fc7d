"""A real UR10e's payload is learnt; rest and pushes are not."""

import numpy as np
from harness import shared, table
from robot_tables import Rows, trained

from lwsw_ros import InverseDynamics
from lwsw_ros.models.stream import Stream

RATE = 100


def recording(suffix: str) -> Rows:
    cells = np.loadtxt(shared(f"data/csv/ur10e_headerless{suffix}.csv"), delimiter=",")
    stream = Stream()
    stream.push_rows(list("123456"), cells[:, 0], *np.split(cells[:, 1:19], 3, axis=1))
    stream.flush()
    return Rows(*stream.take())


def streaming_errors(model: InverseDynamics, rows: Rows, variance: np.ndarray) -> np.ndarray:
    """The nMSE of each half second, predicted before it is learnt."""
    errors = []
    for block in rows.blocks(round(0.5 / np.median(np.diff(rows.t)))):
        errors.append(np.mean((model.predict(*block.motion).effort - block.tau) ** 2 / variance))
        model.update(*block)
    return np.array(errors)


def change(before: InverseDynamics, rows: Rows, earlier: Rows) -> float:
    """How far learning `rows` moves predictions for the earlier motion: % on the worst joint."""
    old, new = (model.predict(*earlier.motion).effort for model in (before, trained(rows, before)))
    return 100 * np.max(np.sqrt(np.mean((new - old) ** 2, axis=0)) / old.std(axis=0))


def an_hour_at_rest(rest: Rows) -> Rows:
    """The first second of a recording, over and over."""
    return Rows(np.arange(3600 * RATE) / RATE, *(np.tile(x[:RATE], (3600, 1)) for x in rest[1:]))


def pushes(model: InverseDynamics, bare: Rows, size: float) -> list[float]:
    """The change right after a push of 2 s, at four places along a second lap."""
    changes = []
    for lap in bare.blocks(10 * RATE)[:4]:
        model = trained(lap.part(None, -2 * RATE), model)
        pushed = lap.part(-2 * RATE, None)
        extra = size * bare.tau.std(axis=0) * np.hanning(2 * RATE)[:, None] ** 0.5
        changes.append(change(model, pushed._replace(tau=pushed.tau + extra), bare))
        model.update(*pushed)
    return changes


def report() -> str:
    bare, loaded, pushed = map(recording, ["", "_payload", "_pushed"])
    variance = bare.tau.var(axis=0)
    model = InverseDynamics(list("123456"))
    before = streaming_errors(model, bare, variance)
    cases = [
        ["An hour at rest in a new pose", change(model, an_hour_at_rest(pushed), bare)],
        ["Real pushes, at rest in a new pose", change(model, pushed, bare)],
        ["A push of 0.3 σ on every joint, while moving", max(pushes(model, bare, 0.3))],
        ["A push of 3 σ on every joint, while moving", max(pushes(model, bare, 3.0))],
    ]
    after = streaming_errors(model, loaded, variance)
    level, moving = before[-40:].mean(), before[-50:-10].mean()
    spans = [(0, 5), (5, 10), (10, 15), (15, 20), (20, 30), (30, 50)]
    errors = np.array([after[2 * start : 2 * stop].mean() for start, stop in spans])
    header = ["Seconds with the payload", *(f"{start}–{stop}" for start, stop in spans)]
    rows = [
        ["Streaming nMSE", *errors],
        [f"× the last 20 s without it ({level:.2g})", *errors / level],
        [f"× the last 20 s of motion without it ({moving:.2g})", *errors / moving],
    ]
    return f"""## Payload, rest and pushes

A UR10e (shamilmamedov/dynamic_calibration) runs a path of 50 s, then the same path with 2.8 kg.
Each recording starts and ends at rest; the second rests for its first 4 s.
Target: within 2× of the earlier error after 10 s.

{table(header, rows)}

After the first recording, each event below is learnt. The figure is the RMS change of the
predictions for that recording, over their standard deviation σ, on the worst joint. The pushes
while moving last 2 s and are added to the recorded currents; the worst of four places is given.
Target: under 5%.

{table(["Event", "Change, %"], cases)}
"""
