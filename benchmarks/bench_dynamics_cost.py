"""Time and memory of the default model, over ten simulated hours and from 1 to 50 joints."""

import pickle
import time
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import table, time_calls
from random_arm import random_arm_samples
from robot_tables import Rows

from lwsw_ros import InverseDynamics

HOURS = 10
RATE = 100
LAP = 600
"""Seconds of motion, which the long run repeats."""


def arm_rows(joints: int, seconds: float, rate: float) -> Rows:
    samples = random_arm_samples(joints, seconds, rate, seed=5)
    return Rows(samples[:, 0], *map(np.ascontiguousarray, np.split(samples[:, 1:], 4, axis=1)))


def learn(model: InverseDynamics, rows: Rows) -> tuple[float, float]:
    """Samples per second, and the longest that a second of them took, in ms."""
    spans = []
    for block in rows.blocks(round(1 / (rows.t[1] - rows.t[0]))):
        start = time.thread_time()
        model.update(*block)
        spans.append(time.thread_time() - start)
    return len(rows.t) / sum(spans), 1e3 * max(spans)


def prediction(model: InverseDynamics, rows: Rows) -> list[object]:
    """Microseconds per row of a batch, and per single call from Python."""
    queries = rows.part(None, 5000)
    model.predict(*queries.part(None, 1).motion)
    start = time.thread_time()
    model.predict(*queries.motion)
    per_row = 1e6 * (time.thread_time() - start) / len(queries.t)
    single = time_calls(lambda i: model.predict(rows.q[i], rows.qd[i], rows.qdd[i]), 2000)
    return [per_row, single]


def peak_megabytes() -> float:
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def long_run(path: Path) -> list[list[object]]:
    rows, model, results = Rows(**np.load(path)), InverseDynamics(list("1234567")), []
    baseline = peak_megabytes()
    for lap in range(1, HOURS * 3600 // LAP + 1):
        speed = learn(model, rows._replace(t=rows.t + lap * LAP))
        if lap * LAP in (LAP, 3600, HOURS * 1800, HOURS * 3600):
            memory = peak_megabytes() - baseline
            results.append([f"{lap * LAP // 60} min", *speed, *prediction(model, rows), memory])
    return results


def long_run_alone() -> list[list[object]]:
    """In a new process, which has no freed memory in which the model could hide."""
    with TemporaryDirectory() as folder, get_context("spawn").Pool(1) as pool:
        path = Path(folder) / "lap.npz"
        np.savez(path, **arm_rows(7, LAP, RATE)._asdict())
        return pool.apply(long_run, [path])


def by_size(joints: int) -> list[object]:
    rows, model = arm_rows(joints, 60, 1000), InverseDynamics(list(map(str, range(joints))))
    speed = learn(model, rows)
    return [joints, *speed, *prediction(model, rows), len(pickle.dumps(model)) / 1e6]


def report() -> str:
    header = ["Samples learnt per s", "Longest pause, ms", "Prediction, µs", "From Python, µs"]
    return f"""## Cost of inverse dynamics

One core, on a random simulated arm. Learning includes every solve and search. A pause is the
time that the learner took for one second of data; prediction never waits for it. A prediction
includes deviation and trust: the mean in a batch, then median / 99th percentile of single calls.

Seven joints that move without a break, sampled at {RATE} Hz; each row is the {LAP // 60} minutes
up to that time. Memory is the growth of the process's peak.
Targets: 10,000 samples a second, 25 µs and 100 MB, all flat.

{table(["After", *header, "Memory, MB"], long_run_alone())}

The first minute at 1 kHz, which is the dearest. Rows are averaged over 50 ms, so the cost goes by
seconds of motion, and samples per second grow with the rate.

{table(["Joints", *header, "File, MB"], [by_size(joints) for joints in (1, 7, 14, 25, 50)])}
"""
