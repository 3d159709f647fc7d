"""Time and memory of `lwsw train` on up to ten hours at 1 kHz. Takes half an hour, and 13 GB
of disk."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import table
from long_recording import write_bag


def measure(minutes: int) -> list[object]:
    with TemporaryDirectory() as scratch:
        bag, model = (
            write_bag(Path(scratch, "bag"), 60 * minutes, "sqlite3"),
            Path(scratch, "model"),
        )
        start = time.perf_counter()
        command = [sys.executable, "-m", "lwsw_ros.cli", "train", bag, "-o", model]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as training:
            _, _, usage = os.wait4(training.pid, 0)
        elapsed, size = time.perf_counter() - start, model.stat().st_size
    return [minutes, usage.ru_utime + usage.ru_stime, elapsed, usage.ru_maxrss / 1e3, size / 1e6]


def report() -> str:
    header = ["Minutes", "Processor time (s)", "Elapsed (s)", "Peak memory (MB)", "Model (MB)"]
    return f"""## Training on a long bag

`lwsw train` with its defaults, report included, on a sqlite3 bag of a 7-joint arm at 1 kHz whose
motion never repeats. Targets for an hour: 480 s and 300 MB, with the same memory for ten hours.

{table(header, [measure(minutes) for minutes in (6, 60, 600)])}
"""
