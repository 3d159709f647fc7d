import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import plant

from lwsw_ros import InverseDynamics

EXAMPLE = Path(__file__).parents[2] / "examples" / "feed_forward_controller"


def cmake(*arguments):
    program = shutil.which("cmake", path=f"{sys.prefix}/bin:{os.environ['PATH']}")
    subprocess.run([program, *arguments], check=True)


def test_another_package_finds_the_library_and_predicts_as_python_does(tmp_path):
    # Under colcon, the environment's CMAKE_PREFIX_PATH leads to the library instead.
    cmake("-S", EXAMPLE, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={sys.prefix}")
    cmake("--build", tmp_path)
    t = np.arange(0, 20, 0.005)
    motion = [np.repeat(0.5 * f[:, None], 2, 1) for f in (np.sin(t), np.cos(t), -np.sin(t))]
    model = InverseDynamics(plant.JOINTS)
    model.update(t, *motion, plant.torque(*motion))
    command = [tmp_path / "feed_forward_controller", tmp_path / "model.lwsw", *plant.JOINTS[::-1]]

    model.save(command[1])
    refusal = subprocess.run(command, capture_output=True, text=True)
    assert refusal.returncode == 1
    assert "gravity twice" in refusal.stderr

    model.set_convention(gravity="controller")
    model.save(command[1])
    efforts = np.array(subprocess.check_output(command).split(), float)
    expected = model.predict(*(signal[100] for signal in motion)).effort
    np.testing.assert_allclose(efforts[::-1], expected, rtol=1e-6)
