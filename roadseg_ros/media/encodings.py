"""Decodes ROS image messages. Any object with a message's fields will do: rclpy's or a bag's."""

from __future__ import annotations

from typing import Any

import cv2
import numpy as np

from ..errors import FrameError
from ..frame import Size, fitted_size, resized, size_of
from .encodings_compressed import decompress
from .encodings_raw import CONVERSIONS, REORDERED, unpack

THERMAL_ENCODINGS = ("mono8", "mono16", "8uc1", "16uc1")
DEPTH_ENCODINGS = (*THERMAL_ENCODINGS, "32fc1", "64fc1")


def decode_color(message: Any) -> np.ndarray:
    """(H, W, 3) uint8 BGR from an Image or a CompressedImage. It may share the message's memory."""
    return _color(*_pixels(message))


def decode_reduced(message: Any) -> tuple[np.ndarray, Size]:
    """What `Frame.reduced` would make of `decode_color`, at less cost, and the full size."""
    pixels, encoding = _pixels(message)
    if encoding not in REORDERED:
        pixels, encoding = _color(pixels, encoding), "bgr8"
    size = size_of(pixels)
    return _color(resized(pixels, fitted_size(size)), encoding), size


def decode_thermal(message: Any) -> np.ndarray:
    """(H, W) uint8 or uint16."""
    return _plane(message, "thermal", THERMAL_ENCODINGS)


def decode_depth(message: Any) -> np.ndarray:
    """(H, W) uint16 millimetres, float metres or uint8 relative, with invalid values as sent."""
    return _plane(message, "depth", DEPTH_ENCODINGS)


def decode_mask(message: Any) -> np.ndarray:
    """(H, W) bool: where the image is not zero."""
    return _plane(message, "a mask", THERMAL_ENCODINGS) > 0


def _pixels(message: Any) -> tuple[np.ndarray, str]:
    return decompress(message) if hasattr(message, "format") else unpack(message)


def _color(pixels: np.ndarray, encoding: str) -> np.ndarray:
    if encoding not in CONVERSIONS:
        raise FrameError(f"{encoding.upper()} is depth, not colour: give it to the depth input")
    if pixels.dtype == np.uint16:
        pixels = (pixels >> 8).astype(np.uint8)
    conversion = CONVERSIONS[encoding]
    if conversion is None:
        return pixels
    return conversion(pixels) if callable(conversion) else cv2.cvtColor(pixels, conversion)


def _plane(message: Any, role: str, encodings: tuple[str, ...]) -> np.ndarray:
    pixels, encoding = _pixels(message)
    if encoding in encodings:
        return pixels
    # Video pipelines hand on one channel as three equal ones.
    if encoding in ("bgr8", "rgb8") and (pixels == pixels[..., :1]).all():
        return np.ascontiguousarray(pixels[..., 0])
    raise FrameError(f"{role} must have one channel ({', '.join(encodings)}), not be {encoding}")
