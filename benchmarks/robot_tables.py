"""Real robots' recordings, and the protocol by which learners are scored on them."""

import copy
from typing import NamedTuple

import numpy as np
from harness import shared

from lwsw_ros import InverseDynamics

ROBOTS = ["sarcos", "ur10e", "panda", "kuka_lwr4", "baxter", "dvrk_psm"]


class Rows(NamedTuple):
    """The arguments of InverseDynamics.update."""

    t: np.ndarray
    q: np.ndarray
    qd: np.ndarray
    qdd: np.ndarray
    tau: np.ndarray

    def part(self, start: int | None, stop: int | None) -> "Rows":
        return Rows(*(column[start:stop] for column in self))

    def blocks(self, length: int) -> list["Rows"]:
        return [self.part(first, first + length) for first in range(0, len(self.t), length)]

    @property
    def motion(self) -> tuple[np.ndarray, ...]:
        return self.q, self.qd, self.qdd


class Robot:
    def __init__(self, name: str) -> None:
        data = np.load(shared(f"data/robots/{name}.npz"))
        rows = Rows(*(data[field].astype(float) for field in Rows._fields))
        self.train = rows.part(None, int(data["n_train"]))
        self.test = rows.part(int(data["n_train"]), None)
        self.blocks = self.test.blocks(int(data["rate"]) // 2)
        self.variance = rows.tau.var(axis=0)

    def errors(self, efforts: np.ndarray) -> np.ndarray:
        """The normalised squared error of each test row."""
        return np.mean((efforts - self.test.tau) ** 2 / self.variance, axis=1)


def trained(rows: Rows, start: InverseDynamics | None = None) -> InverseDynamics:
    """A new model, or a copy of `start`, that has learnt the rows."""
    joints = [f"joint{index}" for index in range(rows.q.shape[1])]
    model = InverseDynamics(joints) if start is None else copy.deepcopy(start)
    model.update(*rows)
    return model
