"""What `lwsw inspect` prints."""

from contextlib import closing
from pathlib import Path
from typing import Any

from lwsw_ros.cli.console import say, say_facts, say_table, with_flags
from lwsw_ros.cli.session import facts_of, progress
from lwsw_ros.models.inverse_dynamics import InverseDynamics
from lwsw_ros.models.loading import load
from lwsw_ros.recordings.bags.bag import Bag, is_bag
from lwsw_ros.recordings.opening import blame, open_recording
from lwsw_ros.recordings.plan import plan_training, survey_all
from lwsw_ros.recordings.recording import Recording
from lwsw_ros.recordings.selection import Selection
from lwsw_ros.recordings.survey import Survey
from lwsw_ros.recordings.topics import listed


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return listed([_shown(item) for item in value]) or "not set"
    return f"{value:.4g}" if isinstance(value, float) else str(value) or "not set"


def describe_model(path: Path) -> None:
    model = load(path)
    say(f"{path}: {type(model).__name__}, {path.stat().st_size:,} bytes")
    if not isinstance(model, InverseDynamics):
        facts = {"inputs": model.n_in, "outputs": model.n_out, "local models": model.n_models}
        say_facts({name: _shown(value) for name, value in (facts | model.parameters).items()})
        return
    facts = {"model": model.model, "learnt": f"{model.n_samples:,} samples, {model.duration:.1f} s"}
    say_facts({name: _shown(value) for name, value in (facts | model.convention).items()})
    say()
    columns = model.joints, model.joint_types, model.n_models, model.peak_effort
    rows = [list(map(_shown, row)) for row in zip(*columns, strict=True)]
    say_table([["joint", "type", "local models", "peak effort"], *rows], text_columns=2)


def describe_recording(path: Path, selection: Selection) -> None:
    if not is_bag(path):
        with open_recording(path, selection) as table:
            say(f"{path}: table")
            _describe_joints(table)
        return
    from lwsw_ros.recordings.bags.recording import BagRecording  # Message types load slowly.

    with blame(path):
        bag = Bag(path)
    with closing(bag):
        say(f"{path}: bag, {bag.duration:.1f} s")
        rows = [
            [
                t.name,
                t.type,
                f"{t.count:,}",
                f"{t.count / bag.duration:.1f}" if bag.duration else "-",
            ]
            for t in sorted(bag.topics.values(), key=lambda topic: topic.name)
        ]
        say_table([["topic", "type", "messages", "mean Hz"], *rows], text_columns=2)
        say()
        try:
            recording = BagRecording(path, selection, bag)
        except ValueError as error:
            _say_refusal(path, error)
        else:
            _describe_joints(recording)


def _describe_joints(recording: Recording) -> None:
    joints, watch = recording.selection.stream.get("joints", []), progress("reading")
    try:
        found = survey_all([recording], joints, watch)
    except ValueError as error:
        say_facts(
            {"joints": listed(list(recording.names))} | recording.choices | _timing(recording)
        )
        _say_refusal(recording.path, error)
        return
    say_facts(facts_of(found.surveys[0]) | _timing(recording))
    say()
    say_table(_joint_table(found.surveys[0]))
    say()
    try:
        plan = plan_training(found, bool(joints), watch)
    except ValueError as error:
        _say_refusal(recording.path, error)
        return
    say(f"Can be learnt: {', '.join(plan.joints)}")
    for warning in plan.warnings:
        say(f"Note: {with_flags(warning)}")


def _say_refusal(path: Path, error: ValueError) -> None:
    say(f"Cannot be learnt as it is: {with_flags(str(error).removeprefix(f'{path}: '))}")


def _timing(recording: Recording) -> dict[str, str]:
    arrivals = recording.arrivals
    rate = f" at {(arrivals.count - 1) / arrivals.seconds:.4g} Hz" if arrivals.seconds else ""
    gaps = f"{arrivals.gaps}, the longest {arrivals.longest_gap:.3g} s" if arrivals.gaps else "none"
    if arrivals.steps_back:
        gaps += f"; time steps back {arrivals.steps_back} time(s)"
    return {"recorded": f"{arrivals.count:,} states{rate}", "gaps": gaps}


def _joint_table(survey: Survey) -> list[list[str]]:
    figures = survey.lowest, survey.highest, survey.speed, survey.least_effort, survey.most_effort
    rows = [["joint", "position from", "to", "top speed", "effort from", "to", "moves"]]
    for joint, *values in zip(survey.joints, *figures, strict=True):
        moves = "yes" if joint in survey.moving else "no"
        rows.append([joint, *(f"{value:.3f}" for value in values), moves])
    return rows
