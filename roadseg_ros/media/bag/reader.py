"""Reads any topic of a bag: ROS 1 or 2, split, compressed, cut short or without metadata."""

from __future__ import annotations

import logging
import shutil
from collections.abc import Collection, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from ...errors import MediaError
from ..files import BAG_SUFFIXES, files_in
from .salvage import MAX_CHUNK_BYTES, SalvagedMcap, SalvagedRos1
from .salvage_sqlite import SalvagedSqlite
from .storage import IndexedStorage, Storage, Topic, add_topic, zstd

_log = logging.getLogger(__name__)

_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_FORMATS: dict[bytes, tuple[str, Any]] = {
    b"\x89MCAP": ("mcap", SalvagedMcap),
    b"SQLite format 3": ("sqlite3", SalvagedSqlite),
    b"#ROSBAG V2.0": ("ros1", SalvagedRos1),
}


@dataclass(frozen=True, eq=False)
class BagMessage:
    """`time` is when it was recorded, in nanoseconds."""

    topic: str
    time: int
    data: bytes
    kind: Topic
    is_ros1: bool

    @property
    def message(self) -> Any:
        """Deserialised on each read. It has the ROS message's fields, with arrays as NumPy's."""
        try:
            types = _types(self.kind.type, self.kind.definition, self.is_ros1)
            if self.is_ros1:
                return types.deserialize_ros1(self.data, self.kind.type)
            data = self.data
            if data.startswith(_ZSTD_MAGIC):
                data = zstd.ZstdDecompressor().decompress(data, max_length=MAX_CHUNK_BYTES)
            return types.deserialize_cdr(data, self.kind.type)
        except Exception as error:  # rosbags' generated code lets struct's and NumPy's through.
            raise MediaError(f"a message on {self.topic} is unreadable: {error}") from error


class BagReader:
    """A bag's folder, or one file of it. The files are read, and metadata.yaml is not needed.

    Damage is logged as a warning, and what precedes it is read.
    """

    def __init__(self, path: Path) -> None:
        self.path = Path(path)
        self.topics: dict[str, Topic] = {}
        self._files: list[tuple[Path, Storage, bool]] = []
        self._damaged: set[Path] = set()
        files = files_in(self.path, BAG_SUFFIXES) if self.path.is_dir() else [self.path]
        if not files:
            raise MediaError(f"{path} holds no .mcap, .db3 or .bag file")
        with ExitStack() as self._stack:
            for file in files:
                self._add(file, optional=bool(self._files))
            self._stack = self._stack.pop_all()

    def messages(self, topics: Collection[str], start: int = 0) -> Iterator[BagMessage]:
        """The messages on `topics` in the order recorded, from the time `start` in nanoseconds."""
        for file, storage, is_ros1 in self._files:
            try:
                for topic, time, data in storage.messages(topics, start):
                    yield BagMessage(topic, time, data, storage.topics[topic], is_ros1)
            except Exception as error:  # Each format and each compression has errors of its own.
                if file not in self._damaged:
                    self._damaged.add(file)
                    _log.warning("%s is damaged, and the rest of it is left out: %s", file, error)

    def choose_topic(self, types: Collection[str], wanted: str | None, flag: str) -> str:
        """`wanted`, or else the only topic of `types`. `flag` is how the user would name one."""
        found = [name for name, topic in self.topics.items() if topic.type in types and topic.count]
        kinds = " or ".join(kind.rpartition("/")[2] for kind in types)
        if not found:
            raise MediaError(f"{self.path} has no {kinds} messages")
        names = {name.strip("/"): name for name in found}
        if wanted is None and len(found) > 1:
            raise MediaError(f"{self.path} has {', '.join(found)}: choose one with {flag}")
        if wanted is not None and wanted.strip("/") not in names:
            raise MediaError(f"{self.path} has no {kinds} on {wanted}, only on {', '.join(found)}")
        return found[0] if wanted is None else names[wanted.strip("/")]

    def close(self) -> None:
        self._stack.close()

    def __enter__(self) -> BagReader:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _add(self, file: Path, *, optional: bool) -> None:
        try:
            storage, kind = self._open(file)
        except Exception as error:  # As in `messages`.
            cause = getattr(error, "strerror", None) or error
            if not optional:
                raise MediaError(f"cannot read the bag {file}: {cause}") from error
            _log.warning("%s is left out: %s", file, cause)
            return
        self._stack.callback(storage.close)
        self._files.append((file, storage, kind == "ros1"))
        if not storage.whole:
            _log.warning("%s is truncated or damaged: reading the messages that it has", file)
        for name, topic in storage.topics.items():
            add_topic(self.topics, name, topic)

    def _open(self, file: Path) -> tuple[Storage, str]:
        if _start_of(file).startswith(_ZSTD_MAGIC):
            file = self._decompressed(file)
        start = _start_of(file)
        for magic, (kind, salvaged) in _FORMATS.items():
            if start.startswith(magic):
                # rosbags would pass over the messages that are still in SQLite's log.
                if not file.with_name(f"{file.name}-wal").exists():
                    with suppress(Exception):
                        return IndexedStorage(file, kind), kind
                return salvaged(file), kind
        raise MediaError("it is not an MCAP, SQLite or ROS 1 bag")

    def _decompressed(self, file: Path) -> Path:
        copy = Path(self._stack.enter_context(TemporaryDirectory(prefix="roadseg-")), "bag")
        with zstd.open(file) as source, copy.open("wb") as target, suppress(EOFError):
            shutil.copyfileobj(source, target)
        return copy


def _start_of(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(16)


@cache
def _types(kind: str, definition: str, is_ros1: bool) -> Typestore:
    if not definition:
        # Recorders have stored their definitions since the release after Humble.
        return get_typestore(Stores.ROS1_NOETIC if is_ros1 else Stores.ROS2_HUMBLE)
    types = get_typestore(Stores.EMPTY)
    types.register(get_types_from_msg(definition, kind))
    return types
