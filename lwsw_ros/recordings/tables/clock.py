"""Finding a table's time, in seconds."""

from dataclasses import dataclass

import numpy as np

from lwsw_ros.models.base import Floats
from lwsw_ros.models.stream import LONGEST_STEP
from lwsw_ros.recordings.selection import TIME_UNITS, Selection
from lwsw_ros.recordings.tables.columns import Columns
from lwsw_ros.recordings.tables.names import MEASURED, Column
from lwsw_ros.recordings.tables.table import BLOCK_ROWS, Table
from lwsw_ros.recordings.tables.units import TIME

_SECONDS = {word for word, scale in TIME.items() if scale == 1}
_NANOSECONDS = {"nanosec", "nanosecs", "nsec", "nsecs", "nanoseconds"}
_TIMES = {"t", "time", "times", "timestamp", "timestamps", "stamp", "elapsed", "datetime"}
_AROUND = {"field", "header", "ros", "sim", "wall", "unix", "epoch", "rel", "relative"}


@dataclass
class Clock:
    columns: list[Column]
    """None, a time, or seconds and nanoseconds."""
    scale: float
    """Seconds per unit of the first column or, if there is none, per row."""
    text: str

    def seconds(self, cells: Floats, first_row: int) -> Floats:
        if not self.columns:
            return np.arange(first_row, first_row + len(cells), dtype=np.float64) * self.scale
        return cells[:, 0] * self.scale + (cells[:, 1] * 1e-9 if len(self.columns) > 1 else 0.0)


def choose_clock(table: Table, columns: Columns, selection: Selection) -> Clock:
    if selection.rate is None:
        if len(columns.time) > 2:
            raise ValueError("--columns takes one for time, or two: seconds and nanoseconds")
        candidates = [columns.time] if columns.time else _candidates(columns)
        for candidate in candidates:
            cells = _preview(table, candidate, columns.position[0])
            unscaled = Clock(candidate, 1.0, "").seconds(cells, 0)
            steps = np.diff(unscaled)
            if (steps > 0).any():
                step = float(np.median(steps[steps > 0]))
                unit = _unit(table, candidate, selection, float(np.median(unscaled)), step)
                titles = " and ".join(column.title for column in candidate)
                return Clock(candidate, TIME[unit], f"{titles} ({unit})")
        if candidates and not table.rate:
            raise ValueError(
                f"the time in {candidates[0][0].title} does not advance; the rows must be in "
                "order of time. If they are, pass --rate HZ"
            )
    rate = selection.rate or table.rate
    if not rate or not 0 < rate < 1e6:
        raise ValueError(
            "no time column; pass the rows per second with --rate HZ, or name the column with "
            "--columns time=NAME"
        )
    return Clock([], 1 / rate, f"row number at {rate:g} Hz")


def _candidates(columns: Columns) -> list[list[Column]]:
    """The message's own stamp first, as the node prefers it to the time of arrival."""
    topic = columns.position[0].topic.lower()
    near = [
        (column, set(column.words) - _AROUND - MEASURED)
        for column in columns.every
        if column.topic.lower() in ("", topic, f"{topic}/header", f"{topic}/header/stamp")
    ]
    seconds = [c for c, words in near if words & _SECONDS and words <= _SECONDS | _TIMES]
    fractions = [c for c, words in near if words & _NANOSECONDS and words <= _NANOSECONDS | _TIMES]
    pairs = [[seconds[0], fractions[0]]] if seconds and fractions else []
    singles = [c for c, words in near if words - {"min"} and words <= _TIMES | TIME.keys()]
    singles.sort(key=lambda c: (bool(MEASURED.intersection(c.words)), "stamp" not in c.words))
    return pairs + [[column] for column in singles]


def _preview(table: Table, time: list[Column], position: Column) -> Floats:
    """The time cells of the first rows that have a position."""
    cells = np.empty((0, len(time) + 1))
    for _, block in table.blocks([column.number for column in [*time, position]]):
        cells = np.vstack([cells, block[np.isfinite(block).all(axis=1)]])
        if len(cells) >= BLOCK_ROWS:
            break
    return cells


def _unit(table: Table, time: list[Column], selection: Selection, size: float, step: float) -> str:
    if len(time) > 1:
        return "s"
    if selection.time_unit:
        return selection.time_unit
    for word in (time[0].unit, *time[0].words):
        if word in TIME:
            return word
    if table.header and table.header[0].lower() == "%time":
        return "ns"  # rostopic echo -p
    for unit in TIME_UNITS:
        scale = TIME[unit]
        if 1e9 < size * scale < 4e9 and 1e-5 < step * scale <= LONGEST_STEP:
            return unit  # A date of this century.
    if time[0].unit:
        raise ValueError(f"{time[0].title} is in no known unit; pass --time-unit or --rate HZ")
    if step > LONGEST_STEP:
        raise ValueError(
            f"{time[0].title} advances by {step:g} a row, too much for seconds; pass --time-unit "
            "ms, us or ns, or --rate HZ if it counts rows"
        )
    return "s"
