"""What a target's surface looks like, and the evidence for it in a frame.

Evidence is float32 on the small grid: above 0 for the target, below 0 against.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from ...frame import halved, resized, size_of
from .edges import flood_vote
from .features import ROUGHNESS, Features
from .grid import Grid

NEAR = 0.87  # the weight of the same surface nearby
WIDE = 0.28  # the weight of the surroundings, whatever they are
WIDE_SIDE = 25  # small pixels
WIDE_ROUGH = 0.44  # rough surroundings count against a pixel by this much more
_WIDE_LIMITS = -2.4, 2.0
FLOOD = 1.4  # the weight of the vote in edges.py


@dataclass(frozen=True, eq=False)
class Surface:
    """table: the evidence of each cell of `grid`.

    rough: (256,) what each roughness code takes from it.
    strictness: by cell, how much of that applies; little where a rough positive was marked.
    rows: (n, 1) evidence by height in the frame.
    flood: from 0 to 1, how much edges count. A small thing would be flooded over.
    breadth: 0 for a narrow or small target, 1 for one that fills its surroundings.
    """

    grid: Grid
    table: np.ndarray
    rough: np.ndarray
    strictness: np.ndarray
    rows: np.ndarray
    breadth: float
    context: float
    flood: float = 1.0

    def pixel_evidence(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pixel's own evidence, and the penalty for roughness that is part of it."""
        cells = self.grid.cells(codes)
        penalty = cv2.LUT(codes[ROUGHNESS], self.rough) * self.strictness.take(cells)
        return self.table.take(cells) - penalty, penalty

    def evidence(self, features: Features, sensed: np.ndarray | float = 0.0) -> np.ndarray:
        """With its neighbours' say. `sensed` is what other sensors add to each pixel's own."""
        own, penalty = self.pixel_evidence(features.codes)
        own += sensed
        coarse = halved(own)
        near = (NEAR + WIDE * (1 - self.breadth)) * features.smooth(coarse)
        wide = surroundings(coarse - WIDE_ROUGH * halved(penalty), WIDE_SIDE // 2 + 1)
        near += WIDE * self.context * self.breadth * wide.clip(*_WIDE_LIMITS)
        near += cv2.resize(self.rows, (1, len(near)))
        return resized(near, size_of(own))

    def snapped(self, evidence: np.ndarray, features: Features) -> np.ndarray:
        """With doubtful areas given to whichever sure area no edge parts them from."""
        return evidence + FLOOD * self.flood * flood_vote(evidence, features.small)


def surroundings(values: np.ndarray, side: int = WIDE_SIDE) -> np.ndarray:
    return cv2.blur(cv2.blur(values, (side, side)), (side, side))
