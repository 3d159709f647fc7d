import re
import subprocess
import sys

import pytest
import ros_world  # noqa: F401 - skips without ROS


def test_learning_cuts_the_tracking_error(tmp_path):
    pytest.importorskip("mujoco")
    command = [sys.executable, "-m", "lwsw_ros.cli", "demo", "--seconds", "20"]
    output = subprocess.check_output(command, cwd=tmp_path, text=True)
    before, after = map(float, re.findall(r"([\d.]+) mrad", output))
    assert before > 3 * after
    assert (tmp_path / "lwsw_demo.png").read_bytes().startswith(b"\x89PNG")
