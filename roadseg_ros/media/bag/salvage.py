"""Reads a bag whose recorder lost power. Such a file has no index, and rosbags refuses it."""

from __future__ import annotations

import bz2
import io
import struct
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import lz4.frame
from rosbags.rosbag1.reader import Header, ReaderError, RecordType
from rosbags.typesys.msg import normalize_msgtype

from .storage import RawMessage, Topic, add_topic, zstd

MAX_CHUNK_BYTES = 2**30

_Record = tuple[int, int, bytes]  # the channel, the time in ns, the serialised message
_DAMAGE = (struct.error, ReaderError, ValueError, KeyError, OSError, RuntimeError, zstd.ZstdError)
_DECOMPRESSORS: dict[str, Any] = {
    "zstd": zstd.ZstdDecompressor,
    "lz4": lz4.frame.LZ4FrameDecompressor,
    "bz2": bz2.BZ2Decompressor,
}


class _SalvagedRecords:
    """A file of records, of which chunks hold further records. It is read once to index it."""

    whole = False
    _first_offset: int

    def __init__(self, path: Path) -> None:
        self._file = path.open("rb")
        self._channels: dict[int, tuple[str, Topic]] = {}
        self._latest_at: dict[int, int] = {}
        counts: Counter[int] = Counter()
        self._file.seek(self._first_offset)
        with suppress(*_DAMAGE):
            while self._file.peek(1):
                offset = self._file.tell()
                for channel, time, _ in self._read_record(self._file):
                    counts[channel] += 1
                    self._latest_at[offset] = max(time, self._latest_at.get(offset, 0))
        self.topics: dict[str, Topic] = {}
        for channel, (name, topic) in self._channels.items():
            add_topic(self.topics, name, replace(topic, count=counts[channel]))

    def messages(self, topics: Collection[str], start: int) -> Iterator[RawMessage]:
        names = {key: name for key, (name, _) in self._channels.items() if name in topics}
        for offset in (at for at, latest in self._latest_at.items() if latest >= start):
            self._file.seek(offset)
            with suppress(*_DAMAGE):
                for channel, time, data in self._read_record(self._file):
                    if channel in names and time >= start:
                        yield names[channel], time, data

    def close(self) -> None:
        self._file.close()

    def _read_record(self, stream: BinaryIO) -> Iterator[_Record]:
        """The messages in the next record."""
        raise NotImplementedError

    def _read_chunk(self, stream: BinaryIO, data: bytes, compression: str) -> Iterator[_Record]:
        if stream is not self._file:
            raise ValueError("a chunk inside a chunk")
        if compression not in ("", "none"):
            data = _DECOMPRESSORS[compression]().decompress(data, max_length=MAX_CHUNK_BYTES)
        chunk = io.BytesIO(data)
        while chunk.tell() < len(data):
            yield from self._read_record(chunk)


class SalvagedMcap(_SalvagedRecords):
    """See https://mcap.dev/spec."""

    _first_offset = len(b"\x89MCAP0\r\n")
    _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK = 3, 4, 5, 6

    def __init__(self, path: Path) -> None:
        self._schemas: dict[int, Topic] = {}
        super().__init__(path)

    def _read_record(self, stream: BinaryIO) -> Iterator[_Record]:
        code, length = _unpack("<BQ", stream)
        if code == 0:
            raise ValueError("the zeros that a power cut leaves")
        content = stream.read(min(length, MAX_CHUNK_BYTES))
        record = io.BytesIO(content)
        if code == self._CHUNK:
            record.seek(struct.calcsize("<QQQI"))
            compression, (size,) = _string(record), _unpack("<Q", record)
            yield from self._read_chunk(stream, record.read(min(size, length)), compression)
        elif len(content) < length:
            raise ValueError("the record is cut short")
        elif code == self._MESSAGE:
            channel, _, time, _ = _unpack("<HIQQ", record)
            yield channel, time, record.read()
        elif code == self._SCHEMA:
            (key,) = _unpack("<H", record)
            name, encoding, text = _string(record), _string(record), _string(record)
            self._schemas[key] = Topic(name, text if encoding == "ros2msg" else "")
        elif code == self._CHANNEL:
            key, schema = _unpack("<HH", record)
            self._channels[key] = _string(record), self._schemas.get(schema, Topic(""))


class SalvagedRos1(_SalvagedRecords):
    """See http://wiki.ros.org/Bags/Format/2.0."""

    _first_offset = len(b"#ROSBAG V2.0\n")

    def _read_record(self, stream: BinaryIO) -> Iterator[_Record]:
        header, (length,) = Header.read(stream), _unpack("<I", stream)
        code, content = header.get_uint8("op"), stream.read(min(length, MAX_CHUNK_BYTES))
        if code == RecordType.CHUNK:
            # The chunk under way still has length 0, and its records follow as if outside it.
            yield from self._read_chunk(stream, content, header.get_string("compression"))
        elif len(content) < length:
            raise ValueError("the record is cut short")
        elif code == RecordType.MSGDATA:
            yield header.get_uint32("conn"), header.get_time("time"), content
        elif code == RecordType.CONNECTION:
            fields = Header.read(io.BytesIO(struct.pack("<I", length) + content))
            kind = normalize_msgtype(fields.get_string("type"))
            topic = Topic(kind, fields.get_string("message_definition"))
            self._channels[header.get_uint32("conn")] = header.get_string("topic"), topic


def _unpack(layout: str, stream: BinaryIO) -> tuple[int, ...]:
    return struct.unpack(layout, stream.read(struct.calcsize(layout)))


def _string(stream: BinaryIO) -> str:
    return stream.read(_unpack("<I", stream)[0]).decode()
