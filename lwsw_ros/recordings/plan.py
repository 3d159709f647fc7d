"""Deciding which joints of some recordings can be learnt, or refusing them with the cause."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from lwsw_ros.recordings.opening import blame
from lwsw_ros.recordings.recording import Recording
from lwsw_ros.recordings.survey import Survey, Watch
from lwsw_ros.recordings.topics import listed


class Plan(NamedTuple):
    surveys: list[Survey]
    """All of the same joints."""
    warnings: list[str]

    @property
    def joints(self) -> list[str]:
        return self.surveys[0].joints


def survey_all(recordings: Sequence[Recording], joints: Sequence[str], watch: Watch) -> Plan:
    surveys = []
    for recording in recordings:
        with blame(recording.path):
            surveys.append(
                Survey(recording, joints, watch) if joints else _open_survey(recording, watch)
            )
    return Plan(surveys, [f"{s.recording.path}: {text}" for s in surveys for text in s.warnings])


def _open_survey(recording: Recording, watch: Watch) -> Survey:
    survey = Survey(recording, (), watch)
    with_effort = [name for name, has_effort in recording.names.items() if has_effort]
    # The stream judges joints by half a second. A recording can show that there are more.
    if set(with_effort) > set(survey.joints):
        with suppress(ValueError):
            wider = Survey(recording, with_effort, watch)
            if wider.seconds > 0.9 * survey.seconds:
                return wider
        return Survey(recording, (), watch)
    return survey


def plan_training(found: Plan, keep_joints: bool, watch: Watch) -> Plan:
    """Leave out the joints that have no torque to learn, unless the user has chosen them."""
    _require_signal(found.surveys)
    usable = [j for j in found.joints if all(j in survey.driven for survey in found.surveys)]
    if not usable:
        each = "; ".join(f"{s.recording.path} has {listed(s.driven)}" for s in found.surveys)
        raise ValueError(f"the recordings have no usable joint in common: {each}")
    surveys, warnings = found.surveys, list(found.warnings)
    if keep_joints:
        if idle := [joint for joint in found.joints if joint not in usable]:
            warnings.append(f"the effort of {listed(idle)} never changes, and is learnt as it is")
    else:
        warnings += _left_out(surveys, usable)
        surveys = [s if s.joints == usable else Survey(s.recording, usable, watch) for s in surveys]
        _require_signal(surveys)
    if still := [j for j in surveys[0].joints if not any(j in s.moving for s in surveys)]:
        warnings.append(f"known at one position only, for lack of motion: {listed(still)}")
    return Plan(surveys, warnings)


def _require_signal(surveys: list[Survey]) -> None:
    if not any(survey.moving for survey in surveys):
        raise ValueError(f"{surveys[0].recording.path}: {surveys[0].why_no_motion()}")
    for survey in surveys:
        if not survey.driven:
            raise ValueError(f"{survey.recording.path}: {survey.why_no_torque()}")


def _left_out(surveys: list[Survey], usable: list[str]) -> list[str]:
    causes: dict[str, str] = {}
    for survey in surveys:
        for joint in survey.joints:
            if joint not in survey.driven:
                causes[joint] = "effort is zero or constant throughout"
            elif joint not in usable:
                causes.setdefault(joint, "not usable in every recording")
        for joint in survey.passed_over:
            causes.setdefault(joint, "effort is absent for some or all of the time")
    return [
        f"left out, as {cause}: {', '.join(j for j in causes if causes[j] == cause)}"
        for cause in dict.fromkeys(causes.values())
    ]
