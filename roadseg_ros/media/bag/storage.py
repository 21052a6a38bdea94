"""One file of a bag, whatever its format."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Protocol

from rosbags import rosbag1
from rosbags.interfaces import MessageDefinitionFormat
from rosbags.rosbag2.storage_mcap import McapReader
from rosbags.rosbag2.storage_sqlite3 import Sqlite3Reader

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["IndexedStorage", "RawMessage", "Storage", "Topic", "add_topic", "zstd"]

RawMessage = tuple[str, int, bytes]  # the topic, when it was recorded in ns, the serialised message


@dataclass(frozen=True)
class Topic:
    """`type` is spelt as in ROS 2. `definition` is the .msg text, if the bag holds it."""

    type: str
    definition: str = ""
    count: int = 0


def add_topic(topics: dict[str, Topic], name: str, topic: Topic) -> None:
    """A topic can come from several publishers and in several files."""
    earlier = topics[name].count if name in topics else 0
    topics[name] = replace(topic, count=earlier + topic.count)


class Storage(Protocol):
    """`whole` is false if the file is known to be cut short."""

    topics: dict[str, Topic]
    whole: bool

    def messages(self, topics: Collection[str], start: int) -> Iterator[RawMessage]:
        """The messages recorded at or after `start`."""

    def close(self) -> None: ...


class IndexedStorage:
    """A file that its recorder closed properly."""

    whole = True

    def __init__(self, path: Path, kind: str) -> None:
        readers: dict[str, Any] = {
            "ros1": rosbag1.Reader,
            "mcap": McapReader,
            "sqlite3": Sqlite3Reader,
        }
        self._reader: Any = readers[kind](path)
        self._reader.open()
        self.topics: dict[str, Topic] = {}
        for found in self._reader.connections:
            text = found.msgdef.data if found.msgdef.format == MessageDefinitionFormat.MSG else ""
            add_topic(self.topics, found.topic, Topic(found.msgtype, text, found.msgcount))

    def messages(self, topics: Collection[str], start: int) -> Iterator[RawMessage]:
        if wanted := [found for found in self._reader.connections if found.topic in topics]:
            for connection, time, data in self._reader.messages(wanted, start):
                yield connection.topic, time, data

    def close(self) -> None:
        self._reader.close()
