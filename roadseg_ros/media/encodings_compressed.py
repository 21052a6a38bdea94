"""The formats of sensor_msgs/CompressedImage: JPEG, PNG and compressedDepth."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from ..errors import FrameError
from ..frame import Size, check_size
from .encodings_raw import CONVERSIONS, refuse_video

_PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_JPEG = b"\xff\xd8\xff"
_JPEG_END = b"\xff\xd9"
_JPEG_FRAME_MARKERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_MAX_SEGMENTS = 1000
_DEPTH_HEADER = struct.Struct("<iff")


@dataclass(frozen=True)
class CompressedImage:
    """The fields of sensor_msgs/CompressedImage. `data` is any buffer of bytes."""

    format: str
    data: Any


def decompress(image: CompressedImage) -> tuple[np.ndarray, str]:
    """The values, and the name of the raw encoding that they are in."""
    label = image.format.lower()
    data = bytes(image.data)
    if "compresseddepth" in label:
        return _depth(label, data)
    if not data.startswith((_PNG, _JPEG)):
        refuse_video(label)
    pixels = _decode(data, label)
    bits = 8 * pixels.itemsize
    if pixels.ndim == 3:
        order = "rgb" if "compressed rgb" in label else "bgr"
        return pixels, f"{order}{'a' * (pixels.shape[2] == 4)}{bits}"
    original = label.partition(";")[0].strip()
    is_mosaic = original.startswith("bayer") and original in CONVERSIONS and min(pixels.shape) > 2
    return pixels, original if is_mosaic or original == f"{bits}uc1" else f"mono{bits}"


def _depth(label: str, data: bytes) -> tuple[np.ndarray, str]:
    if "rvl" in label:
        raise FrameError(
            "compressedDepth in RVL is not supported: set the publisher's format to png"
        )
    values = _decode(data[_DEPTH_HEADER.size :], label)
    if values.dtype != np.uint16 or values.ndim != 2:
        raise FrameError("the compressedDepth image is not a 16-bit PNG of one channel")
    if not label.startswith("32fc1"):
        return values, "16uc1"
    _, scale, offset = _DEPTH_HEADER.unpack_from(data)
    with np.errstate(all="ignore"):
        metres = scale / (values.astype(np.float32) - offset)
    return np.where(values > 0, metres, np.nan).astype(np.float32), "32fc1"


def _decode(data: bytes, label: str) -> np.ndarray:
    try:
        if data.startswith(_PNG):
            check_size(*struct.unpack_from(">II", data, len(_PNG)))
        elif data.startswith(_JPEG):
            check_size(*_jpeg_size(data))
        else:
            raise FrameError(f"the compressed image (format {label!r:.60}) is not a JPEG or a PNG")
        pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    except (struct.error, cv2.error):
        pixels = None
    if pixels is None:
        raise FrameError("the compressed image is damaged")
    return pixels


def _jpeg_size(data: bytes) -> Size:
    offset = 2
    for _ in range(_JPEG_MAX_SEGMENTS):
        prefix, marker, length = struct.unpack_from(">BBH", data, offset)
        # Markers below these have no length, and the decoder would part ways with this walk.
        if prefix != 0xFF or marker < 0xC0 or 0xD0 <= marker <= 0xDA:
            break
        if marker in _JPEG_FRAME_MARKERS:
            # OpenCV would fill in the missing rows, and they would be segmented as if real.
            if data.rfind(_JPEG_END, offset) < 0:
                raise FrameError("the JPEG image is cut short")
            height, width = struct.unpack_from(">HH", data, offset + 5)
            return width, height
        offset += 1 if marker == 0xFF else 2 + length
    raise FrameError("the JPEG image is damaged: it does not give its size")
