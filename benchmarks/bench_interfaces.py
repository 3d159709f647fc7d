"""Every operation of every model, through every interface, on small and large robots."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import Timing, figure, table
from random_arm import random_arm_samples
from ros_bench import learner, native, round_trips, running

from lwsw_ros import LWPR, LWSW, InverseDynamics, SwitchingModel, load

SECONDS, RATE, QUERIES = 60, 250, 1000
KINDS = {"lwsw": LWSW, "lwpr": LWPR, "switching": SwitchingModel}
Spans = dict[str, np.ndarray]


def spans_of(call, rows) -> np.ndarray:
    spans = []
    for row in rows:
        start = time.perf_counter_ns()
        call(*row)
        spans.append(time.perf_counter_ns() - start)
    return np.array(spans) / 1e3


def through_cpp(kind: str, joints: int, folder: Path) -> Spans:
    command = [native("core_timer"), kind, "samples", str(joints), str(QUERIES), "cpp.lwsw"]
    lines = subprocess.check_output(command, cwd=folder, text=True).splitlines()
    return {name: np.array(spans, float) for name, *spans in map(str.split, lines)}


def through_python(kind: str, joints: int, rows: np.ndarray, folder: Path) -> Spans:
    x, y = rows[:, 1:-joints].copy(), rows[:, -joints:].copy()
    model, queries, file = KINDS[kind](3 * joints, joints), x[-QUERIES:, None], [[folder / "m"]] * 5
    signals = [rows[:, 0], *(part.copy() for part in np.split(rows[:, 1:], 4, axis=1))]
    samples = list(zip(*signals, strict=True))
    dynamics = InverseDynamics([f"joint{j + 1}" for j in range(joints)], kind)
    return {
        "update": spans_of(model.update, zip(x[:-QUERIES], y, strict=False)),
        "predict": spans_of(model.predict, queries),
        "deviation": spans_of(lambda row: model.predict(row, True), queries),
        "jacobian": spans_of(model.jacobian, queries),
        "save": spans_of(model.save, file),
        "load": spans_of(load, file),
        "dynamics_update": spans_of(dynamics.update, samples[:-QUERIES]),
        "dynamics_predict": spans_of(dynamics.predict, [s[1:4] for s in samples[-QUERIES:]]),
        "dynamics_save": spans_of(dynamics.save, file),
        "dynamics_load": spans_of(load, file),
    }


def through_service(joints: int, folder: Path) -> Timing:
    with running(learner("model_path:=cpp.lwsw"), folder):
        return Timing.of(round_trips("predict", "lwsw/predict", folder / "samples", joints, 2000))


def through_command_line(kind: str, folder: Path) -> list[float]:
    def seconds(*words: str) -> float:
        start = time.perf_counter()
        command = [sys.executable, "-m", "lwsw_ros.cli", *words]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - start

    return [
        seconds("train", "log.npz", "-o", "cli.lwsw", "--model", kind, "--no-report"),
        seconds("eval", "cli.lwsw", "log.npz"),
        seconds("inspect", "cli.lwsw"),
    ]


def cells(spans: Spans, prefix: str, queries: list[str]) -> list[object]:
    updates = spans[f"{prefix}update"]
    return [
        f"{figure(updates.mean())} / {figure(updates.max() / 1e3)}",
        *(Timing.of(spans[prefix + query]) for query in queries),
        *(np.median(spans[prefix + step]) / 1e3 for step in ("save", "load")),
    ]


def report() -> str:
    regressors, dynamics, outside = [], [], []
    for joints in (1, 7, 30):
        rows = random_arm_samples(joints, SECONDS, RATE, seed=joints)
        with TemporaryDirectory() as name:
            folder = Path(name)
            rows.tofile(folder / "samples")
            q, qd, _, tau = np.split(rows[:, 1:], 4, axis=1)
            np.savez(folder / "log.npz", t=rows[:, 0], q=q, qd=qd, tau=tau)
            for kind, regressor in KINDS.items():
                for interface, spans in [
                    ("C++", through_cpp(kind, joints, folder)),
                    ("Python", through_python(kind, joints, rows, folder)),
                ]:
                    queries = cells(spans, "", ["predict", "deviation", "jacobian"])
                    regressors.append([joints, regressor.__name__, interface, *queries])
                    dynamics.append(
                        [joints, kind, interface, *cells(spans, "dynamics_", ["predict"])]
                    )
                times = [through_service(joints, folder), *through_command_line(kind, folder)]
                outside.append([joints, kind, (folder / "cpp.lwsw").stat().st_size / 1e6, *times])
    start, end = ["Joints", "Model", "From", "Update"], ["Save, ms", "Load, ms"]
    return f"""## Every interface

Single calls, on {SECONDS} s at {RATE} Hz from a random MuJoCo arm with friction and noise. Queries
are the last {QUERIES:,} rows, which are not learnt, and show the median / p99 in µs. Updates show
the mean in µs / the worst in ms: the models do their heavy work now and then. Saving includes
`fsync`.

`InverseDynamics`, whose prediction includes deviation and trust (in C++, through `Predictor`):

{table([*start, "Predict", *end], dynamics)}

The same models through the service (round trip from a C client, µs) and the command line (whole
commands, s):

{table(["Joints", "Model", "File, MB", "`~/predict`", "`train`", "`eval`", "`inspect`"], outside)}

The general regressors, from three inputs a joint to one output a joint:

{table([*start, "Predict", "With deviation", "Jacobian", *end], regressors)}
"""
