"""The pixel layouts of sensor_msgs/Image, and how each becomes BGR."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from ..errors import FrameError
from ..frame import check_size

VIDEO_CODECS = ("h264", "h265", "hevc", "av1", "vp8", "vp9")


@dataclass(frozen=True)
class RawImage:
    """The fields of sensor_msgs/Image. `data` is any buffer of bytes."""

    height: int
    width: int
    encoding: str
    is_bigendian: int
    step: int
    data: Any


# Limited-range BT.601, which OpenCV applies to the YUV layouts that it knows.
_YUV_GAIN = np.array([[1.164, 2.018, 0], [1.164, -0.391, -0.813], [1.164, 0, 1.596]])
_YUV_TO_BGR = np.column_stack([_YUV_GAIN, -_YUV_GAIN @ (16, 128, 128)])

# ROS names a Bayer pattern by its first row, OpenCV by its second.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2BGR,
    "bggr": cv2.COLOR_BayerRG2BGR,
    "gbrg": cv2.COLOR_BayerGR2BGR,
    "grbg": cv2.COLOR_BayerGB2BGR,
}
_FAMILIES = {
    "bgr": (3, None),
    "rgb": (3, cv2.COLOR_RGB2BGR),
    "bgra": (4, cv2.COLOR_BGRA2BGR),
    "rgba": (4, cv2.COLOR_RGBA2BGR),
    "mono": (1, cv2.COLOR_GRAY2BGR),
    **{f"bayer_{pattern}": (1, code) for pattern, code in _BAYER.items()},
}
Conversion = int | Callable[[np.ndarray], np.ndarray] | None
# encoding: (type of a value, values a pixel in the first plane, conversion to BGR)
_COLOR: dict[str, tuple[str, int, Conversion]] = {
    **{f"{name}8": ("u1", *layout) for name, layout in _FAMILIES.items()},
    **{f"{name}16": ("u2", *layout) for name, layout in _FAMILIES.items()},
    "8uc1": ("u1", *_FAMILIES["mono"]),
    "8uc3": ("u1", *_FAMILIES["bgr"]),
    "8uc4": ("u1", *_FAMILIES["bgra"]),
    "yuv422": ("u1", 2, cv2.COLOR_YUV2BGR_UYVY),
    "uyvy": ("u1", 2, cv2.COLOR_YUV2BGR_UYVY),
    "yuv422_yuy2": ("u1", 2, cv2.COLOR_YUV2BGR_YUY2),
    "yuyv": ("u1", 2, cv2.COLOR_YUV2BGR_YUY2),
    "nv12": ("u1", 1, cv2.COLOR_YUV2BGR_NV12),
    "nv21": ("u1", 1, cv2.COLOR_YUV2BGR_NV21),
    "nv24": ("u1", 1, lambda yuv: cv2.transform(yuv, _YUV_TO_BGR)),
}
_LAYOUTS = {name: row[:2] for name, row in _COLOR.items()} | {
    "16uc1": ("u2", 1),
    "32fc1": ("f4", 1),
    "64fc1": ("f8", 1),
}
CONVERSIONS = {name: row[2] for name, row in _COLOR.items()}
# These conversions only move channels, so they give the same result after a resize as before it.
REORDERED = ("bgr8", "rgb8", "bgra8", "rgba8", "mono8")


def unpack(image: RawImage) -> tuple[np.ndarray, str]:
    """The values without padding and in native byte order, and the encoding in lower case."""
    encoding = image.encoding.strip().lower()
    refuse_video(encoding)
    check_size(image.width, image.height)
    if encoding not in _LAYOUTS:
        raise FrameError(
            f"unknown encoding {image.encoding!r:.40}: send bgr8, rgb8, a YUV or a Bayer encoding"
        )
    data = np.frombuffer(image.data, np.uint8)
    kind, channels = _LAYOUTS[encoding]
    _check_shape(image, encoding, channels)
    if encoding.startswith("nv"):
        return _semi_planar(image, encoding, data), encoding
    dtype = np.dtype(kind).newbyteorder(">" if image.is_bigendian else "<")
    rows = _rows(image, data, image.height, image.width * channels * dtype.itemsize, image.step)
    if dtype.itemsize > 1:
        rows = np.require(np.ascontiguousarray(rows).view(dtype), dtype.newbyteorder("="), "A")
    return (rows if channels == 1 else rows.reshape(image.height, image.width, channels)), encoding


def refuse_video(name: str) -> None:
    for codec in VIDEO_CODECS:
        if codec in name:
            raise FrameError(
                f"the stream is {codec} video, not images: turn on the camera driver's decoding"
                " (decoded_output in psdk_ros2)"
            )


def _check_shape(image: RawImage, encoding: str, channels: int) -> None:
    size = f"{image.width}x{image.height}"
    if channels == 2 and image.width % 2:
        raise FrameError(f"{encoding} needs an even width, not {size}")
    if encoding in ("nv12", "nv21") and (image.width % 2 or image.height % 2):
        raise FrameError(f"{encoding} needs an even width and height, not {size}")
    if encoding.startswith("bayer") and min(image.width, image.height) < 3:
        raise FrameError(f"{encoding} needs at least 3x3 pixels, not {size}")


def _semi_planar(image: RawImage, encoding: str, data: np.ndarray) -> np.ndarray:
    height, width, step = image.height, image.width, image.step
    all_rows = height * 3 if encoding == "nv24" else height * 3 // 2
    # Some drivers keep step * height == len(data) by counting the chroma into the step.
    if len(data) == step * height and len(data) % all_rows == 0 and len(data) >= all_rows * width:
        step = len(data) // all_rows
    if encoding != "nv24":
        return _rows(image, data, all_rows, width, step)
    luma = _rows(image, data, height, width, step)
    chroma = _rows(image, data[height * step :], height, 2 * width, 2 * step)
    yuv = np.empty((height, width, 3), np.uint8)
    cv2.mixChannels([luma, chroma.reshape(height, width, 2)], [yuv], [0, 0, 1, 1, 2, 2])
    return yuv


def _rows(image: RawImage, data: np.ndarray, count: int, length: int, step: int) -> np.ndarray:
    """A (count, length) view of `data`. The last row need not be padded."""
    described = f"a {image.width}x{image.height} {image.encoding.strip()} image"
    if step < length:
        raise FrameError(f"step is {image.step}, less than a row of {described}")
    if len(data) < step * (count - 1) + length:
        raise FrameError(
            f"{len(image.data)} bytes are too few for {described} of step {image.step}"
        )
    return np.ndarray((count, length), np.uint8, data, strides=(step if count > 1 else length, 1))
