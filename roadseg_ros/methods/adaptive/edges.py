"""Moves the outline to the nearest real edge."""

from __future__ import annotations

import cv2
import numpy as np

from .features import square

# Evidence that floods outward, and weaker evidence that does so only from a wide area.
SURE = 2.3
SURE_NOT = 1.6
LIKELY = 0.6
DEEP = 15
_BACKGROUND, _TARGET = 1, 2


def flood_vote(evidence: np.ndarray, bgr: np.ndarray) -> np.ndarray:
    """(h, w) float32 from -1 to 1: which of the sure areas floods each pixel first."""
    markers = np.zeros(np.add(evidence.shape, 2), np.int32)  # watershed takes the rim for itself
    inner = markers[1:-1, 1:-1]
    # A wide area that is only likely gets a marker too, or its surroundings would swallow it.
    inner[(evidence < -SURE_NOT) | _inside(evidence < -LIKELY, DEEP)] = _BACKGROUND
    inner[_inside(evidence > SURE, 3) | _inside(evidence > LIKELY, DEEP)] = _TARGET
    cv2.watershed(cv2.copyMakeBorder(bgr, 1, 1, 1, 1, cv2.BORDER_REPLICATE), markers)
    vote = (inner == _TARGET).astype(np.float32) - (inner == _BACKGROUND)
    return cv2.GaussianBlur(vote, (5, 5), 0.8)


def _inside(area: np.ndarray, width: int) -> np.ndarray:
    return cv2.erode(area.view(np.uint8), square(width)).view(bool)
