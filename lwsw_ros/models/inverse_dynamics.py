"""The torque that a robot's motion needs."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lwsw_ros import _core
from lwsw_ros.models.base import Floats, Model
from lwsw_ros.models.parameters import select


class Prediction(NamedTuple):
    effort: Floats
    """Shaped as the query, in the unit of the torque that was learnt."""
    std: Floats
    """The standard deviation of each effort."""
    trust: Floats
    """One per row, from 0 (a guess) to 1 (familiar motion)."""


class InverseDynamics(Model):
    """Learns effort from position, velocity and acceleration, given in SI units.

    Arguments are one sample, (n_joints,), or rows, (n, n_joints). A wrong shape or a value that
    is not finite raises ValueError and leaves the model as it was.
    """

    kind = "inverse_dynamics"

    def __init__(self, joints: Sequence[str], model: str = "lwsw", **parameters: Any) -> None:
        if isinstance(joints, str):
            raise ValueError(f"joints must be a list of names, not the text {joints!r}")
        self._handle = _core.InverseDynamics(list(joints), {"model": model, **parameters})

    def update(
        self, t: ArrayLike, q: ArrayLike, qd: ArrayLike, qdd: ArrayLike, tau: ArrayLike
    ) -> None:
        """Learn samples in order; `t` is in seconds."""
        self._handle.update(t, q, qd, qdd, tau)

    def predict(self, q: ArrayLike, qd: ArrayLike, qdd: ArrayLike) -> Prediction:
        """The effort in the terms in which it was learnt: no command convention, no limit."""
        return Prediction(*self._handle.predict(q, qd, qdd))

    def disagreement(self, q: ArrayLike, qd: ArrayLike, qdd: ArrayLike, tau: ArrayLike) -> str:
        """Why these samples cannot be of this robot in this unit and sign; empty if they can."""
        return _core.contradiction(self._handle, q, qd, qdd, tau)

    def explain(self, q: ArrayLike, qd: ArrayLike, qdd: ArrayLike) -> Floats:
        """The effort as the layers add up, (n, 4, n_joints).

        In order: the rigid body; with the features, such as friction; with the local models; with
        the recent error, which is the prediction. Other models than "lwsw" repeat the prediction.
        """
        return self._handle.explain(q, qd, qdd)

    def regimes(self, q: ArrayLike, qd: ArrayLike, qdd: ArrayLike) -> NDArray[np.int64]:
        """The active regime, (n, n_joints), which the joints share.

        By default 0 is free motion and 1 is contact with a surface. For "switching" it is the
        number of the piece, and for "lwpr" always 0.
        """
        return self._handle.regimes(q, qd, qdd).astype(np.int64)

    @property
    def joints(self) -> list[str]:
        return self._handle.record().joints

    @property
    def joint_types(self) -> list[str]:
        """Each joint's type, as given or as inferred so far."""
        return self._handle.joint_types()

    @property
    def model(self) -> str:
        return self._handle.record().model

    @property
    def n_samples(self) -> int:
        """Samples accepted, counted before any thinning."""
        return self._handle.record().n_samples

    @property
    def duration(self) -> float:
        """Seconds of data learnt."""
        return self._handle.record().duration

    @property
    def peak_effort(self) -> list[float]:
        """The largest effort that each joint has sustained; default limits derive from it."""
        return self._handle.record().peak_effort

    @property
    def convention(self) -> dict[str, Any]:
        """What the target was, and how the node turns answers into commands."""
        return self._handle.record().convention

    def set_convention(self, **parameters: Any) -> None:
        """Change the named entries of `convention`."""
        self._handle.set_convention(parameters)

    def resume_with(self, settings: Mapping[str, Any]) -> None:
        """Apply the node's settings as it does to a loaded model: refuse another `model` or
        `target`, and take over the rest of the convention."""
        self._handle.resume_with(select("dynamics", settings), select("convention", settings))

    def __repr__(self) -> str:
        return f"InverseDynamics({self.joints}, model={self.model!r}, n_samples={self.n_samples})"
