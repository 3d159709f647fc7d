"""The steps that the commands share: opening, showing progress, and writing results."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

from tqdm import tqdm

from lwsw_ros import _core
from lwsw_ros.cli.console import complain, printable, say, say_facts, say_table, with_flags
from lwsw_ros.evaluation.runs import Outcome
from lwsw_ros.evaluation.summary import score_table, verdict
from lwsw_ros.models.inverse_dynamics import InverseDynamics
from lwsw_ros.models.loading import load
from lwsw_ros.models.stream import Samples
from lwsw_ros.recordings.bags.bag import is_bag
from lwsw_ros.recordings.opening import open_recording
from lwsw_ros.recordings.plan import Plan
from lwsw_ros.recordings.recording import Recording
from lwsw_ros.recordings.selection import Selection
from lwsw_ros.recordings.survey import Survey, Watch

_FOR_TABLES = ("degrees", "radians", "columns", "rate", "time_unit")


def load_dynamics(path: Path) -> InverseDynamics:
    model = load(path)
    if not isinstance(model, InverseDynamics):
        raise ValueError(f"{path} holds a general {type(model).__name__}, not a robot's dynamics")
    return model


def open_all(stack: ExitStack, paths: Sequence[Path], selection: Selection) -> list[Recording]:
    if all(map(is_bag, paths)):
        for_tables = [name for name in _FOR_TABLES if getattr(selection, name)]
        if for_tables:
            raise ValueError(f"`{for_tables[0]}` is for tables; it has no effect on a bag")
    return [stack.enter_context(open_recording(path, selection)) for path in paths]


def progress(action: str) -> Watch:
    def watch(recording: Recording, blocks: Iterator[Samples]) -> Iterator[Samples]:
        with tqdm(
            desc=f"{action} {printable(recording.path.name)}",
            total=1000,
            bar_format="{l_bar}{bar}| {elapsed}<{remaining}",
            leave=False,
            disable=None,
        ) as bar:
            for block in blocks:
                yield block
                bar.update(min(int(1000 * recording.progress), 1000) - bar.n)

    return watch


def facts_of(survey: Survey) -> dict[str, str]:
    recording = survey.recording
    facts = {"joints": ", ".join(survey.joints)} | recording.choices
    facts["samples"] = f"{survey.count:,} at {survey.rate:.4g} Hz, {survey.seconds:.1f} s"
    if drops := [f"{n:,} {why.replace('_', ' ')}" for why, n in recording.drops.items() if n]:
        facts["dropped"] = ", ".join(drops)
    return facts


def say_plan(plan: Plan) -> None:
    for survey in plan.surveys:
        say(str(survey.recording.path))
        say_facts(facts_of(survey))
    if settings := plan.surveys[0].recording.selection.settings:
        say("Settings: " + ", ".join(f"{name}={value}" for name, value in settings.items()))


def warn(warnings: Sequence[str]) -> None:
    for warning in filter(None, warnings):
        complain("warning", warning)


def say_outcome(outcome: Outcome) -> None:
    say()
    say(outcome.method)
    say_table(score_table(outcome))
    say(f"  mean trust {outcome.mean_trust:.2f}")
    warn([verdict(outcome)])


def all_warnings(plan: Plan, outcome: Outcome) -> list[str]:
    return [text for text in [*plan.warnings, verdict(outcome)] if text]


def write_report(path: Path, model_path: Path, plan: Plan, outcome: Outcome, curve: str) -> None:
    from lwsw_ros.evaluation.report import render_report  # matplotlib loads slowly.

    recordings = [survey.recording for survey in plan.surveys]
    facts = {
        "recordings": ", ".join(recording.path.resolve().name for recording in recordings),
        "torque": ", ".join(dict.fromkeys(recording.source for recording in recordings)),
        "mean trust": f"{outcome.mean_trust:.2f}",
        "learning curve": curve,
    }
    warnings = [with_flags(text) for text in all_warnings(plan, outcome)]
    page = render_report(model_path.name, outcome, facts, warnings)
    _core.write_atomically(os.fsencode(path), page.encode(errors="replace"))
