"""What the method sees of a frame: colour and texture on a small grid."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ...frame import Size, halved, resized, size_of
from ..colors import CODE_STEPS, LOG_LEVELS, color_codes
from .landmarks import Landmarks
from .smoothing import EdgeSmoother

FINE_SIDE = 320
# The planes of `Features.codes`.
BRIGHTNESS, WARMTH, GREEN, GRAIN, ROUGHNESS = range(5)
# Texture codes count the logarithm of local contrast up from this floor.
TEXTURE_STEP = 0.025
_LEAST_CONTRAST = 0.01

MARKING_WIDTH = 11  # fine pixels
GRAIN_WIDTH = 7  # small pixels


@dataclass(frozen=True, eq=False)
class Features:
    """fine: BGR, 320 on the longer side. small: BGR at half of that, the size of `codes`.

    codes: (5, h, w) uint8. Brightness and roughness are those of the frame with bright markings
    erased, and grain is the texture that fills an area, so a zebra crossing looks like asphalt.
    color: (3, h, w) uint8, the colour codes with nothing erased.
    """

    fine: np.ndarray
    small: np.ndarray
    color: np.ndarray
    codes: np.ndarray

    @classmethod
    def of(cls, fine: np.ndarray) -> Features:
        small = halved(fine)
        color = color_codes(small)
        grey = cv2.cvtColor(fine, cv2.COLOR_BGR2GRAY)
        marked = cv2.LUT(grey, LOG_LEVELS)
        erased = cv2.LUT(_opened(grey, MARKING_WIDTH), LOG_LEVELS)
        brightness = cv2.convertScaleAbs(halved(erased), alpha=1 / float(CODE_STEPS[0]))
        grain = _opened(_texture(marked), GRAIN_WIDTH)
        codes = np.array([brightness, color[WARMTH], color[GREEN], grain, _texture(erased)])
        return cls(fine, small, color, codes)

    @cached_property
    def landmarks(self) -> Landmarks:
        return Landmarks.of(self.fine)

    @cached_property
    def smooth(self) -> EdgeSmoother:
        return EdgeSmoother(np.array([halved(plane) for plane in self.color]))


def fine_image(reduced: np.ndarray) -> np.ndarray:
    """The frame at one scale whatever its size, with sides that can be halved twice."""
    size = size_of(reduced)
    width, height = (4 * max(2, round(side * FINE_SIDE / max(size) / 4)) for side in size)
    return resized(reduced, (width, height))


def region_at(mask: np.ndarray, size: Size) -> np.ndarray:
    """A reduced frame's region on a smaller grid; never empty."""
    cover = cv2.resize(mask * np.uint8(255), size, interpolation=cv2.INTER_AREA)
    return cover >= min(128, max(1, cover.max()))


def square(width: int) -> np.ndarray:
    return np.ones((width, width), np.uint8)


def _opened(image: np.ndarray, width: int) -> np.ndarray:
    return cv2.morphologyEx(image, cv2.MORPH_OPEN, square(width))


def _texture(log_grey: np.ndarray) -> np.ndarray:
    contrast = halved(np.abs(cv2.Laplacian(log_grey, -1)))
    level = cv2.log(contrast * np.float32(1 / _LEAST_CONTRAST) + np.float32(1))
    return cv2.convertScaleAbs(cv2.blur(level, (3, 3)), alpha=1 / TEXTURE_STEP)
