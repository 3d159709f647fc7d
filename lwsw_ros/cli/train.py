"""`lwsw train`."""

import argparse
from contextlib import ExitStack
from pathlib import Path

from lwsw_ros.cli import options
from lwsw_ros.cli.console import say
from lwsw_ros.cli.outputs import MODEL, REPORT, require_writable
from lwsw_ros.recordings.settings import LEARNING


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("recordings", nargs="+", type=Path, metavar="RECORDING", help=options.RECORDING_HELP)
    add("-o", "--output", type=Path, required=True, metavar="MODEL", help="The model to write.")
    add("--resume", type=Path, metavar="MODEL", help="Continue from this model.")
    report = parser.add_mutually_exclusive_group().add_argument
    report("--report", type=Path, metavar="HTML", help="The report to write. Default: MODEL.html.")
    report("--no-report", action="store_true", help="Write only the model.")
    options.add_reading_options(parser)
    options.add_parameters(parser, "the node's settings for the model", LEARNING)


def run(arguments: argparse.Namespace) -> int:
    from lwsw_ros.cli import session
    from lwsw_ros.evaluation.preparation import prepare_model
    from lwsw_ros.evaluation.runs import train
    from lwsw_ros.recordings.plan import plan_training, survey_all

    selection, output = options.selection_of(arguments), arguments.output
    report = None if arguments.no_report else arguments.report or Path(f"{output}.html")
    require_writable(output, MODEL, arguments.recordings)
    if report:
        require_writable(
            report, REPORT, [*arguments.recordings, output, arguments.resume or output]
        )
    resumed = session.load_dynamics(arguments.resume) if arguments.resume else None
    joints = resumed.joints if resumed else selection.stream.get("joints", [])
    with ExitStack() as stack:
        recordings = session.open_all(stack, arguments.recordings, selection)
        reading = session.progress("reading")
        plan = plan_training(survey_all(recordings, joints, reading), bool(joints), reading)
        model = prepare_model(plan, selection.settings, resumed)
        session.say_plan(plan)
        session.warn(plan.warnings)
        outcome = train(model, plan.surveys, session.progress("learning"))
    model.save(output)
    session.say_outcome(outcome)
    say()
    say(f"Saved {output}: {model.n_samples:,} samples, {model.duration:.1f} s.")
    if report:
        session.write_report(report, output, plan, outcome, "of this model, as it trained")
        say(f"Report: {report}")
    return 0
