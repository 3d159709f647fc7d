"""A table as a recording."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import compress, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lwsw_ros.models.base import Floats
from lwsw_ros.models.stream import Samples, Stream
from lwsw_ros.recordings.recording import Recording
from lwsw_ros.recordings.selection import Selection
from lwsw_ros.recordings.tables.arrays import LOADERS, ArrayTable
from lwsw_ros.recordings.tables.clock import choose_clock
from lwsw_ros.recordings.tables.columns import choose_columns, pattern
from lwsw_ros.recordings.tables.derivatives import DerivativeCheck
from lwsw_ros.recordings.tables.joint_names import JointNames, names_in_cells
from lwsw_ros.recordings.tables.table import Texts
from lwsw_ros.recordings.tables.text import TextTable
from lwsw_ros.recordings.tables.units import motion_scale
from lwsw_ros.recordings.topics import listed

_LARGEST_VALUE = 1e12


class _Rows(NamedTuple):
    texts: list[Texts]
    t: Floats
    signals: list[Floats]
    """Position, velocity, acceleration and effort, in SI units."""


class TableRecording(Recording):
    def __init__(self, path: Path, selection: Selection) -> None:
        super().__init__(path, selection)
        self._table = ArrayTable(path) if path.suffix.lower() in LOADERS else TextTable(path)
        self._columns = columns = choose_columns(self._table, selection)
        self._clock = choose_clock(self._table, columns, selection)
        motion = [*columns.position, *columns.velocity, *columns.acceleration]
        self._cells = motion + columns.effort
        unit = "deg" if selection.degrees else "rad" if selection.radians else ""
        scales = [motion_scale(c.title, c.unit, unit) if c else 1.0 for c in motion]
        self._scales = np.array(scales + [1.0] * len(columns.effort))
        given = () if columns.name else selection.stream.get("joints", ())
        self._joint_names = JointNames(columns.position, self._table.joints, given)
        self._misnamed: list[str] = []
        self._misfit: list[str] = []
        # With accelerations, the rows are samples already, unless the user wants them processed.
        self._prepared = (
            all(self._cells)
            and not columns.name
            and selection.stream.keys() <= {"joints"}
            and self._derivatives_fit()
        )
        self.unit_stated = bool(unit) or all(column.unit for column in columns.position)
        self.unit_assumed = not self.unit_stated
        self.source = pattern(columns.effort)
        self.choices = {
            "time": self._clock.text,
            "position": pattern(columns.position),
            "velocity": pattern(columns.velocity) or "estimated from the positions",
            "acceleration": pattern(columns.acceleration) if self._prepared else "estimated",
            "torque": self.source,
        }
        if any(scale != 1 for scale in scales[: len(columns.position)]):
            self.choices["position"] += ", converted to radians or metres"
        if columns.other_efforts:
            self.alternatives = f"--columns effort=... can choose {listed(columns.other_efforts)}"

    @property
    def damage(self) -> list[str]:
        return self._table.damage + self._misnamed + self._misfit

    def _derivatives_fit(self) -> bool:
        """If they do not, the stream estimates its own, or says what is wrong."""
        checks = [DerivativeCheck(len(self._columns.position)) for _ in range(2)]
        for _, t, signals in self._rows():
            for order, check in enumerate(checks):
                check.add(t, signals[order], signals[order + 1])
        stated = self._columns.velocity, self._columns.acceleration
        for check, signal, of in zip(checks, stated, ["position", "velocity"], strict=True):
            if check.misfits:
                titles = listed([pattern([signal[joint]]) for joint in check.misfits])
                self._misfit = [f"not the rate of the {of}: {titles}; accelerations are estimated"]
                return False
        return True

    def _read(self, joints: Sequence[str]) -> Iterator[Samples]:
        names = self._joint_names.for_model(joints) if not self._columns.name else []
        if names and self._joint_names.numbered not in ([], names):
            self.choices["joints"] = f"the columns are taken, in order, as {listed(names)}"
        if self._prepared:
            yield from self._read_prepared(names, list(joints or names))
            return
        stream = Stream(False, joints, **self.selection.stream)
        has_velocity = any(self._columns.velocity)
        for rows in self._rows():
            t, (q, qd, _, tau) = rows.t, rows.signals
            for run_names, run in self._runs(rows, names):
                velocity = qd[run] if has_velocity else None
                stream.push_rows(run_names, t[run], q[run], velocity, tau[run])
            self.arrivals.add(t)
            yield self._take(stream)
        yield self._finish(stream)
        self.problem = re.sub(r";[^;]*`torque_topic`.*", "", self.problem)  # No remedy for a table.

    def _read_prepared(self, names: list[str], joints: list[str]) -> Iterator[Samples]:
        if missing := [joint for joint in joints if joint not in names]:
            raise ValueError(f"it has the joints {listed(names)}, but not {listed(missing)}")
        self.joints, self.drops = joints, {"not_finite": 0, "zero_effort": 0}
        chosen = [names.index(joint) for joint in joints]
        for _, t, signals in self._rows():
            self.arrivals.add(t)
            self._note_joints(names, np.any(np.isfinite(signals[-1]), axis=0))
            signals = [signal[:, chosen] for signal in signals]
            finite = (np.abs(np.hstack(signals)) < _LARGEST_VALUE).all(axis=1)
            usable = finite & signals[-1].any(axis=1)
            self.drops["not_finite"] += int((~finite).sum())
            self.drops["zero_effort"] += int((finite & ~usable).sum())
            yield Samples(t[usable], *(signal[usable] for signal in signals))
        self.problem = (
            "effort is zero in every message"
            if self.drops["zero_effort"] > self.drops["not_finite"]
            else "no row has a finite value in every column"
        )

    def _rows(self) -> Iterator[_Rows]:
        present = [index for index, column in enumerate(self._cells) if column]
        numbers = [column.number for column in [*self._clock.columns, *filter(None, self._cells)]]
        count, origin = len(self._clock.columns), math.nan
        first_row = 0
        for texts, block in self._table.blocks(numbers, [c.number for c in self._columns.name]):
            self.progress = self._table.progress
            # Empty rows, and in PlotJuggler's exports other topics' rows, are no samples.
            filled = np.any(~np.isnan(block[:, count:]), axis=1)
            block = block[filled]
            t = self._clock.seconds(block, first_row)
            t[np.isinf(t)] = math.nan
            first_row += len(block)
            if math.isnan(origin):
                origin = next(iter(t[np.isfinite(t)]), math.nan)
            wanted = (t - origin >= self.selection.start) & (t - origin <= self.selection.end)
            if self.selection.start == 0:
                wanted |= t < origin
            if wanted.any():
                values = np.full((wanted.sum(), len(self._cells)), math.nan)
                values[:, present] = block[wanted, count:]
                texts = list(compress(compress(texts, filled.tolist()), wanted.tolist()))
                yield _Rows(texts, t[wanted], np.split(values * self._scales, 4, axis=1))

    def _runs(self, rows: _Rows, names: list[str]) -> Iterator[tuple[list[str], slice]]:
        """Consecutive rows of the same joints: `names`, unless the rows name their own."""
        known = {texts: names_in_cells(texts) or names for texts in set(rows.texts)}
        has_effort = np.isfinite(rows.signals[-1])
        end = 0
        for texts, run in groupby(rows.texts or [()] * len(rows.t)):
            first, end = end, end + len(list(run))
            own = known.get(texts, names)
            if len(own) != has_effort.shape[1]:
                self._misnamed = [
                    f"rows are left out that have {len(own)} joint names ({listed(own)}) "
                    f"for {has_effort.shape[1]} positions"
                ]
                continue
            if self.names and own[0] not in self.names:
                self._require_interleaved(rows.t[first], rows.t[first - 1 : first])
            if not all(map(self.names.get, own)):
                self._note_joints(own, np.any(has_effort[first:end], axis=0))
            yield own, slice(first, end)

    def _require_interleaved(self, now: float, before: Floats) -> None:
        """For the first row of a further joint."""
        if not self._clock.columns:
            raise ValueError("its rows are of different joints, so it needs a time column")
        if now < (before[0] if len(before) else self.arrivals.last) - 1:
            raise ValueError("its rows come one joint after another; sort them by time")
