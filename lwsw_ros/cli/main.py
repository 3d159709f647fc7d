"""The entry point. Only the chosen command is imported, so that help comes at once."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from lwsw_ros.cli.console import complain

# Each is a module of this package, with `add_arguments(parser)` and `run(arguments) -> int`.
COMMANDS = {
    "demo": "Watch a simulated arm learn, over real ROS 2.",
    "train": "Learn a model from bags or tables, and say how good it is.",
    "eval": "Score a model on bags or tables.",
    "inspect": "Describe a model or a recording.",
}


def _parse(words: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="lwsw",
        description="Learn a robot's inverse dynamics from its motion.",
        epilog="Run `lwsw COMMAND --help` for a command's options.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name in words[:1]:
            module = import_module(f"lwsw_ros.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(words or ["--help"])


def main(words: Sequence[str] | None = None) -> int:
    try:
        arguments = _parse(sys.argv[1:] if words is None else words)
        status = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        complain("lwsw", "interrupted")
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        cause = error.strerror or str(error)
        complain("error", f"{os.fsdecode(error.filename)}: {cause}" if error.filename else cause)
    except ValueError as error:
        complain("error", str(error))
    return 1
