"""What the user wants read from recordings."""

import math
from dataclasses import dataclass, field
from typing import Any

from lwsw_ros.models.parameters import select

TIME_UNITS = ("s", "ms", "us", "ns")


@dataclass(frozen=True)
class Selection:
    """Whatever is left empty is found from the recording."""

    topic: str = ""
    fields: str = ""
    columns: str = ""
    rate: float | None = None
    time_unit: str = ""
    degrees: bool = False
    radians: bool = False
    start: float = 0.0
    """Seconds from the start of each recording."""
    end: float = math.inf
    least_motion: float = 0.02
    """Radians or metres that a joint must travel to count as moving."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Those of the node's parameters that the user has set."""

    @property
    def stream(self) -> dict[str, Any]:
        return select("stream", self.settings)
