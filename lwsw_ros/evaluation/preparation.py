"""The model that training starts from, set up as the node would."""

from collections.abc import Mapping
from typing import Any

from lwsw_ros.evaluation.runs import in_blocks
from lwsw_ros.models.inverse_dynamics import InverseDynamics
from lwsw_ros.models.parameters import declared, select
from lwsw_ros.recordings.plan import Plan
from lwsw_ros.recordings.survey import Survey

_CHECKED_SECONDS = 10


def prepare_model(
    plan: Plan, settings: Mapping[str, Any], resumed: InverseDynamics | None
) -> InverseDynamics:
    convention = select("convention", settings)
    if resumed is None:
        per_joint = [settings.get(name, ()) for name in ("command_scale", "effort_limit")]
        if "joints" not in settings and any(
            len(values) > 1 for values in [*per_joint, settings.get("joint_types", ())]
        ):
            raise ValueError("settings for each joint need `joints`, to fix their order")
        model = InverseDynamics(plan.joints, **select("dynamics", settings))
        sources = dict.fromkeys(survey.recording.source for survey in plan.surveys)
        model.set_convention(**{"target_source": ", ".join(sources)} | convention)
        return model
    for name, learnt in (("model", resumed.model), ("target", resumed.convention["target"])):
        if settings.get(name, learnt) != learnt:
            raise ValueError(f"`{name}` is {settings[name]}, but the saved model's is {learnt}")
    for survey in plan.surveys:
        if cause := disagreement(resumed, survey):
            raise ValueError(f"{survey.recording.path}: {cause}")
    # As in the node, a default changes nothing, and the record of the source stays.
    defaults = {parameter.name: parameter.default for parameter in declared("convention")}
    changes = {name: value for name, value in convention.items() if value != defaults[name]}
    if resumed.convention["target_source"]:
        changes.pop("target_source", None)
    resumed.set_convention(**changes)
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
