"""Reads and writes image messages as CDR bytes: rclpy's conversion costs more than segmenting."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import FrameError
from ...media.encodings_compressed import CompressedImage
from ...media.encodings_raw import RawImage

_LITTLE_ENDIAN = b"\0\1\0\0"
# Plain CDR in versions 1 and 2, which lay these messages out alike.
_BYTE_ORDERS = {b"\0\0": ">", b"\0\1": "<", b"\0\6": ">", b"\0\7": "<"}


@dataclass(frozen=True)
class WireHeader:
    sec: int
    nanosec: int
    frame_id: str

    @property
    def nanoseconds(self) -> int:
        return self.sec * 10**9 + self.nanosec


@dataclass(frozen=True)
class WireImage:
    header: WireHeader
    image: RawImage | CompressedImage


def parse_image(serialised: bytes, *, compressed: bool) -> WireImage:
    """The image's data is a view of `serialised`."""
    reader = _Reader(serialised)
    number, text, octets = reader.number, reader.text, reader.octets
    header = WireHeader(number("i"), number("I"), text())
    if compressed:
        return WireImage(header, CompressedImage(text(), octets()))
    image = RawImage(number("I"), number("I"), text(), number("B"), number("I"), octets())
    return WireImage(header, image)


def serialise_plane(header: WireHeader, plane: np.ndarray) -> bytes:
    """A sensor_msgs/Image of an (H, W) array of uint8 or float32, unpadded."""
    encoding = "mono8" if plane.dtype == np.uint8 else "32FC1"
    plane = np.ascontiguousarray(plane, plane.dtype.newbyteorder("<"))
    head = [
        _LITTLE_ENDIAN,
        struct.pack("<iI", header.sec, header.nanosec),
        _aligned(_text(header.frame_id)),
        struct.pack("<II", *plane.shape),
        _aligned(_text(encoding) + b"\0"),  # with is_bigendian
        struct.pack("<II", plane[0].nbytes, plane.nbytes),
    ]
    return b"".join([*head, plane.data])


def _text(text: str) -> bytes:
    encoded = text.encode() + b"\0"
    return struct.pack("<I", len(encoded)) + encoded


def _aligned(field: bytes) -> bytes:
    return field + bytes(-len(field) % 4)


class _Reader:
    def __init__(self, serialised: bytes) -> None:
        if serialised[:2] not in _BYTE_ORDERS:
            raise FrameError("the message is not in plain CDR")
        self._order = _BYTE_ORDERS[serialised[:2]]
        self._bytes = memoryview(serialised)
        self._offset = len(_LITTLE_ENDIAN)

    def number(self, code: str) -> Any:
        size = struct.calcsize(code)
        self._offset += -self._offset % size
        return struct.unpack(self._order + code, self._take(size))[0]

    def octets(self) -> memoryview:
        return self._take(self.number("I"))

    def text(self) -> str:
        return bytes(self.octets()).partition(b"\0")[0].decode(errors="replace")

    def _take(self, count: int) -> memoryview:
        start, self._offset = self._offset, self._offset + count
        if self._offset > len(self._bytes):
            raise FrameError("the message is cut short")
        return self._bytes[start : self._offset]
