"""The node's parameters that also apply to recordings, and their values from text."""

from typing import Any

from lwsw_ros.models.parameters import Parameter, declared
from lwsw_ros.recordings.sources import SOURCE_PARAMETERS

READING = [*SOURCE_PARAMETERS, *declared("stream")]
LEARNING = declared("dynamics", "convention")
_BOOLEANS = {"true": True, "false": False}


def convert(parameter: Parameter, text: Any) -> Any:
    """A value from a text or a list of texts. Raises ValueError, naming the parameter."""
    if not parameter.is_list:
        return _convert_item(parameter, text)
    # ROS has no way to write an empty list but [""].
    items = [item for item in (text if isinstance(text, list) else [text]) if item != ""]
    return [_convert_item(parameter, item) for item in items]


def _convert_item(parameter: Parameter, text: Any) -> Any:
    name, kind = parameter.name, parameter.item_type
    if not isinstance(text, str):
        raise ValueError(
            f"{name} must be {'a list of values' if parameter.is_list else 'one value'}"
        )
    if kind is str:
        if parameter.choices and text not in parameter.choices:
            raise ValueError(f"{name} is {text!r}; choose from {', '.join(parameter.choices)}")
        return text
    try:
        value = _BOOLEANS[text.lower()] if kind is bool else kind(text)
    except (KeyError, ValueError):
        raise ValueError(f"{name} is {text!r}, which is not a valid {kind.__name__}") from None
    if kind is not bool and not parameter.lowest <= value <= parameter.highest:
        raise ValueError(f"{name} is {text}, outside {parameter.lowest:g} to {parameter.highest:g}")
    return value
