"""The model that training starts from, set up as the node would, and what it may be taught."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

from lwsw_ros import _core
from lwsw_ros.models.inverse_dynamics import InverseDynamics
from lwsw_ros.models.parameters import select
from lwsw_ros.recordings.plan import Plan
from lwsw_ros.recordings.sources import require_command_terms
from lwsw_ros.recordings.survey import Survey
from lwsw_ros.recordings.topics import listed

_CHECKED_SECONDS = 10


def prepare_model(
    plan: Plan, settings: Mapping[str, Any], resumed: InverseDynamics | None
) -> InverseDynamics:
    require_command_terms(settings)
    _refuse_dead_joints(plan, resumed)
    if resumed is None:
        convention = select("convention", settings)
        per_joint = [settings.get(name, ()) for name in ("command_scale", "effort_limit")]
        if "joints" not in settings and any(
            len(values) > 1 for values in [*per_joint, settings.get("joint_types", ())]
        ):
            raise ValueError("settings for each joint need `joints`, to fix their order")
        model = InverseDynamics(plan.joints, **select("dynamics", settings))
        sources = dict.fromkeys(survey.recording.source for survey in plan.surveys)
        model.set_convention(**{"target_source": ", ".join(sources)} | convention)
        return model
    resumed.resume_with(settings)
    for survey in plan.surveys:
        if cause := disagreement(resumed, survey):
            raise ValueError(f"{survey.recording.path}: {cause}")
    return resumed


def _refuse_dead_joints(plan: Plan, resumed: InverseDynamics | None) -> None:
    """A sensor that has died would erase what is known of its joint."""
    known = {joint for survey in plan.surveys for joint in survey.driven}
    if resumed:
        known.update(compress(resumed.joints, resumed.peak_effort))
    for survey in plan.surveys:
        if dead := [joint for joint in survey.dead if joint in known]:
            raise ValueError(
                f"{survey.recording.path}: the effort of {listed(dead)} never changes here, and "
                "would undo what is learnt elsewhere; leave this recording out"
            )


def require_same_robot(model: InverseDynamics, learnt: Sequence[Survey], survey: Survey) -> None:
    """For a recording that follows others."""
    # After little motion, a model's guesses far from it are no evidence.
    novice = sum(earlier.seconds_of_motion for earlier in learnt) < _CHECKED_SECONDS
    if cause := _contradiction(model, survey, trusted_only=novice):
        cause = cause.partition(": ")[2].partition(";")[0]
        raise ValueError(
            f"{survey.recording.path} disagrees with the recordings before it: {cause}; check that "
            "they are of one robot, and of the same torque in the same unit"
        )


def disagreement(model: InverseDynamics, survey: Survey) -> str:
    """Why the recording's torque cannot be the one that the model learnt; or empty."""
    learnt = model.convention["target_source"]
    if survey.recording.source not in learnt and (
        learnt.partition(" ")[0] in survey.recording.unasked_topics
    ):
        return (
            f"the model learnt {learnt}, which is in this bag, but {survey.recording.source} "
            "is being read; choose with --torque-topic or --topic"
        )
    return _contradiction(model, survey)


def _contradiction(model: InverseDynamics, survey: Survey, trusted_only: bool = False) -> str:
    _, *signals = survey.first_seconds_of_motion(_CHECKED_SECONDS)
    if trusted_only:
        telling = model.predict(*signals[:3]).trust >= _core.LEAST_TRUST
        if telling.mean() < 0.1:
            return ""
        signals = [signal[telling] for signal in signals]
    return model.disagreement(*signals) if model.n_samples else ""
