"""`lwsw eval`."""

import argparse
import json
from contextlib import ExitStack
from pathlib import Path

from lwsw_ros.cli import options
from lwsw_ros.cli.console import say
from lwsw_ros.cli.outputs import REPORT, require_writable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model_file", type=Path, metavar="MODEL", help="Only ever read.")
    add("recordings", nargs="+", type=Path, metavar="RECORDING", help=options.RECORDING_HELP)
    add(
        "--streaming",
        action="store_true",
        help="Learn each half second after predicting it, as the node does. Default: frozen.",
    )
    add("--json", action="store_true", help="Print the scores as JSON.")
    add("--report", type=Path, metavar="HTML", help="Write a report with plots, as one file.")
    options.add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from lwsw_ros.cli import session
    from lwsw_ros.evaluation.preparation import disagreement
    from lwsw_ros.evaluation.runs import evaluate
    from lwsw_ros.evaluation.summary import as_json
    from lwsw_ros.recordings.plan import survey_all

    selection, streaming = options.selection_of(arguments), arguments.streaming
    if arguments.report:
        require_writable(arguments.report, REPORT, [arguments.model_file, *arguments.recordings])
    model = session.load_dynamics(arguments.model_file)
    with ExitStack() as stack:
        recordings = session.open_all(stack, arguments.recordings, selection)
        plan = survey_all(recordings, model.joints, session.progress("reading"))
        if not arguments.json:
            session.say_plan(plan)
            say(f"The model learnt from: {model.convention['target_source'] or 'not recorded'}")
        for survey in plan.surveys:
            if cause := disagreement(model, survey):
                plan.warnings.append(f"{survey.recording.path}: {cause}")
        session.warn(plan.warnings)
        watch = session.progress("scoring")
        outcome = evaluate(model, plan.surveys, watch, streaming, bool(arguments.report))
    if arguments.json:
        mode = "streaming" if streaming else "frozen"
        warnings = session.all_warnings(plan, outcome)
        print(json.dumps({"mode": mode, **as_json(outcome), "warnings": warnings}, indent=2))
    else:
        session.say_outcome(outcome)
    if arguments.report:
        curve = "of this model" if streaming else "of a new model, taught these recordings alone"
        session.write_report(arguments.report, arguments.model_file, plan, outcome, curve)
        if not arguments.json:
            say(f"Report: {arguments.report}")
    return 0
