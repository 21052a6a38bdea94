"""Lays a thermal or depth image over the colour frame."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from ...errors import SettingError
from ...frame import Size, fitted_size
from ...media.encodings import decode_depth, decode_thermal


def check_homography(name: str, values: Sequence[float]) -> None:
    if any(values) and np.linalg.matrix_rank(np.reshape(values, (3, 3))) < 3:
        raise SettingError(f"{name} cannot be inverted")


def registered(sensor: str, message: Any, homography: Sequence[float], size: Size) -> np.ndarray:
    """The sensor's message as an image with the field of view of a colour frame of `size`."""
    image = decode_depth(message) if sensor == "depth" else decode_thermal(message)
    if not any(homography):
        return image
    reduced = fitted_size(size)
    x, y = np.divide(reduced, size)
    shrink = np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])
    # Beyond the sensor's view, depth is missing. Thermal has no such value, so it is typical.
    outside = 0.0 if sensor == "depth" else float(np.median(image[::4, ::4]))
    return cv2.warpPerspective(
        image,
        shrink @ np.reshape(homography, (3, 3)),
        reduced,
        flags=cv2.INTER_NEAREST if sensor == "depth" else cv2.INTER_LINEAR,
        borderValue=outside,
    )
