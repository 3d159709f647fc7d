"""`lwsw inspect`."""

import argparse
from pathlib import Path

from lwsw_ros.cli import options

_MODEL_SUFFIXES = (".lwsw", ".bin", ".xml")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path", type=Path, metavar="MODEL_OR_RECORDING", help="A model, bag or table."
    )
    options.add_reading_options(parser)


def _is_model(path: Path) -> bool:
    if path.is_dir():
        return False
    with path.open("rb") as file:
        return path.suffix.lower() in _MODEL_SUFFIXES or file.read(8) == b"LWSWMODL"


def run(arguments: argparse.Namespace) -> int:
    from lwsw_ros.cli.descriptions import describe_model, describe_recording

    if _is_model(arguments.path):
        describe_model(arguments.path)
    else:
        describe_recording(arguments.path, options.selection_of(arguments))
    return 0
