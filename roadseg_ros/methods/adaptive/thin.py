"""Finds roads too thin to have a texture, by their colour and their length."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ...frame import resized, size_of
from ..colors import color_codes
from ..density import count, spread
from .features import GRAIN, Features, square
from .grid import SHAPE, Grid
from .lesson import Lesson
from .surface import surroundings

# A colour's evidence: log(positive / (NEGATIVE * negative + UNMARKED * scenes + FLOOR)).
SIGMA = 0.77
NEGATIVE = 0.37
UNMARKED = 1.8
FLOOR = 0.55
LOWEST = 1.8
_LEAST_REST = 0.1  # how much even a scene's believed target counts among its unmarked pixels

# Beside a wide road, on the small grid: the evidence and the length that a thin one needs.
WIDE_LEVEL = 1.1
WIDE_LENGTH = 22.0
# The same if the taught road is itself narrow, on the fine grid. There colour counts everywhere.
NARROW_LEVEL = 0.1
NARROW_LENGTH = 66.0
NARROW_COLOR = 0.5
NARROW_COLOR_LEVEL = 0.58
RIDGE = 0.8  # the weight of standing out from the ground on both sides
_SLIMNESS = 5  # a thin road's length is at least this many times its mean width

# The share of the positives' surroundings with their colour, for a breadth of 0 and of 1.
_NARROW, _WIDE = 0.4, 0.7
_WHOLE_SCENE = 0.3  # its weight as a negative, before anything is believed of it


@dataclass(frozen=True, eq=False)
class ThinRoads:
    """table: the evidence of colour alone. breadth: see `Surface`."""

    grid: Grid
    table: np.ndarray
    breadth: float

    @classmethod
    def learn(cls, lesson: Lesson, breadth: float, beliefs: list[np.ndarray]) -> ThinRoads:
        """beliefs: each scene's target, from 0 to 1. Colours that only it has count for most."""
        rest = [UNMARKED * np.maximum(1 - belief, _LEAST_REST) for belief in beliefs]
        return cls(lesson.grid, _color_table(lesson, rest), breadth)

    def added_to(self, evidence: np.ndarray, features: Features) -> np.ndarray:
        """`evidence` with the thin roads; on the fine grid, if the taught road is narrow."""
        if self.breadth == 1:
            own = self._color_evidence(features.color, 0.5) - WIDE_LEVEL
            # Without the road that is found already, whose bulk would hide that a branch is slim.
            thin = (own > 0) & (cv2.dilate(evidence, square(3)) <= 0)
            return _with_lines(evidence, own, thin, WIDE_LENGTH)
        own = self._color_evidence(color_codes(features.fine), 1.7)
        evidence = resized(evidence, size_of(own))
        evidence += NARROW_COLOR * (1 - self.breadth) * (own - NARROW_COLOR_LEVEL)
        level = NARROW_LEVEL + (WIDE_LEVEL - NARROW_LEVEL) * self.breadth
        own += RIDGE * (own - cv2.blur(own, (9, 9))) - level
        thin = cv2.morphologyEx((own > 0).view(np.uint8), cv2.MORPH_TOPHAT, square(9))
        return _with_lines(evidence, own, thin.view(bool), NARROW_LENGTH)

    def claims(self, codes: np.ndarray) -> np.ndarray:
        """Where the colour alone does not rule the target out."""
        return self.table.take(self.grid.cells(codes[:GRAIN])) > -LOWEST + 0.1

    def _color_evidence(self, codes: np.ndarray, sigma: float) -> np.ndarray:
        return cv2.GaussianBlur(self.table.take(self.grid.cells(codes)), (3, 3), sigma)


def breadth_of(lesson: Lesson) -> float:
    """See `Surface`."""
    scenes, shares = lesson.scenes, []
    table = _color_table(lesson, [np.full(scene.seeds.shape, _WHOLE_SCENE) for scene in scenes])
    for scene in scenes:
        alike = table.take(lesson.grid.cells(scene.features.color)) > 0
        shares += surroundings(alike.astype(np.float32))[scene.seeds > 0].tolist()
    return float(np.interp(np.mean(shares), (_NARROW, _WIDE), (0, 1))) if shares else 1.0


def _color_table(lesson: Lesson, rest: list[np.ndarray]) -> np.ndarray:
    """rest: how much each pixel of each scene counts as a negative."""
    grains = SHAPE[-1]

    def density(codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
        cells = lesson.grid.cells(codes) // grains
        return count(cells, SHAPE[:-1], weights) * (math.prod(SHAPE[:-1]) / cells.size)

    positive, negative = (
        density(color_codes(bgr[None]), weights) if len(bgr) else np.zeros(SHAPE[:-1], np.float32)
        for bgr, weights in (lesson.colors(1), lesson.colors(-1))
    )
    negative *= NEGATIVE
    for scene, weights in zip(lesson.scenes, rest, strict=True):
        negative += density(scene.features.color, weights) / len(rest)
    ratio = (spread(positive, SIGMA) + 0.01) / (spread(negative, SIGMA) + FLOOR)
    return np.repeat(np.log(ratio).clip(-LOWEST, 3), grains)


def _with_lines(
    evidence: np.ndarray, own: np.ndarray, thin: np.ndarray, length: float
) -> np.ndarray:
    """`evidence`, raised to `own` on the long and slim parts of `thin`."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(thin.view(np.uint8))
    lengths = np.hypot(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT])
    kept = (stats[:, cv2.CC_STAT_AREA] * _SLIMNESS < lengths**2) & (lengths > length)
    kept[0] = False
    if not kept.any():
        return evidence
    # One pixel more closes the seam to the road that a branch was parted from.
    lines = cv2.dilate(kept.take(labels).view(np.uint8), square(3)).view(bool) & (own > 0)
    return np.where(lines, np.maximum(evidence, own + 0.3), evidence)
