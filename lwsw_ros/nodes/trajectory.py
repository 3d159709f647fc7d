"""~/predict_trajectory: feed-forward effort for each point of a JointTrajectory."""

from array import array
from typing import Any

import numpy as np

from lwsw_ros import _core
from lwsw_ros.models.base import Floats
from lwsw_ros.srv import PredictTrajectory

MOST_POINTS = 100_000
_Response = PredictTrajectory.Response


def fill_effort(model: Any, trajectory: Any) -> Any:
    """The response for a trajectory, from one served model."""
    response = _Response(status=_Response.NOT_READY, model_version=model.version)
    if not model.ready:
        response.message = "too little has been learnt yet"
    elif not model.record.convention_known:
        response.message = _core.UNKNOWN_CONVENTION
    elif model.doubted:
        response.message = "the loaded model disagrees with the robot; see the learner's ~/status"
    else:
        try:
            _fill(model, trajectory, response)
        except ValueError as error:
            response.status, response.message = _Response.BAD_REQUEST, str(error)
    return response


def _fill(model: Any, trajectory: Any, response: Any) -> None:
    joints = model.record.joints
    names = list(trajectory.joint_names) or joints
    if sorted(names) != sorted(joints):
        raise ValueError(f"joint_names must be the model's, in any order: {joints}")
    status, effort, trust = model.answer_rows(names, *_motion(trajectory.points, len(names)))
    if (status >= _Response.NOT_READY).any():
        raise ValueError(f"the model has no answer for point {status.argmax()}")
    # In proportion to trust, so that the effort has no step where the model's knowledge ends.
    effort *= np.minimum(1, trust / _core.LEAST_TRUST)[:, None]
    for point, row in zip(trajectory.points, effort, strict=True):
        point.effort = array("d", row.tobytes())
    response.trajectory = trajectory
    response.trust = array("d", trust.tobytes())
    response.status = _Response.OK
    for kind, what in [
        (_Response.LIMITED, "is clipped to its limit"),
        (_Response.LOW_TRUST, "fades, for the motion is unfamiliar,"),
    ]:
        if (points := np.flatnonzero(status == kind)).size:
            response.status = kind
            response.message = f"the effort {what} at {points.size} points from point {points[0]}"


def _motion(points: Any, joints: int) -> tuple[Floats, Floats, Floats]:
    if not 1 <= len(points) <= MOST_POINTS:
        raise ValueError(f"a trajectory has 1 to {MOST_POINTS} points, not {len(points)}")

    def table(field: str) -> Floats:
        rows = [getattr(point, field) for point in points]
        for index, row in enumerate(rows):
            if len(row) != joints:
                raise ValueError(f"point {index} has {len(row)} {field} for {joints} joints")
        return np.frombuffer(b"".join(rows)).reshape(-1, joints)

    positions, velocities = table("positions"), table("velocities")
    if len(points) == 1 or any(point.accelerations for point in points):
        return positions, velocities, table("accelerations")
    times = [point.time_from_start.sec + 1e-9 * point.time_from_start.nanosec for point in points]
    if (np.diff(times) <= 0).any():
        raise ValueError("time_from_start must rise, for accelerations to be estimated")
    return positions, velocities, np.gradient(velocities, times, axis=0)
