"""What text and array tables have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from lwsw_ros.models.base import Floats

BLOCK_ROWS = 2048

Texts = tuple[str, ...]
Block = tuple[list[Texts], Floats]
"""Some rows' text cells, if any were asked for, and their numbers."""


class Table(ABC):
    def __init__(self) -> None:
        self.header: list[str] = []
        """Empty if the columns have no names."""
        self.stray_names = 0
        """The length of a would-be header that does not fit the rows."""
        self.width = 0
        self.rate: float | None = None
        """Rows per second, if the file states it."""
        self.joints: list[str] = []
        """The joints' names, if the file lists them apart from the columns."""
        self.progress = 0.0
        """The share of the file that `blocks` has read."""
        self.damage: list[str] = []
        """What `blocks` had to leave out."""

    @abstractmethod
    def blocks(self, numbers: Sequence[int], texts: Sequence[int] = ()) -> Iterator[Block]:
        """These columns of every row, with NaN for an empty cell."""
