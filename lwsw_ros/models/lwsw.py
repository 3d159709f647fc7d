"""Local linear models, blended."""

from lwsw_ros.models.base import Regressor


class LWSW(Regressor):
    """Blends local linear models. It needs no parameters."""

    kind = "lwsw"
