"""rosbag2's sqlite3 storage."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from lwsw_ros.recordings.bags.part import Message, Part

_SMALLEST_ROW = 32
"""Bytes that a message takes in a page, at least."""


class Db3(Part):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._names: dict[int, str] = {}
        self._last_row = 0
        try:
            with closing(self._connect()) as database:
                self._list_topics(database)
                self._count_rows(database)
        except sqlite3.Error as error:
            raise ValueError(f"{path.name} is not a readable sqlite3 bag: {error}") from None

    def read(self, topic: str) -> Iterator[Message]:
        ids = ",".join(str(key) for key, name in self._names.items() if name == topic)
        query = (
            "SELECT timestamp / 1000000000 + timestamp % 1000000000 * 1e-9, ?, CAST(data AS BLOB) "
            f"FROM messages WHERE id <= ? AND topic_id IN ({ids}) AND data IS NOT NULL ORDER BY id"
        )
        with closing(self._connect()) as database:
            try:
                yield from database.execute(query, (topic, self._last_row))
            except sqlite3.DatabaseError:
                self.damaged = True

    def _connect(self) -> sqlite3.Connection:
        # After a crash the newest messages are in the write-ahead log, which `immutable` ignores.
        log = Path(f"{self.path}-wal")
        unfinished = log.exists() and log.stat().st_size > 0
        self.damaged |= unfinished
        mode = "mode=ro" if unfinished else "immutable=1"
        database = sqlite3.connect(f"{self.path.resolve().as_uri()}?{mode}", uri=True)
        # Lets SQLite open a file that is shorter than its header says. Nothing is written.
        database.execute("PRAGMA writable_schema = ON")
        return database

    def _list_topics(self, database: sqlite3.Connection) -> None:
        definitions = {}
        with suppress(sqlite3.OperationalError):  # Before Iron, bags held no definitions.
            query = "SELECT topic_type, encoded_message_definition FROM message_definitions"
            definitions = dict(database.execute(query).fetchall())
        query = "SELECT id, name, type, serialization_format FROM topics"
        for key, *texts in database.execute(query).fetchall():
            name, type_name, encoding = map(str, texts)
            self._add_topic(name, type_name, str(definitions.get(type_name, "")), encoding)
            self._names[key] = name

    def _count_rows(self, database: sqlite3.Connection) -> None:
        topics = {key: self.topics[name] for key, name in self._names.items()}
        row, first, last = 0, 1 << 63, -(1 << 63)
        try:
            query = "SELECT id, topic_id, timestamp FROM messages ORDER BY id"
            for next_row, key, received in database.execute(query):
                topics[key].count += 1
                row = next_row
                if received > last:
                    last = received
                if received < first:
                    first = received
        except (sqlite3.DatabaseError, KeyError, TypeError):
            self.damaged = True
        if row:
            self._cover(first / 1e9, last / 1e9)
        (page,) = database.execute("PRAGMA page_size").fetchone()
        if self.path.stat().st_size % page:
            # SQLite reads the missing end of a page as zeros, which could pass for torques.
            self.damaged = True
            row -= page // _SMALLEST_ROW
        self._last_row = row
