"""Moves the outline to the nearest real edge."""

from __future__ import annotations

import cv2
import numpy as np

from .features import square

# Evidence that floods outward, and weaker evidence that does so only from a wide area.
SURE = 2.5
SURE_NOT = 1.6
LIKELY = 0.72
DEEP = 15
_BACKGROUND, _TARGET = 1, 2


def flood_vote(evidence: np.ndarray, bgr: np.ndarray) -> np.ndarray:
    """(h, w) float32 from -1 to 1: which of the sure areas floods each pixel first."""
    # A wide area that is only likely floods too, or its surroundings would swallow it.
    target = _inside(evidence > SURE, 3) | _inside(evidence > LIKELY, DEEP)
    background = (evidence < -SURE_NOT) | _inside(evidence < -LIKELY, DEEP)
    return cv2.GaussianBlur(flooded(target, background, bgr), (5, 5), 0.8)


def flooded(target: np.ndarray, background: np.ndarray, bgr: np.ndarray) -> np.ndarray:
    """(h, w) float32: 1 where a watershed gives a pixel to `target`, and -1 to `background`."""
    markers = np.zeros(np.add(target.shape, 2), np.int32)  # watershed takes the rim for itself
    inner = markers[1:-1, 1:-1]
    inner[background], inner[target] = _BACKGROUND, _TARGET
    cv2.watershed(cv2.copyMakeBorder(bgr, 1, 1, 1, 1, cv2.BORDER_REPLICATE), markers)
    return (inner == _TARGET).astype(np.float32) - (inner == _BACKGROUND)


def _inside(area: np.ndarray, width: int) -> np.ndarray:
    return cv2.erode(area.view(np.uint8), square(width)).view(bool)
