"""Runs nodes and the compiled programs of native/, on loopback."""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from harness import ROOT, Unavailable

from lwsw_ros.nodes.isolation import private_domain

BUILD = ROOT / "build" / "benchmarks"
ENVIRONMENT = {
    **os.environ,
    **private_domain(),
    "AMENT_PREFIX_PATH": os.environ.get("AMENT_PREFIX_PATH") or sys.prefix,
    "PATH": f"{sys.prefix}/bin:{os.environ['PATH']}",
}


@cache
def native(program: str) -> Path:
    if not all(map(find_spec, ("rclpy", "lwsw_ros._ros"))):
        raise Unavailable("needs ROS 2")
    configure = ["-S", ROOT / "benchmarks" / "native", "-B", BUILD, "-DCMAKE_BUILD_TYPE=Release"]
    configure += [f"-DPython3_EXECUTABLE={sys.executable}"]
    for arguments in (configure, ["--build", BUILD, "--target", program]):
        subprocess.run(
            ["cmake", *arguments], env=ENVIRONMENT, check=True, stdout=subprocess.DEVNULL
        )
    return BUILD / program


@contextmanager
def running(command: Sequence[object], folder: Path) -> Iterator[subprocess.Popen]:
    process = subprocess.Popen(list(map(str, command)), env=ENVIRONMENT, cwd=folder)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def learner(*parameters: str) -> list[str]:
    command = [sys.executable, "-m", "lwsw_ros.nodes.learner", "--ros-args", "--log-level", "error"]
    for parameter in ("checkpoint_path:=./", *parameters):
        command += ["-p", parameter]
    return command


def round_trips(mode: str, service: str, samples: Path, joints: int, count: int) -> np.ndarray:
    """Microseconds for each call of the compiled client; NaN for one that got no answer."""
    command = [native("robot"), mode, service, samples, str(joints), str(count)]
    return np.array(subprocess.check_output(command, env=ENVIRONMENT).split(), float)


def cpu_seconds(process: subprocess.Popen) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(process: subprocess.Popen) -> float:
    pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6
