"""Colour on logarithmic axes, where a change of exposure or white balance is a plain shift."""

from __future__ import annotations

import cv2
import numpy as np

from ..frame import fitted_size, resized, size_of

# Blue, green and red to brightness, warmth (red against blue) and green (against magenta).
OPPONENT_AXES = np.array([[0.25, 0.5, 0.25], [-1, 0, 1], [-0.5, 1, -0.5]], np.float32)
# The offset keeps the noise of dark pixels from passing for colour.
LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) / 10 + 1)
CODE_STEPS = np.array([LOG_LEVELS[-1] / 255, 0.008, 0.004], np.float32)

_TO_CODES = np.column_stack([OPPONENT_AXES / CODE_STEPS[:, None], (0.5, 128.5, 128.5)])


def color_codes(bgr: np.ndarray) -> np.ndarray:
    """(3, H, W) uint8: brightness, warmth and green, in `CODE_STEPS`. Grey has chroma 128."""
    codes = cv2.transform(cv2.LUT(bgr, LOG_LEVELS), _TO_CODES)
    return np.array(cv2.split(codes.clip(0, 255, out=codes).astype(np.uint8)))


def color_cells(colors: np.ndarray, shape: tuple[int, int, int]) -> np.ndarray:
    """For (n, 3) BGR colours, flat indices into an even grid over all codes."""
    codes = color_codes(colors[None])[:, 0]
    return np.ravel_multi_index(tuple(codes * np.array(shape)[:, None] >> 8), shape)


def color_probe(bgr: np.ndarray, side: int = 48) -> np.ndarray:
    """(n, 3): pixels from all over the image; by default about a thousand."""
    return resized(bgr, fitted_size(size_of(bgr), side)).reshape(-1, 3)
