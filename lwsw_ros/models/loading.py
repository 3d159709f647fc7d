"""Opening a model file of any kind."""

import os
from typing import Any

from lwsw_ros import _core
from lwsw_ros.models.base import FilePath
from lwsw_ros.models.inverse_dynamics import InverseDynamics
from lwsw_ros.models.lwpr import LWPR
from lwsw_ros.models.lwsw import LWSW
from lwsw_ros.models.reference_files import read_reference_file
from lwsw_ros.models.switching import SwitchingModel

_CLASSES = {cls.kind: cls for cls in (InverseDynamics, LWPR, LWSW, SwitchingModel)}


def load(path: FilePath) -> Any:
    """The model in a file. Raises OSError, or ValueError if the file holds no sound model."""
    try:
        kind, handle = LWPR.kind, read_reference_file(path)
        if handle is None:
            kind, handle = _core.from_file(os.fsencode(path))
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None
    model = object.__new__(_CLASSES[kind])
    model._handle = handle
    return model
