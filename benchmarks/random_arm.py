"""Data from a random arm of any number of joints, to which nothing was tuned."""

import mujoco
import numpy as np


def random_arm_samples(joints: int, seconds: float, rate: float, seed: int) -> np.ndarray:
    """Rows of time, then all positions, velocities, accelerations and efforts."""
    random = np.random.default_rng(seed)

    def numbers(low: float, high: float, count: int = 3) -> str:
        return " ".join(map(str, random.uniform(low, high, count)))

    links = "".join(
        f'<body pos="{numbers(-0.15, 0.15)}"><joint axis="{numbers(-1, 1)}" armature="0.05"/>'
        f'<geom size="0.05" pos="{numbers(-0.1, 0.1)}" mass="{numbers(0.5, 3, 1)}" contype="0"/>'
        for _ in range(joints)
    )
    model = mujoco.MjModel.from_xml_string(
        f"<mujoco><worldbody>{links}{'</body>' * joints}</worldbody></mujoco>"
    )
    data = mujoco.MjData(model)
    t = np.arange(0, seconds, 1 / rate)
    frequency = random.uniform(0.3, 2.5, (joints, 3))
    phase = frequency * t[:, None, None] + random.uniform(0, 6, (joints, 3))
    q = 0.35 * np.sin(phase).sum(-1)
    qd = 0.35 * (frequency * np.cos(phase)).sum(-1)
    qdd = -0.35 * (frequency**2 * np.sin(phase)).sum(-1)
    tau = 0.6 * np.sign(qd) + 0.4 * qd + 0.05 * random.standard_normal(q.shape)
    for row in range(len(t)):
        data.qpos[:], data.qvel[:], data.qacc[:] = q[row], qd[row], qdd[row]
        mujoco.mj_inverse(model, data)
        tau[row] += data.qfrc_inverse
    return np.column_stack([t, q, qd, qdd, tau])
