"""The model that training starts from, set up as the node would."""

from collections.abc import Mapping
from typing import Any

from lwsw_ros.evaluation.runs import in_blocks
from lwsw_ros.models.inverse_dynamics import InverseDynamics
from lwsw_ros.models.parameters import select
from lwsw_ros.recordings.plan import Plan
from lwsw_ros.recordings.sources import require_command_terms
from lwsw_ros.recordings.survey import Survey

_CHECKED_SECONDS = 10


def prepare_model(
    plan: Plan, settings: Mapping[str, Any], resumed: InverseDynamics | None
) -> InverseDynamics:
    require_command_terms(settings)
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
    start = next(in_blocks(survey.samples(), round(_CHECKED_SECONDS * survey.rate)))
    return model.disagreement(*start[1:]) if model.n_samples else ""
