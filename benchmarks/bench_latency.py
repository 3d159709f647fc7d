"""The node's latency and CPU, beside the least that rclpy can do."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from harness import figure, table
from loaded_node import record_arm, under_load
from ros_bench import learner, native, round_trips, running

SECONDS = 20
PEER = [sys.executable, Path(__file__).resolve().with_name("rclpy_peer.py")]


def report() -> str:
    with TemporaryDirectory() as name:
        samples = Path(name, "samples")
        record_arm(samples, SECONDS + 3)
        with running([*PEER, "service"], samples.parent):
            time.sleep(2)
            empty = round_trips("empty", "empty", samples, 7, 1000 * SECONDS)
        bare = [native("robot"), "serve", "bare", samples, 7, 1000 * SECONDS]
        with running(bare, samples.parent) as server:
            floor = round_trips("empty", "bare", samples, 7, 1000 * SECONDS)
            server.wait()
        listener = under_load([*PEER, "subscriber"], samples, SECONDS)
        ours = under_load(
            learner("checkpoint_period:=1"), samples, SECONDS, ["predict", "lwsw/predict"]
        )
    shares = [50, 99, 99.9, 100]
    rows = [
        ["`~/predict`, while learning", *np.percentile(ours.trips, shares)],
        ["An empty rclpy service, idle", *np.percentile(empty, shares)],
        ["An empty service on the rcl C API, idle", *np.percentile(floor, shares)],
    ]
    return f"""## Service latency

Round trips in µs, from a client on the rcl C API in another process, at 1 kHz for {SECONDS} s,
over Fast DDS, with no real-time priority. The node learns from a 1 kHz, 7-joint stream and writes
a checkpoint every second.

{table(["Server", "Median", "p99", "p99.9", "Worst"], rows)}

Our median is {np.median(ours.trips) / np.median(empty):.2f} of rclpy's. The target is at most 0.5,
with p99 under 1,000 µs; the last row, which is the middleware alone, is at
{np.median(floor) / np.median(empty):.2f}. The whole node takes {figure(ours.cpu_percent)}% of a
core, calls included. The target is less than an empty rclpy subscriber to the same stream, which
takes {figure(listener.cpu_percent)}%.
"""
