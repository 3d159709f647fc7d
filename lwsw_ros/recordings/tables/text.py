"""Tables as text: any usual separator, decimal points or commas, with or without a header."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timezone
from itertools import islice, zip_longest
from operator import itemgetter
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from lwsw_ros.recordings.tables.table import BLOCK_ROWS, Block, Table

_SAMPLE_LINES = 200
_LONGEST_LINE = 1 << 22
_SEPARATORS = ",;\t| "
_NUMBER = re.compile(r"\s*[-+−]?(\d+([.,]\d*)?(e[-+]?\d+)?|[.,]\d+|nan|inf)\s*", re.I)
_EMPTY = {"", "na", "n/a", "#n/a", "null", "none", "-"}
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
"""A number whose mark may part either the thousands or the decimals."""
_UNREADABLE_SHARE = 0.05
"""With more unreadable rows than this, the fault is in how we read them, not in the rows."""

Row = list[str]


def _rows(lines: Iterable[str], separator: str) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _numbers(row: Row) -> list[str]:
    return list(filter(_NUMBER.fullmatch, row))


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _trimmed(row: Row) -> Row:
    return row[: max((i + 1 for i, cell in enumerate(row) if cell.strip()), default=0)]


def _echo_header(row: Row) -> Row:
    """The header that `ros2 topic echo --csv` leaves out, if the row is a JointState of its."""
    joints = next((i for i, cell in enumerate(row[3:]) if _NUMBER.fullmatch(cell)), 0)
    if not (joints and row[0].isdigit() and row[1].isdigit()):
        return []
    # Of two arrays, the second could be either velocity or effort.
    arrays = {2: ["position"], 3: ["position", "unknown"], 4: ["position", "velocity", "effort"]}
    count, rest = divmod(len(row) - 3, joints)
    if rest or count not in arrays:
        return []
    names = [f"{array}{joint}" for array in ["name", *arrays[count]] for joint in range(joints)]
    return ["sec", "nanosec", "frame_id", *names]


class TextTable(Table):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        with self._open() as file:
            lines = list(islice(iter(lambda: file.readline(_LONGEST_LINE), ""), _SAMPLE_LINES))
        if not lines:
            raise ValueError("the file is empty")
        if "\0" in lines[0] or max(map(len, lines)) >= _LONGEST_LINE:
            raise ValueError("not a bag, a .npz or .mat file, or a table saved as UTF-8 text")
        samples = {separator: self._sample(lines, separator) for separator in _SEPARATORS}
        self._separator = max(
            samples, key=lambda s: sum(len("".join(_numbers(row))) for row in samples[s])
        )
        rows = samples[self._separator]
        self._first_line = self._find_header(rows)
        digits = "".join(cell for row in rows[self._first_line :] for cell in _numbers(row))
        self._decimal_comma = digits.count(",") > digits.count(".")

    def _open(self) -> TextIO:
        return self._path.open(encoding="utf-8-sig", errors="replace", newline="")

    @staticmethod
    def _sample(lines: list[str], separator: str) -> list[Row]:
        try:
            return [next(_rows([line.replace("\0", "")], separator), []) for line in lines]
        except csv.Error:
            return []

    def _find_header(self, rows: list[Row]) -> int:
        """Set `header` and `width`, and return the index of the first line of data."""
        numeric = [i for i, row in enumerate(rows) if len(_numbers(row)) >= 2]
        if not numeric:
            raise ValueError(f"no rows of numbers in the first {_SAMPLE_LINES} lines")
        width = Counter(len(rows[i]) for i in numeric).most_common(1)[0][0]
        data = [i for i in numeric if len(rows[i]) == width]
        first, self.width = data[0], max(len(_trimmed(rows[i])) for i in data)
        if rows[first] == [str(column) for column in range(width)]:
            return first + 1  # What pandas writes for columns without names.
        above = [_trimmed(row) for row in rows[:first] if 2 * _filled(row) > self.width]
        above = [row for row in above if 2 * len(_numbers(row)) < len(row)]
        if self._separator == " ":
            above = [row[1:] if row[0] in "#%" else row for row in above]
        fitting = [row for row in above if self.width <= len(row) <= width]
        if fitting:
            names = max(fitting, key=lambda row: len(set(row)))
            units = fitting[-1] if fitting[-1] is not names else []
            self.header = [
                f"{name.strip()} [{unit.strip(' []()')}]" if unit.strip() else name.strip()
                for name, unit in zip_longest(names, units[: len(names)], fillvalue="")
            ]
        else:
            self.header = _echo_header(_trimmed(rows[first]))
        self.width = len(self.header) or self.width
        return first

    def blocks(self, numbers: Sequence[int], texts: Sequence[int] = ()) -> Iterator[Block]:
        size = self._path.stat().st_size
        values: list[float] = []
        shared: tuple[str, ...] = ()
        with self._open() as file:
            for row_texts, row_values in self._read(file, numbers, texts):
                if values and (row_texts != shared or len(values) >= BLOCK_ROWS * len(numbers)):
                    self.progress = file.buffer.tell() / size
                    yield shared, np.array(values).reshape(-1, len(numbers))
                    values = []
                shared = row_texts
                values += row_values
        if values:
            yield shared, np.array(values).reshape(-1, len(numbers))

    def _read(
        self, file: TextIO, numbers: Sequence[int], texts: Sequence[int]
    ) -> Iterator[tuple[tuple[str, ...], list[float]]]:
        # The extra index makes itemgetter return a tuple, however few cells are wanted.
        indices = [*numbers, *texts, 0]
        pick, count = itemgetter(*indices), len(numbers)
        quick = self._number if self._decimal_comma else float
        reader = _rows(islice(file, self._first_line, None), self._separator)
        good = bad = 0
        first_fault = ""
        while True:
            try:
                row = next(reader)
                if len(row) != self.width and not self._fits(row):
                    if not _filled(row):
                        continue
                    raise ValueError(f"has {len(row)} cells, not {self.width}")
                cells = pick(row)
                try:
                    values = list(map(quick, cells[:count]))
                except ValueError:
                    values = list(map(self._number, cells[:count]))
            except StopIteration:
                break
            except (ValueError, csv.Error) as error:
                bad += 1
                first_fault = first_fault or f"line {self._first_line + reader.line_num} {error}"
                continue
            good += 1
            yield cells[count:-1], values
        if bad > max(3, _UNREADABLE_SHARE * (good + bad)):
            raise ValueError(f"{bad} of {good + bad} rows cannot be read; {first_fault}")
        if bad:
            self.damage = [f"{bad} cut-short or unreadable row(s) left out; {first_fault}"]

    def _fits(self, row: Row) -> bool:
        return len(row) > self.width and not _filled(row[self.width :])

    def _number(self, cell: str) -> float:
        text = cell.strip().replace("−", "-")
        if text.lower() in _EMPTY:
            return math.nan
        grouped = _GROUPED.fullmatch(text)
        if not grouped or (grouped[1] == ",") == self._decimal_comma:
            with suppress(ValueError):
                return float(text.replace(",", "."))
        try:
            moment = datetime.fromisoformat(text.replace("Z", "+00:00"))
        except ValueError:
            mark = "comma" if self._decimal_comma else "point"
            raise ValueError(f"has {cell[:40]!r}, not a number with a decimal {mark}") from None
        return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
