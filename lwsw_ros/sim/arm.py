"""A simulated 7-joint arm with friction, sensor noise, a command delay and an unknown payload."""

from collections import deque
from typing import NamedTuple

import mujoco
import numpy as np

from lwsw_ros.models.base import Floats

JOINTS = [f"joint{number}" for number in range(1, 8)]
PERIOD = 0.001
"""Seconds per step."""
HOME = np.array([0.0, 0.5, 0.0, 1.3, 0.0, 0.7, 0.0])
STIFFNESS = np.array([300.0, 300.0, 200.0, 200.0, 60.0, 60.0, 30.0])
DAMPING = np.array([30.0, 30.0, 15.0, 15.0, 4.0, 4.0, 2.0])
EFFORT_LIMIT = np.array([150.0, 150.0, 100.0, 100.0, 40.0, 40.0, 20.0])
SURFACE_HEIGHT = 0.3
"""Metres; at HOME the tool is 8 cm above the surface."""

# Of position (rad), velocity (rad/s) and effort (N m).
_NOISE = np.array([[2e-5], [2e-3], [0.05]])
# Axis, length (m), mass (kg), rotor inertia (kg m²), Coulomb (N m) and viscous (N m s) friction.
_LINKS = [
    ("0 0 1", 0.20, 4.0, 0.30, 2.0, 1.5),
    ("0 1 0", 0.20, 4.0, 0.30, 2.0, 1.5),
    ("0 0 1", 0.20, 3.0, 0.15, 1.2, 1.0),
    ("0 1 0", 0.20, 2.7, 0.15, 1.2, 1.0),
    ("0 0 1", 0.19, 1.7, 0.05, 0.5, 0.4),
    ("0 1 0", 0.08, 1.5, 0.05, 0.5, 0.4),
    ("0 0 1", 0.08, 0.4, 0.03, 0.3, 0.2),
]


class Reading(NamedTuple):
    """What the sensors report. `effort` is the torque that the motors applied."""

    time: float
    position: Floats
    velocity: Floats
    effort: Floats


class Target(NamedTuple):
    position: Floats
    velocity: Floats
    acceleration: Floats


class Reference:
    """A smooth motion that starts from rest at HOME and never repeats.

    Each joint follows three sines, which together stay within `reach` radians of HOME.
    """

    def __init__(self, seed: int = 0, reach: float = 0.9) -> None:
        random = np.random.default_rng(seed)
        lowest = np.array([0.4, 0.9, 1.6])
        self._frequency = lowest * random.uniform(1.0, 1.7, (len(JOINTS), 3))
        self._amplitude = reach * np.array([0.5, 0.3, 0.2]) * random.choice([-1, 1], (7, 3))

    def __call__(self, time: float | Floats) -> Target:
        """The target at one time, or a row for each of many."""
        t = np.asarray(time)[..., None, None]
        # The phase runs on a clock that gathers speed, so that nothing jumps at the start.
        lag = np.tanh(t)
        speed = lag**2
        gain = 2 * lag * (1 - speed)
        phase = self._frequency * (t - lag)
        sine = self._amplitude * np.sin(phase)
        slope = self._amplitude * self._frequency * np.cos(phase)
        return Target(
            HOME + sine.sum(-1),
            (slope * speed).sum(-1),
            (slope * gain - sine * (self._frequency * speed) ** 2).sum(-1),
        )


def feedback(target: Target, reading: Reading) -> Floats:
    """The torque of the arm's PD controller."""
    return STIFFNESS * (target.position - reading.position) + DAMPING * (
        target.velocity - reading.velocity
    )


def _build(payload: float, friction: bool, surface: bool) -> mujoco.MjModel:
    bodies, height = "", 0.15
    for name, (axis, length, mass, rotor, coulomb, viscous) in zip(JOINTS, _LINKS, strict=True):
        bodies += f"""<body pos="0 0 {height}">
          <joint name="{name}" axis="{axis}" armature="{rotor}" damping="{viscous * friction}"
                 frictionloss="{coulomb * friction}" solreffriction="0.004 1"/>
          <geom type="capsule" fromto="0 0 0 0.01 0.02 {length}" size="0.05" mass="{mass}"/>"""
        height = length
    pad = f"""<worldbody><geom name="pad" type="plane" size="2 2 1" pos="0 0 {SURFACE_HEIGHT}"/>
        </worldbody>
        <contact><pair geom1="pad" geom2="tool" condim="1" solref="-150 -15" solimp="0.5 0.5 0.01"/>
        </contact>"""
    return mujoco.MjModel.from_xml_string(f"""<mujoco>
        <option timestep="{PERIOD}" integrator="implicitfast"/>
        <default><geom contype="0" conaffinity="0"/></default>
        <worldbody>{bodies}
          <geom name="tool" size="0.05" pos="0.03 0 {height + 0.05}" mass="{payload}"/>
        {"</body>" * len(JOINTS)}</worldbody>{pad if surface else ""}</mujoco>""")


class Arm:
    """Starts at rest at HOME, holding itself until the first command arrives.

    `payload` is in kg and `delay` in steps. `surface` adds a springy level pad for the tool to hit.
    """

    def __init__(
        self, seed: int = 0, payload: float = 2.0, delay: int = 2, surface: bool = False
    ) -> None:
        self._model = _build(payload, friction=True, surface=surface)
        self._data = mujoco.MjData(self._model)
        self._nominal_model = _build(0.0, friction=False, surface=False)
        self._nominal_data = mujoco.MjData(self._nominal_model)
        self._random = np.random.default_rng(seed)
        self._data.qpos[:] = HOME
        mujoco.mj_forward(self._model, self._data)
        self._data.qfrc_applied[:] = self._data.qfrc_bias
        self._commands = deque([self._data.qfrc_bias.copy()] * delay)
        self.reading = self._sense()
        """The latest reading."""

    def step(self, command: Floats) -> Reading:
        """Send a torque command, which acts after the delay, and advance by PERIOD."""
        self._commands.append(np.clip(command, -EFFORT_LIMIT, EFFORT_LIMIT))
        self._data.qfrc_applied[:] = self._commands.popleft()
        mujoco.mj_step(self._model, self._data)
        self.reading = self._sense()
        return self.reading

    def nominal_effort(self, target: Target) -> Floats:
        """The torque by the maker's rigid-body model, which knows neither friction nor payload."""
        data = self._nominal_data
        data.qpos[:], data.qvel[:], data.qacc[:] = target
        mujoco.mj_inverse(self._nominal_model, data)
        return data.qfrc_inverse.copy()

    @property
    def clearance(self) -> float:
        """Metres from the tool down to the surface's height; negative while pressing into it."""
        return float(self._data.geom("tool").xpos[2]) - 0.05 - SURFACE_HEIGHT

    def _sense(self) -> Reading:
        data = self._data
        signals = _NOISE * self._random.standard_normal((3, len(JOINTS)))
        signals += (data.qpos, data.qvel, data.qfrc_applied)
        return Reading(data.time, *signals)
