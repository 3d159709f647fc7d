"""The options that the commands share. Those of the node derive from its declarations."""

import argparse
import math
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from lwsw_ros.cli.console import complain, flag_of, with_flags
from lwsw_ros.models.parameters import Parameter
from lwsw_ros.recordings.selection import TIME_UNITS, Selection
from lwsw_ros.recordings.settings import LEARNING, READING, convert

RECORDING_HELP = "A ROS 2 bag (folder, .db3 or .mcap), a ROS 1 .bag, or a table (text, .npz, .mat)."


def amount(text: str) -> float:
    value = float(text)
    if not 0 <= value < math.inf:
        raise ValueError(text)
    return value


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    reading = parser.add_argument_group("what to read (found from the recording if left out)")
    add = reading.add_argument
    add("--topic", "--state-topic", help="The topic with the joint states.")
    add(
        "--fields",
        metavar="MAP",
        help="Its fields, if it is no JointState: position=q,velocity=dq,effort=tau_J",
    )
    add(
        "--columns",
        metavar="MAP",
        help="A table's columns, by number from 1 or by name: "
        "time=1,position=2-7,velocity=8-13,effort=14-19 or 'effort=tau_cmd_*'",
    )
    add("--rate", type=amount, metavar="HZ", help="Rows per second, for a table with no time.")
    add("--time-unit", choices=TIME_UNITS, help="The unit of a table's time column.")
    unit = reading.add_mutually_exclusive_group().add_argument
    unit("--degrees", action="store_true", help="A table's angles are in degrees.")
    unit("--radians", action="store_true", help="They are in radians, however large.")
    add("--start", type=amount, metavar="S", help="Begin this many seconds into each recording.")
    add("--end", type=amount, metavar="S", help="Stop this many seconds into each recording.")
    add(
        "--least-motion",
        type=amount,
        metavar="RAD",
        help=f"The travel at which a joint counts as moving. Default: {Selection.least_motion}.",
    )
    group = add_parameters(parser, "the node's settings for the stream", READING)
    group.add_argument(
        "--params-file",
        type=Path,
        metavar="YAML",
        help="The node's ROS parameter file. Flags override it.",
    )


def add_parameters(
    parser: argparse.ArgumentParser, title: str, parameters: Sequence[Parameter]
) -> Any:
    group = parser.add_argument_group(title)
    for parameter in parameters:
        default = parameter.default if parameter.is_list else [parameter.default]
        shown = f"{' '.join(map(str, default))} {parameter.unit}".strip() if any(default) else ""
        text = with_flags(parameter.text) + (f" Default: {shown}." if shown else "")
        kind = {str: "NAME", bool: "{true,false}"}.get(parameter.item_type, "X")
        group.add_argument(
            flag_of(parameter.name),
            nargs="+" if parameter.is_list else None,
            metavar=f"{{{','.join(parameter.choices)}}}" if parameter.choices else kind,
            help=text.replace("%", "%%"),
        )
    return group


def selection_of(arguments: argparse.Namespace) -> Selection:
    given = {name: value for name, value in vars(arguments).items() if value is not None}
    settings = _read_file(arguments.params_file) if arguments.params_file else {}
    given.setdefault("topic", settings.pop("state_topic", ""))
    for parameter in [*READING, *LEARNING]:
        if (text := given.get(parameter.name)) is not None:
            items = ",".join(text).split(",") if parameter.is_list else text
            settings[parameter.name] = convert(parameter, items)
    # An empty value, as a parameter file may spell out, asks for nothing.
    given["settings"] = {name: v for name, v in settings.items() if v not in ("", [])}
    selection = Selection(**{f.name: given[f.name] for f in fields(Selection) if f.name in given})
    if selection.end <= selection.start:
        raise ValueError("--end must be after --start")
    return selection


def _read_file(path: Path) -> dict[str, Any]:
    from difflib import get_close_matches

    from lwsw_ros.recordings.opening import blame
    from lwsw_ros.recordings.parameter_file import read_parameter_file

    parameters = [*READING, *LEARNING, Parameter("state_topic", "", "As --topic.", str)]
    with blame(path):
        settings, others = read_parameter_file(path, parameters)
    for name in others:
        for meant in get_close_matches(name.lower(), [p.name for p in parameters], 1, 0.85):
            complain("warning", f"{path}: {name} is ignored; is {meant} meant?")
    return settings
