"""Opening a recording of any kind."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from lwsw_ros.recordings.bags.bag import Bag, is_bag
from lwsw_ros.recordings.recording import Recording
from lwsw_ros.recordings.selection import Selection
from lwsw_ros.recordings.tables.recording import TableRecording


@contextmanager
def blame(path: Path) -> Iterator[None]:
    """Put the file's name before the cause of a refusal."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


@contextmanager
def open_recording(path: Path, selection: Selection) -> Iterator[Recording]:
    """Raises OSError, or ValueError with the cause or with the choices that the user has."""
    if not is_bag(path):
        with blame(path):
            table = TableRecording(path, selection)
        yield table
        return
    from lwsw_ros.recordings.bags.recording import BagRecording  # Message types load slowly.

    with blame(path):
        bag = Bag(path)
    with closing(bag):
        with blame(path):
            recording = BagRecording(path, selection, bag)
        yield recording
