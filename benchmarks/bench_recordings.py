"""Reading each format, beside a plain rosbags loop; and how soon the command answers."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import figure, table, time_calls
from long_recording import JOINT_STATE, RATE, write_bag, write_table
from rosbags.highlevel import AnyReader

from lwsw_ros.recordings.opening import open_recording
from lwsw_ros.recordings.selection import Selection

SECONDS = 40
REPEATS = 3


def read_samples(path: Path) -> None:
    with open_recording(path, Selection()) as recording:
        assert sum(len(block.t) for block in recording.samples()) > 0.99 * SECONDS * RATE


def deserialise(path: Path) -> None:
    with AnyReader([path]) as reader:
        states = [c for c in reader.connections if c.msgtype == JOINT_STATE]
        for connection, _, payload in reader.messages(states):
            reader.deserialize(payload, connection.msgtype)


def cost(read: Callable[[], None]) -> float:
    """Microseconds of processor time per message."""
    spans = []
    for _ in range(REPEATS):
        start = time.process_time()
        read()
        spans.append(time.process_time() - start)
    return min(spans) * 1e6 / (SECONDS * RATE)


def report() -> str:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        bags = {
            "sqlite3": write_bag(folder / "a", SECONDS, "sqlite3"),
            "MCAP": write_bag(folder / "b", SECONDS, "mcap"),
            "ROS 1": write_bag(folder / "c", SECONDS, "ros1"),
            "sqlite3 with a camera": write_bag(folder / "d", SECONDS, "sqlite3", camera=True),
            "MCAP with a camera": write_bag(folder / "e", SECONDS, "mcap", camera=True),
        }
        tables = {name: write_table(folder / f"f.{name}", SECONDS) for name in ("csv", "npz")}
        ours = {name: cost(partial(read_samples, path)) for name, path in (bags | tables).items()}
        theirs = {name: cost(partial(deserialise, path)) for name, path in bags.items()}
    theirs |= dict.fromkeys(tables, min(theirs.values()))
    rows = [[name, ours[name], theirs[name], f"{theirs[name] / ours[name]:.1f}×"] for name in ours]
    command = [sys.executable, "-m", "lwsw_ros.cli", "--help"]
    started = time_calls(lambda _: subprocess.run(command, capture_output=True, check=True), 11)
    return f"""## Reading recordings

{SECONDS} s of a 7-joint arm at 1 kHz. Processor time per message in µs, the best of {REPEATS} runs,
opening included. Our reading stage decodes, maps joints, filters and differentiates. The `rosbags`
loop only deserialises the joint states; tables stand beside its fastest bag. The camera adds 7.7 MB
a second. Target: faster than the loop.

{table(["Format", "Our reading stage", "`rosbags` loop", "Ratio"], rows)}

`lwsw --help` answers in {figure(started.median / 1e3)} ms (median of 11 runs; the worst took
{figure(started.worst / 1e3)} ms). Target: 300 ms.
"""
