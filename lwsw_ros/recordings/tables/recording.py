"""A table as a recording."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from lwsw_ros.models.base import Floats
from lwsw_ros.models.stream import Samples, Stream
from lwsw_ros.recordings.recording import Recording, numbered_joints
from lwsw_ros.recordings.selection import Selection
from lwsw_ros.recordings.tables.arrays import LOADERS, ArrayTable
from lwsw_ros.recordings.tables.clock import choose_clock
from lwsw_ros.recordings.tables.columns import choose_columns, pattern
from lwsw_ros.recordings.tables.names import Column
from lwsw_ros.recordings.tables.text import TextTable
from lwsw_ros.recordings.topics import listed

_TO_SI = {"deg": math.pi / 180, "degree": math.pi / 180, "degrees": math.pi / 180}
_TO_SI |= {"°": math.pi / 180, "mm": 1e-3, "rpm": math.pi / 30}
_LARGEST_VALUE = 1e12

Rows = tuple[list[str], Floats, list[Floats]]
"""Joint names, times, and position, velocity, acceleration and effort."""


class TableRecording(Recording):
    def __init__(self, path: Path, selection: Selection) -> None:
        super().__init__(path, selection)
        self._table = ArrayTable(path) if path.suffix.lower() in LOADERS else TextTable(path)
        self._columns = columns = choose_columns(self._table, selection)
        self._clock = choose_clock(self._table, columns, selection)
        self._signals: list[Sequence[Column | None]] = [
            columns.position,
            columns.velocity,
            columns.acceleration,
            columns.effort,
        ]
        # With accelerations, the rows are samples already, unless the user wants them processed.
        self._prepared = (
            all(all(signal) for signal in self._signals)
            and not columns.name
            and selection.stream.keys() <= {"joints"}
        )
        self.source = pattern(columns.effort)
        self.choices = {
            "time": self._clock.text,
            "position": pattern(columns.position),
            "velocity": pattern(columns.velocity) or "estimated from the positions",
            "acceleration": pattern(columns.acceleration) if self._prepared else "estimated",
            "torque": self.source,
        }
        if any(self._scale(column) != 1 for column in columns.position):
            self.choices["position"] += ", converted to radians or metres"
        if columns.other_efforts:
            self.alternatives = f"--columns effort=... can choose {listed(columns.other_efforts)}"
        own = [column.joint_name for column in columns.position]
        if len(self._table.joints) == len(own):
            own = self._table.joints
        self._misnamed: list[str] = []
        self._named = all(own)
        self._own_names = own if self._named else numbered_joints(len(own))

    @property
    def damage(self) -> list[str]:
        return self._table.damage + self._misnamed

    def _read(self, joints: Sequence[str]) -> Iterator[Samples]:
        if self._prepared:
            yield from self._read_prepared(joints)
            return
        stream = Stream(False, joints, **self.selection.stream)
        has_velocity = any(self._columns.velocity)
        for names, t, (q, qd, _, tau) in self._rows(joints):
            stream.push_rows(names, t, q, qd if has_velocity else None, tau)
            yield self._take(stream)
        yield self._finish(stream)
        self.problem = re.sub(r";[^;]*`torque_topic`.*", "", self.problem)  # No remedy for a table.

    def _read_prepared(self, joints: Sequence[str]) -> Iterator[Samples]:
        self.problem = "no row has a finite value in every column"
        for names, t, signals in self._rows(joints):
            self.joints = list(joints or names)
            if missing := [joint for joint in self.joints if joint not in names]:
                raise ValueError(f"it has the joints {listed(names)}, but not {listed(missing)}")
            chosen = [names.index(joint) for joint in self.joints]
            signals = [signal[:, chosen] for signal in signals]
            usable = (np.abs(np.hstack(signals)) < _LARGEST_VALUE).all(axis=1)
            self.drops["not_finite"] = self.drops.get("not_finite", 0) + int((~usable).sum())
            yield Samples(t[usable], *(signal[usable] for signal in signals))

    def _rows(self, joints: Sequence[str]) -> Iterator[Rows]:
        cells = [column for signal in self._signals for column in signal]
        present = [index for index, column in enumerate(cells) if column]
        numbers = [column.number for column in [*self._clock.columns, *filter(None, cells)]]
        scales = np.array([self._scale(column) for column in cells])
        scales[-len(self._columns.effort) :] = 1
        count, origin = len(self._clock.columns), math.nan
        first_row = 0
        for texts, block in self._table.blocks(numbers, [c.number for c in self._columns.name]):
            self.progress = self._table.progress
            # Empty rows, and in PlotJuggler's exports other topics' rows, are no samples.
            block = block[~np.isnan(block[:, count:]).all(axis=1)]
            t = self._clock.seconds(block, first_row)
            t[np.isinf(t)] = math.nan
            first_row += len(block)
            if math.isnan(origin):
                origin = next(iter(t[np.isfinite(t)]), math.nan)
            wanted = (t - origin >= self.selection.start) & (t - origin <= self.selection.end)
            if self.selection.start == 0:
                wanted |= t < origin
            if not wanted.any():
                continue
            values = np.full((wanted.sum(), len(cells)), math.nan)
            values[:, present] = block[wanted, count:]
            names = self._names(texts, joints)
            if len(names) != len(self._own_names):
                self._misnamed = [
                    f"rows are left out that have {len(names)} joint names ({listed(names)}) "
                    f"for {len(self._own_names)} positions"
                ]
                continue
            signals = np.split(values * scales, 4, axis=1)
            self.arrivals.add(t[wanted])
            self._note_joints(names, np.isfinite(signals[-1]).any(axis=0))
            yield names, t[wanted], signals

    def _scale(self, column: Column | None) -> float:
        unit = column.unit.partition("/")[0] if column else ""
        return _TO_SI.get(unit or ("deg" if self.selection.degrees else ""), 1.0)

    def _names(self, texts: tuple[str, ...], joints: Sequence[str]) -> list[str]:
        own = self._own_names
        if texts:
            own = [text.strip() for text in texts]
            if len(own) == 1:  # bagpy writes a Python list into one cell.
                own = [name for name in re.split(r"""[\[\]()'",;]\s*""", own[0]) if name]
            return own
        if not self._named and len(joints) == len(own) and not set(joints) & set(own):
            self.choices["joints"] = f"the columns are taken, in order, as {listed(joints)}"
            return list(joints)
        spelling = {joint.lower(): joint for joint in joints}
        return [name if name in joints else spelling.get(name.lower(), name) for name in own]
