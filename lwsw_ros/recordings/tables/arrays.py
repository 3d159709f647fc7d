"""NumPy and MATLAB files as tables: each array gives columns named after it. Nothing is
unpickled."""

import faulthandler
import math
import zipfile
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from lwsw_ros.recordings.tables.names import QUALIFIERS, describe, words_of
from lwsw_ros.recordings.tables.table import BLOCK_ROWS, Block, Table

LARGEST = 2 << 30
"""Bytes of arrays in one file. Unlike bags and text, they are read into memory whole."""
_MOST_COLUMNS = 10_000
_TOO_LARGE = "its arrays take over 2 GiB; split the file"


def _load_npz(path: Path) -> dict[str, Any]:
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > LARGEST:
            raise ValueError(_TOO_LARGE)
    arrays = {}
    with np.load(path, allow_pickle=False) as archive:
        for name in archive.files:
            try:
                arrays[name] = archive[name]
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                arrays[name] = None
    return arrays


def _load_mat(path: Path) -> dict[str, Any]:
    # SciPy's reader can crash on a corrupt file, so it gets a process of its own.
    with ProcessPoolExecutor(1, get_context("fork"), faulthandler.disable) as pool:
        try:
            return pool.submit(_read_mat, path).result()
        except BrokenExecutor:
            raise ValueError("it is corrupt") from None


def _read_mat(path: Path) -> dict[str, Any]:
    from scipy.io import loadmat, whosmat

    try:
        if sum(8 * math.prod(shape) for _, shape, _ in whosmat(path)) > LARGEST:
            raise ValueError(_TOO_LARGE)
        arrays = loadmat(path, simplify_cells=True)
    except NotImplementedError:
        raise ValueError("it is MATLAB's format 7.3; save it with save(..., '-v7')") from None
    return {name: value for name, value in arrays.items() if not name.startswith("__")}


LOADERS = {".npz": _load_npz, ".mat": _load_mat}


def _flattened(names: tuple[str, ...], value: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Structures and record arrays give their fields."""
    fields = value if isinstance(value, dict) else getattr(np.asarray(value).dtype, "names", None)
    if fields is None:
        yield names, np.squeeze(value)
    for field in fields or ():
        yield from _flattened((*names, field), value[field])


class ArrayTable(Table):
    def __init__(self, path: Path) -> None:
        super().__init__()
        suffix = path.suffix.lower()
        try:
            loaded = LOADERS[suffix](path)
            arrays = list(_flattened((), loaded))
        except PermissionError:
            raise
        except Exception as error:  # A damaged file can make either library raise anything.
            raise ValueError(f"cannot be read as a {suffix} file: {error}") from None
        series = []
        for (*structures, name), array in arrays:
            key = name.lower()
            if key in ("joints", "joint_names", "names", "name") and array.dtype.kind in "USO":
                items = (array.astype(str) if array.dtype.kind == "S" else array).ravel().tolist()
                self.joints = [item.strip() for item in items if isinstance(item, str)]
            elif array.dtype.kind in "fiu" and array.ndim == 0 and key == "rate":
                self.rate = float(array)
            elif array.dtype.kind in "fiu" and array.ndim in (1, 2) and array.size:
                # `commanded.tau` is not the measured torque. A structure named `d` is just data.
                kept = [w for w in words_of(" ".join(structures)) if w in QUALIFIERS - {"d"}]
                series.append(("_".join([name, *kept]), array))
        pickled = [name for name, value in loaded.items() if value is None]
        if pickled:
            self.damage = [f"pickled objects are never loaded: {', '.join(pickled)}"]
        if not series:
            raise ValueError("; ".join(["it holds no arrays of numbers", *self.damage]))
        self._take_columns(series)

    def _take_columns(self, series: list[tuple[str, Any]]) -> None:
        roles = [column.role for column in describe([name for name, _ in series])]
        sizes = [max(array.shape) for _, array in series]
        self._rows = max(zip([role == "position" for role in roles], sizes, strict=True))[1]
        self._columns: list[Any] = []
        for name, array in series:
            if self._rows not in array.shape:
                if self._rows / 2 < max(array.shape) < 2 * self._rows:
                    raise ValueError(f"{name} has {max(array.shape)} rows, not {self._rows}")
                continue
            columns = (array.T if len(array) == self._rows else array).reshape(-1, self._rows)
            if len(self._columns) + len(columns) > _MOST_COLUMNS:
                raise ValueError(f"it has over {_MOST_COLUMNS} columns")
            self._columns += list(columns)
            numbered = [f"{name}[{index + 1}]" for index in range(len(columns))]
            self.header += numbered if array.ndim == 2 else [name]
        self.width = len(self._columns)

    def blocks(self, numbers: Sequence[int], texts: Sequence[int] = ()) -> Iterator[Block]:
        for first in range(0, self._rows, BLOCK_ROWS):
            self.progress = first / self._rows
            columns = [self._columns[index][first : first + BLOCK_ROWS] for index in numbers]
            yield [], np.column_stack(columns).astype(float)
