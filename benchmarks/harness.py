"""What the benchmarks share: places, timing and tables."""

import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs" / "images"


class Unavailable(Exception):
    """A benchmark cannot run here; its section stays as it is."""


def shared(relative: str) -> Path:
    """A file of the real robots' data, which is not part of the project."""
    path = ROOT.parent / "shared" / relative
    if not path.exists():
        raise Unavailable(f"needs ../shared/{relative}")
    return path


class Timing(NamedTuple):
    """Microseconds."""

    median: float
    p99: float
    worst: float

    @classmethod
    def of(cls, microseconds: Sequence[float]) -> "Timing":
        return cls(*np.percentile(microseconds, [50, 99, 100]))

    def __str__(self) -> str:
        return f"{figure(self.median)} / {figure(self.p99)}"


def time_calls(call: Callable[[int], object], count: int) -> Timing:
    """Time `call(0)` to `call(count - 1)`, each by itself."""
    spans = []
    for index in range(count):
        start = time.perf_counter_ns()
        call(index)
        spans.append((time.perf_counter_ns() - start) / 1e3)
    return Timing.of(spans)


def figure(value: float) -> str:
    """Three significant digits, or all of a larger number's."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    cells = [[figure(c) if isinstance(c, float) else str(c) for c in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
