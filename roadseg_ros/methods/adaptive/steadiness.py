"""Tells where a frame still looks as the one before it did, so that evidence may carry over."""

from __future__ import annotations

import cv2
import numpy as np

from ...frame import halved
from ..predictor import Memory

# Changes of a pixel's most changed channel: what halves its stillness, and what is a new surface.
_NOISE, _CHANGED = 12.0, 24
_CUT_SHARE = 0.3

_STILLNESS = 0.5 ** ((np.arange(256, dtype=np.float32) / _NOISE) ** 2)


def stillness(fine: np.ndarray, memory: Memory) -> np.ndarray:
    """From 0 to 1, at a quarter of the size. A cut empties `memory`."""
    view = halved(halved(fine))
    blue, green, red = cv2.split(cv2.absdiff(view, memory.get("view", view)))
    change = cv2.max(cv2.max(blue, green), red)
    if np.count_nonzero(change > _CHANGED) > _CUT_SHARE * change.size:
        memory.clear()
    memory["view"] = view
    return cv2.LUT(change, _STILLNESS)
