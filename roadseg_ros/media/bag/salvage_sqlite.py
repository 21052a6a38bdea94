"""Reads an SQLite bag that is cut short, or whose last messages are still in its log file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import apsw

from .storage import RawMessage, Topic, add_topic

_ROWS_AS_WRITTEN = "SELECT id, topic_id, timestamp FROM messages NOT INDEXED"
_DEFINITIONS = """SELECT topic_type, encoded_message_definition FROM message_definitions
                  WHERE encoding = 'ros2msg'"""


class SalvagedSqlite:
    """Follows the rows in the order written, and so needs none of the pages past the cut."""

    def __init__(self, path: Path) -> None:
        self.whole = True
        self._database = apsw.Connection(str(path.resolve()), flags=apsw.SQLITE_OPEN_READONLY)
        try:
            self._database.execute("SELECT * FROM topics").fetchall()
        except apsw.CorruptError:
            self.whole = False
            # Otherwise SQLite refuses a file that is shorter than its header says.
            self._database.execute("PRAGMA writable_schema = ON")
        definitions = dict(self._rows(_DEFINITIONS))
        counts = Counter(key for _, key, _ in self._rows(_ROWS_AS_WRITTEN))
        self._names: dict[int, str] = {}
        self.topics: dict[str, Topic] = {}
        for key, name, kind in self._rows("SELECT id, name, type FROM topics"):
            self._names[key] = name
            add_topic(self.topics, name, Topic(kind, definitions.get(kind, ""), counts[key]))

    def messages(self, topics: Collection[str], start: int) -> Iterator[RawMessage]:
        for row, key, time in self._rows(_ROWS_AS_WRITTEN):
            if time >= start and self._names.get(key) in topics:
                for (data,) in self._rows("SELECT data FROM messages WHERE id = ?", row):
                    yield self._names[key], time, data

    def close(self) -> None:
        self._database.close()

    def _rows(self, query: str, *values: int) -> Iterator[Any]:
        # Bags from before ROS 2 Iron have no table of definitions, which is an SQLError.
        with suppress(apsw.CorruptError, apsw.SQLError):
            yield from self._database.execute(query, values)
