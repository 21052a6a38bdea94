"""Picks boxes for teaching from a true mask, as an operator would."""

from __future__ import annotations

import cv2
import numpy as np


def pick_boxes(
    mask: np.ndarray, count: int = 4, *, share: float = 0.05
) -> list[tuple[int, int, int, int]]:
    """Up to `count` (x, y, w, h) squares, spread out and wholly where `mask` is not zero.

    Their side is `share` of the image's longer side.
    """
    side = max(3, round(share * max(mask.shape)))
    padded = np.pad(mask != 0, 1).astype(np.uint8)
    room = cv2.distanceTransform(padded, cv2.DIST_C, 3)[1:-1, 1:-1]
    centres = np.argwhere(room > side * 0.7)[:, ::-1]
    score = room[centres[:, 1], centres[:, 0]]
    apart = np.full(len(centres), np.inf)
    boxes: list[tuple[int, int, int, int]] = []
    while len(boxes) < count and apart.max(initial=0) >= side:
        centre = centres[score.argmax()]
        boxes.append((int(centre[0]) - side // 2, int(centre[1]) - side // 2, side, side))
        score = apart = np.minimum(apart, np.abs(centres - centre).max(1))
    return boxes
