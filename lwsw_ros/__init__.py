"""Online learning of a robot's inverse dynamics. Importing this package never imports ROS."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lwsw_ros.models.inverse_dynamics import InverseDynamics as InverseDynamics
    from lwsw_ros.models.loading import load as load
    from lwsw_ros.models.lwpr import LWPR as LWPR
    from lwsw_ros.models.lwsw import LWSW as LWSW
    from lwsw_ros.models.switching import SwitchingModel as SwitchingModel

# Imported on first use, so that `lwsw --help` need not wait for NumPy.
_MODULES = {
    "LWPR": "lwpr",
    "LWSW": "lwsw",
    "InverseDynamics": "inverse_dynamics",
    "SwitchingModel": "switching",
    "load": "loading",
}
__all__ = ["LWPR", "LWSW", "InverseDynamics", "SwitchingModel", "load"]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"lwsw_ros.models.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
