"""`lwsw demo`: a simulated arm, the learner and a controller, as three ROS processes."""

import argparse
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

# A busy machine slows the simulation, but this much longer means that it is stuck.
_PATIENCE = 15


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("lwsw_demo.png"), help="the plot (%(default)s)"
    )
    parser.add_argument("--seconds", type=float, default=30, help="simulated time (%(default)s)")


def run(args: argparse.Namespace) -> int:
    if not all(map(find_spec, ("rclpy", "mujoco", "lwsw_ros._ros"))):
        raise ValueError('the demo needs ROS and MuJoCo: pip install ".[ros,sim]" on x86-64 Linux')
    if not args.output.parent.is_dir():
        raise ValueError(f"there is no folder {args.output.parent} for the plot")
    from lwsw_ros.evaluation.demo_result import DemoResult

    print(f"A simulated arm learns for {args.seconds:g} s, on this machine only...", flush=True)
    with TemporaryDirectory(prefix="lwsw-demo-") as folder:
        _simulate(folder, args.seconds)
        result = DemoResult(Path(folder, "record.npz"))
    print(result.summary())
    result.plot(args.output)
    print(f"Plot: {args.output}")
    return 0


def _simulate(folder: str, seconds: float) -> None:
    from lwsw_ros.nodes.isolation import private_domain

    environment = {
        **os.environ,
        **private_domain(os.environ.get("ROS_DOMAIN_ID")),
        "OPENBLAS_NUM_THREADS": "1",
        "ROS_HOME": folder,
    }
    nodes = {
        "demo_controller": [f"seconds:={seconds}", "record_path:=record.npz"],
        "demo_arm": [],
        # The arm reports the torque of its motors, and holds itself up by no means of its own.
        "learner": ["gravity:=controller"],
    }
    processes = {}
    with ExitStack() as cleanup:
        cleanup.callback(signal.signal, signal.SIGTERM, signal.getsignal(signal.SIGTERM))
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        for module, parameters in nodes.items():
            command = [sys.executable, "-m", f"lwsw_ros.nodes.{module}", "--ros-args"]
            command += ["--log-level", "error", "-r", f"__ns:=/lwsw_demo_{os.getpid()}"]
            command += [word for parameter in parameters for word in ("-p", parameter)]
            processes[module] = subprocess.Popen(command, env=environment, cwd=folder)
            cleanup.callback(processes[module].wait)
            cleanup.callback(processes[module].terminate)
        deadline = time.monotonic() + 60 + _PATIENCE * seconds
        while not (ended := [name for name, p in processes.items() if p.poll() is not None]):
            if time.monotonic() > deadline:
                raise ValueError("the demo's nodes do not hear each other on loopback")
            time.sleep(0.1)
    if not Path(folder, "record.npz").exists():
        raise ValueError(f"{ended[0]} ended before the demo did")
