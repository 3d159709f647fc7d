"""Parameter declarations as launch arguments."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from ament_index_python.packages import get_package_share_path
from launch.actions import DeclareLaunchArgument
from launch_ros.parameter_descriptions import ParameterValue

from lwsw_ros.models.parameters import Parameter
from lwsw_ros.nodes.declarations import LEARNER_PARAMETERS


def arguments(parameters: Sequence[Parameter]) -> list[Any]:
    """An argument for each. They are empty unless given, so that parameter files take effect."""
    return [
        DeclareLaunchArgument(
            p.name, default_value="", description=f"{p.text} If not given: {p.default!r}."
        )
        for p in parameters
    ]


def given_values(context: Any, parameters: Sequence[Parameter]) -> dict[str, Any]:
    texts = context.launch_configurations
    return {p.name: _value(p, texts[p.name]) for p in parameters if texts[p.name]}


def learner_arguments(namespace: str) -> list[Any]:
    presets = sorted(path.stem for path in _presets().glob("*.yaml"))
    return [
        DeclareLaunchArgument(
            "preset", default_value="none", choices=["none", *presets], description="The arm."
        ),
        DeclareLaunchArgument(
            "params_file", default_value="", description="A parameter file, over the preset."
        ),
        DeclareLaunchArgument(
            "namespace", default_value=namespace, description="The namespace of the nodes."
        ),
        *arguments(LEARNER_PARAMETERS),
    ]


def learner_parameters(context: Any) -> list[Any]:
    """The preset, the parameter file and the arguments, each over the one before."""
    texts = context.launch_configurations
    files = [] if texts["preset"] == "none" else [_presets() / f"{texts['preset']}.yaml"]
    if texts["params_file"]:
        # launch_ros would only warn of a missing file, and run on the defaults.
        files.append(Path(texts["params_file"]).expanduser().resolve(strict=True))
    return [*files, given_values(context, LEARNER_PARAMETERS)]


def _presets() -> Path:
    return get_package_share_path("lwsw_ros") / "config"


def _value(parameter: Parameter, text: str) -> Any:
    try:
        if parameter.is_list:
            # Read as text, so that a joint named 1 or on keeps its name.
            items = yaml.load(f"[{text.strip().strip('[]')}]", yaml.BaseLoader)
            return ParameterValue([parameter.item_type(item) for item in items])
        if parameter.item_type is bool:
            return {"true": True, "false": False}[text.lower()]
        if parameter.item_type is str:
            return ParameterValue(text, value_type=str)
        return parameter.item_type(text)
    except (ValueError, KeyError, TypeError, yaml.YAMLError):
        raise ValueError(f"cannot read {parameter.name}:={text}. {parameter.text}") from None
