"""The two levers of Toussaint and Vijayakumar (2005), section 6.2, in MuJoCo.

Both turn about one vertical axis. A motor drives the first, without friction. The second has
viscous friction and moves only when the first pushes it, from the left or from the right.
"""

from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

FREE, LEFT, RIGHT = range(3)

_MODEL = """
<mujoco>
  <option timestep="0.002"/>
  <default><geom condim="1"/></default>
  <worldbody>
    <body name="driven">
      <joint name="driven" axis="0 0 1"/>
      <geom type="capsule" fromto="0 0 0 .4 0 0" size=".01" mass=".1" contype="0" conaffinity="0"/>
      <geom pos=".4 0 0" size=".04" mass="2"/>
    </body>
    <body name="pushed">
      <joint axis="0 0 1" damping="1"/>
      <geom type="capsule" fromto="0 0 0 -.4 0 0" size=".01" mass=".1" contype="0" conaffinity="0"/>
      <geom pos="-.4 0 0" size=".04" mass="1"/>
    </body>
  </worldbody>
  <actuator><motor joint="driven"/></actuator>
</mujoco>
"""
_STEPS_PER_SAMPLE = 10
_TORQUE_MEMORY = 0.98
"""The correlation of the random torque from one sample to the next."""
_TORQUE_NOISE = 0.02
"""Of the torque sensor, in newton metres; the torque itself has a deviation of 1."""


class LeverData(NamedTuple):
    inputs: NDArray[np.float64]
    """Both angles, both velocities, and the driven lever's acceleration."""
    torque: NDArray[np.float64]
    contact: NDArray[np.int64]
    """FREE, LEFT or RIGHT, by the simulator's own list of contacts."""


def record_levers(count: int, seed: int = 0) -> LeverData:
    """Samples at 50 Hz of the levers under a random Gaussian torque."""
    rng = np.random.default_rng(seed)
    model = mujoco.MjModel.from_xml_string(_MODEL)
    data = mujoco.MjData(model)
    record = LeverData(np.empty((count, 5)), np.empty((count, 1)), np.empty(count, dtype=np.int64))
    for row, kick in enumerate(rng.normal(0, np.sqrt(1 - _TORQUE_MEMORY**2), count)):
        data.ctrl[0] = _TORQUE_MEMORY * data.ctrl[0] + kick
        mujoco.mj_step(model, data, _STEPS_PER_SAMPLE)
        mujoco.mj_forward(model, data)
        record.inputs[row] = *data.qpos, *data.qvel, data.qacc[0]
        record.torque[row] = data.ctrl[0] + rng.normal(0, _TORQUE_NOISE)
        side = LEFT if data.qpos[0] > data.qpos[1] else RIGHT
        record.contact[row] = side if data.ncon else FREE
    return record
