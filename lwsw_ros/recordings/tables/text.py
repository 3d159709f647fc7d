"""Tables as text: any usual separator, decimal points or commas, with or without a header."""

import csv
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timezone
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from lwsw_ros.recordings.tables.table import BLOCK_ROWS, Block, Table, Texts
from lwsw_ros.recordings.tables.units import is_unit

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


@dataclass
class _Faults:
    count: int = 0
    first: str = ""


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
        self._titles: Row = []
        """The header's row as it stands in the file."""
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
        above = [_trimmed(row) for row in rows[:first] if 2 * len(_numbers(row)) < _filled(row)]
        if self._separator == " ":
            above = [row[1:] if row[0] in "#%" else row for row in above]
        wide = [row for row in above if 2 * _filled(row) > self.width]
        fitting = [row for row in wide if self.width <= len(row) <= width]
        if fitting:
            self._titles = names = max(fitting, key=lambda row: len(set(row)))
            below = above[above.index(names) + 1 :]
            units = next((row for row in below if any(map(is_unit, row))), [])
            self.header = [
                f"{name.strip()} [{unit.strip(' []()')}]" if unit.strip() else name.strip()
                for name, unit in zip_longest(names, units[: len(names)], fillvalue="")
            ]
        else:
            self.header = _echo_header(_trimmed(rows[first]))
            self.stray_names = len(wide[-1]) if wide else 0
        self.width = len(self.header) or self.width
        return first

    def blocks(self, numbers: Sequence[int], texts: Sequence[int] = ()) -> Iterator[Block]:
        size = self._path.stat().st_size
        faults = _Faults()
        read, good = self._first_line, 0
        with self._open() as file:
            rest = islice(file, self._first_line, None)
            while lines := list(islice(rest, BLOCK_ROWS)):
                self.progress = file.buffer.tell() / size
                block = self._parse_regular(lines, numbers, texts)
                block = block or self._parse(lines, numbers, texts, read, faults)
                good += len(block[1])
                yield block
                read += len(lines)
        if faults.count > max(3, _UNREADABLE_SHARE * (good + faults.count)):
            raise ValueError(
                f"{faults.count} of {good + faults.count} rows cannot be read; {faults.first}"
            )
        if faults.count:
            self.damage = [
                f"{faults.count} cut-short or unreadable row(s) left out; {faults.first}"
            ]

    def _parse_regular(
        self, lines: list[str], numbers: Sequence[int], texts: Sequence[int]
    ) -> Block | None:
        """Twice as quick as `_parse`, for lines that are all alike. Gives nothing for others."""
        separator = self._separator
        (first,) = self._sample(lines[:1], separator) or [[]]
        if not self._fits(first):
            return None
        if self._decimal_comma:
            if separator == "," or any("." in line for line in lines):
                return None
            lines = [line.replace(",", ".") for line in lines]
        if quoted := re.search(r'"[^"]*"', lines[0]):  # As bagpy writes the names.
            lines = [line.replace(quoted[0], "\1") for line in lines]
        if not all(line.count(separator) == len(first) - 1 for line in lines):
            return None
        if texts:
            low, high = min(texts), max(texts) + 1
            shared = lines[0].split(separator, high)[low:high]
            if not all(line.split(separator, high)[low:high] == shared for line in lines):
                return None
        try:
            values = np.loadtxt(lines, comments=None, delimiter=separator, usecols=numbers, ndmin=2)
        except ValueError:
            return None
        return [tuple(first[index] for index in texts)] * len(values) if texts else [], values

    def _parse(
        self,
        lines: list[str],
        numbers: Sequence[int],
        texts: Sequence[int],
        lines_before: int,
        faults: _Faults,
    ) -> Block:
        reader = _rows(lines, self._separator)
        cells: list[Texts] = []
        rows: list[list[float]] = []
        quick = self._number if self._decimal_comma else float
        while reader.line_num < len(lines):
            done, row = reader.line_num, []
            try:
                row = next(reader)
                if not any(map(str.strip, row)):
                    continue
                if not self._fits(row):
                    raise ValueError(f"has {len(row)} cells, not {self.width}")
                try:
                    values = [quick(row[index] or "nan") for index in numbers]
                except ValueError:
                    values = [self._number(row[index]) for index in numbers]
                rows.append(values)
                cells.append(tuple(row[index] for index in texts))
            except (ValueError, csv.Error) as error:
                if self._repeats_header(_trimmed(row), lines_before + done + 1):
                    continue
                faults.count += reader.line_num - done
                faults.first = faults.first or f"line {lines_before + done + 1} {error}"
        return cells, np.array(rows).reshape(-1, len(numbers))

    def _repeats_header(self, row: Row, line: int) -> bool:
        """As where logs were joined. Under another header, the columns would be mixed up."""
        if 2 * len(set(row) & set(self._titles)) <= len(self._titles):
            return False
        if row[-len(self._titles) :] != self._titles:
            raise ValueError(f"line {line} is a header unlike the first; split the file there")
        return True

    def _fits(self, row: Row) -> bool:
        return len(row) >= self.width and not any(map(str.strip, row[self.width :]))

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
