"""`lwsw inspect`."""

import argparse
from pathlib import Path

from lwsw_ros.cli import options
from lwsw_ros.cli.outputs import MODEL

_REFERENCE_SUFFIXES = (".bin", ".xml")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", type=Path, metavar="MODEL_OR_RECORDING", help="A model, bag or table."
    )
    options.add_reading_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from lwsw_ros.cli.descriptions import describe_model, describe_recording

    if MODEL.describes(arguments.path) or arguments.path.suffix.lower() in _REFERENCE_SUFFIXES:
        describe_model(arguments.path)
    else:
        describe_recording(arguments.path, options.selection_of(arguments))
    return 0
