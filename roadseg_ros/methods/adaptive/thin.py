"""Finds roads too thin to have a texture, by their colour and their length."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from ...frame import size_of
from ..colors import color_codes
from ..density import count, normalized, spread
from .features import Features
from .grid import SHAPE, Grid
from .lesson import Lesson
from .surface import surroundings

SIGMA = 0.8
UNMARKED = 0.5
# The colour evidence that a thin road needs, if the taught one is narrow and if it is wide.
LEVEL = 0.3
WIDE_LEVEL = 1.0
LENGTH = 36.0  # small pixels
_SLIMNESS = 5  # its length is at least this many times its mean width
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
        table = np.repeat(np.log(ratio).clip(-3, 3), grains)
        shares = []
        for scene in lesson.scenes:
            alike = table.take(grid.cells(scene.features.color)) > 0
            shares += surroundings(alike.astype(np.float32))[scene.seeds > 0].tolist()
        breadth = np.interp(np.mean(shares), (_NARROW, _WIDE), (0, 1)) if shares else 1
        return cls(grid, table, float(breadth))

    def added_to(self, evidence: np.ndarray, features: Features) -> np.ndarray:
        """`evidence` with the thin roads; on the fine grid, if the taught road is narrow."""
        narrow = self.breadth < 1
        codes = color_codes(features.fine) if narrow else features.color
        level = LEVEL + (WIDE_LEVEL - LEVEL) * self.breadth
        own = self.table.take(self.grid.cells(codes))
        own = cv2.GaussianBlur(own, (3, 3), 0.85 if narrow else 0.5) - level
        alike = own > 0
        if narrow:
            evidence = cv2.resize(evidence, size_of(own))
        else:
            alike &= cv2.dilate(evidence, np.ones((3, 3), np.uint8)) <= 0
        _, labels, stats, _ = cv2.connectedComponentsWithStats(alike.view(np.uint8))
        lengths = np.hypot(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT])
        slim = stats[:, cv2.CC_STAT_AREA] * _SLIMNESS < lengths**2
        kept = slim & (lengths > LENGTH * (2 if narrow else 1))
        kept[0] = False
        if not kept.any():
            return evidence
        return np.where(kept.take(labels), np.maximum(evidence, own + 0.3), evidence)
