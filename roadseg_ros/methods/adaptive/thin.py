"""Finds roads too thin to have a texture, by their colour and their length."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from ...frame import resized, size_of
from ..colors import color_codes
from ..density import count, normalized, spread
from .features import Features, square
from .grid import SHAPE, Grid
from .lesson import Lesson
from .surface import surroundings

SIGMA = 0.8
UNMARKED = 0.35
LOWEST = 2.0
# The colour evidence that a thin road needs, if the taught one is narrow and if it is wide.
LEVEL = 0.2
WIDE_LEVEL = 1.2
LENGTH = 45.0  # small pixels
NARROW_LENGTH = 45.0  # fine pixels
NARROW_SIGMA = 0.85
NARROW_COLOR = 0.5
NARROW_COLOR_LEVEL = 0.3
RIDGE = 0.4
SLIMNESS = 5.0  # its length is at least this many times its mean width
# The share of the positives' surroundings with their colour, for a breadth of 0 and of 1.
_NARROW, _WIDE = 0.4, 0.7


@dataclass(frozen=True, eq=False)
class ThinRoads:
    """table: the evidence of colour alone. breadth: see `Surface`."""

    grid: Grid
    table: np.ndarray
    breadth: float

    @classmethod
    def learn(cls, lesson: Lesson) -> ThinRoads:
        grid, grains = lesson.grid, SHAPE[-1]

        def density(*codes: np.ndarray) -> np.ndarray:
            cells = np.concatenate([np.zeros(0, np.intp), *(grid.cells(c).ravel() for c in codes)])
            return normalized(spread(count(cells // grains, SHAPE[:-1]), SIGMA))

        positive, negative = (
            density(color_codes(bgr[None])) if len(bgr) else density()
            for bgr in (lesson.bgr(1), lesson.bgr(-1))
        )
        unmarked = density(*(scene.features.color for scene in lesson.scenes))
        ratio = (positive + 0.01) / (0.5 * negative + UNMARKED * unmarked + 0.5)
        table = np.repeat(np.log(ratio).clip(-LOWEST, 3), grains)
        shares = []
        for scene in lesson.scenes:
            alike = table.take(grid.cells(scene.features.color)) > 0
            shares += surroundings(alike.astype(np.float32))[scene.seeds > 0].tolist()
        breadth = np.interp(np.mean(shares), (_NARROW, _WIDE), (0, 1)) if shares else 1
        return cls(grid, table, float(breadth))

    def added_to(self, evidence: np.ndarray, features: Features) -> np.ndarray:
        """`evidence` with the thin roads; on the fine grid, if the taught road is narrow."""
        if self.breadth == 1:
            own = self._color_evidence(features.color, 0.5) - WIDE_LEVEL
            # Without the road that is found already, whose bulk would hide that a branch is slim.
            thin = (own > 0) & (cv2.dilate(evidence, square(3)) <= 0)
            return _with_lines(evidence, own, thin, thin.view(np.uint8), LENGTH)
        own = self._color_evidence(color_codes(features.fine), NARROW_SIGMA)
        evidence = resized(evidence, size_of(own))
        evidence += NARROW_COLOR * (1 - self.breadth) * (own - NARROW_COLOR_LEVEL)
        own += RIDGE * (own - cv2.blur(own, (9, 9))) - LEVEL - (WIDE_LEVEL - LEVEL) * self.breadth
        thin = cv2.morphologyEx((own > 0).view(np.uint8), cv2.MORPH_TOPHAT, square(9))
        return _with_lines(evidence, own, thin.view(bool), thin, NARROW_LENGTH)

    def _color_evidence(self, codes: np.ndarray, sigma: float) -> np.ndarray:
        return cv2.GaussianBlur(self.table.take(self.grid.cells(codes)), (3, 3), sigma)


def _with_lines(
    evidence: np.ndarray, own: np.ndarray, thin: np.ndarray, joined: np.ndarray, length: float
) -> np.ndarray:
    """`evidence`, raised to `own` on the long and slim parts of `thin`."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
    lengths = np.hypot(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT])
    kept = (stats[:, cv2.CC_STAT_AREA] * SLIMNESS < lengths**2) & (lengths > length)
    kept[0] = False
    if not kept.any():
        return evidence
    return np.where(kept.take(labels) & thin, np.maximum(evidence, own + 0.3), evidence)
