"""The histogram's bins, laid out finest around the colours of the positive samples."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce

import cv2
import numpy as np

from ..colors import CODE_STEPS
from .features import BRIGHTNESS, GRAIN, GREEN, TEXTURE_STEP, WARMTH

SHAPE = (14, 24, 24, 8)
# Widths in natural logarithms, so 0.24 is a step of 27%. Chroma bins are a third of their core.
BRIGHTNESS_BIN = 0.24
WARMTH_CORE = 0.056
GREEN_CORE = 0.04
GRAIN_BIN = 0.28

_CODES = np.arange(256, dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Grid:
    """offsets: (4, 256) int32, what each code of each axis adds to the flat index of its cell.

    tint: the distance of each (warmth, green) bin from the nearest positive sample.
    """

    offsets: np.ndarray
    tint: np.ndarray

    @classmethod
    def around(cls, centres: np.ndarray) -> Grid:
        """centres: (n, 5), the median codes of each positive sample."""
        middle = np.median(centres, axis=0)
        centres = np.unique(centres[:, : GREEN + 1].round(), axis=0)
        positions = [
            (_CODES - middle[BRIGHTNESS]) * CODE_STEPS[0] / BRIGHTNESS_BIN + SHAPE[0] / 2 + 0.5,
            _warped(centres[:, WARMTH], WARMTH_CORE / CODE_STEPS[1]),
            _warped(centres[:, GREEN], GREEN_CORE / CODE_STEPS[2]),
            (_CODES - middle[GRAIN]) * TEXTURE_STEP / GRAIN_BIN + 3,
        ]
        bins = np.clip(np.array(positions), 0, np.subtract(SHAPE, 1)[:, None]).astype(np.int32)
        strides = np.cumprod((1, *SHAPE[:0:-1]))[::-1, None]

        def distances(axis: int) -> np.ndarray:
            bin_codes = np.interp(np.arange(SHAPE[axis]) + 0.5, positions[axis], _CODES)
            return (bin_codes[:, None] - centres[:, axis]) * CODE_STEPS[axis]

        warmth, green = distances(WARMTH), distances(GREEN)
        tint = np.hypot(warmth[:, None], 1.5 * green[None]).min(axis=2)
        return cls((bins * strides).astype(np.int32), tint.astype(np.float32))

    def cells(self, codes: np.ndarray) -> np.ndarray:
        """Flat indices for (3 or more, h, w) codes. Colour alone falls in the first grain bin."""
        parts = (cv2.LUT(plane, table) for plane, table in zip(codes, self.offsets, strict=False))
        return reduce(cv2.add, parts).astype(np.intp)


def _warped(centres: np.ndarray, core: float) -> np.ndarray:
    """Bin positions whose width grows with the distance from the samples."""
    return 3 * np.arcsinh((_CODES[:, None] - centres) / core).mean(axis=1) + SHAPE[WARMTH] / 2
