"""Learns a surface from the marked pixels, and then from the rest of their frames."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from ..density import count, normalized, spread
from .correction import corrected
from .features import ROUGHNESS, TEXTURE_STEP, square
from .grid import SHAPE
from .lesson import Lesson, Scene
from .surface import Surface

# A cell's evidence: GAIN * log((positive + P_FLOOR) / (negative + N_FLOOR)) + BIAS - TINT * ...,
# with both densities relative to an even spread over all cells.
SIGMA = 0.8
GAIN = 0.65
P_FLOOR = 0.28
N_FLOOR = 1.8
BIAS = 1.1
NARROW_BIAS = 0.45  # taken off for a narrow target
TINT = 0.31  # counts against a chroma by its distance from the positives
LOWEST = 1.7
NEGATIVE = 0.43  # the weight of the negative samples
UNMARKED = 0.15  # the weight of the whole frames as negatives, before they are segmented
MIX = 0.37  # the share of the positives that the segmented frames then supply

ROUGH = 2.1  # counts against what is rougher than the positives
NARROW_ROUGH = 0.4  # the share of that for a narrow target, which is all edges
WAIVE_FROM = 0.1  # a positive that is itself rougher than this excuses its look
LOOSE = 2.6  # counts against an area of a sampled frame that touches none of its positives
JOINED = -0.7  # the evidence across which areas touch
_SMALL, _LARGE = 0.025, 0.05  # a target's share of its frames: from no flood to all of it
ROWS = 0.35  # the weight of the height in the frame
_ROUNDS = 2


def learn_surface(
    lesson: Lesson, *, breadth: float, tolerance: float, context: float
) -> tuple[Surface, list[np.ndarray]]:
    """The surface, and where it is believed to be in each scene.

    A narrow target leaves its frames too few sure pixels, so `breadth` scales their say.
    """
    signs, scenes = lesson.each_pixel(lesson.signs), lesson.scenes
    positive = normalized(lesson.histogram(signs > 0))
    say = NEGATIVE * lesson.distinctness[lesson.signs < 0].max(initial=0)
    negative = say * normalized(lesson.histogram(signs < 0))
    cells = [lesson.grid.cells(scene.features.codes).ravel() for scene in scenes]
    scene_cells = np.concatenate([np.zeros(0, np.intp), *cells])
    tint = TINT * np.log1p(lesson.grid.tint / 0.03)[None, :, :, None]
    offset = BIAS - NARROW_BIAS * (1 - breadth) - tint

    def in_scenes(weights: np.ndarray | None = None) -> np.ndarray:
        return normalized(count(scene_cells, SHAPE, weights))

    def table(positive: np.ndarray, negative: np.ndarray) -> np.ndarray:
        positive, negative = (spread(each, SIGMA * tolerance) for each in (positive, negative))
        return GAIN * cv2.log((positive + P_FLOOR) / (negative + N_FLOOR)).clip(-LOWEST, 3) + offset

    rough, strictness = _roughness(lesson, breadth)
    first = table(positive, negative + UNMARKED * in_scenes())
    flat = np.zeros((1, 1), np.float32)
    surface = Surface(lesson.grid, first, rough, strictness, flat, breadth, context)
    beliefs = []
    if scenes:
        mix = MIX * breadth
        for _ in range(_ROUNDS):
            beliefs = [_belief(surface, scene) for scene in scenes]
            belief = np.concatenate([each.ravel() for each in beliefs])
            believed = (1 - mix) * positive + mix * in_scenes(belief**2)
            surface = replace(
                surface, table=table(believed, negative + in_scenes((1 - belief) ** 2))
            )
        flood = np.interp(max(each.mean() for each in beliefs), (_SMALL, _LARGE), (0.1, 1))
        surface = replace(surface, rows=_row_evidence(beliefs), flood=float(flood))
    return corrected(surface, lesson, in_scenes()), beliefs


def _roughness(lesson: Lesson, breadth: float) -> tuple[np.ndarray, np.ndarray]:
    """A surface's `rough` and `strictness`: people, cars and walls are rougher than their road."""
    usual = np.median(lesson.centres[:, ROUGHNESS])
    excess = ((np.arange(256) - usual) * TEXTURE_STEP).clip(0, 1.5).astype(np.float32)
    rough = ROUGH * (NARROW_ROUGH + (1 - NARROW_ROUGH) * breadth) * excess
    waivers = (lesson.each_mark(excess[lesson.codes[ROUGHNESS]]) - WAIVE_FROM).clip(0)
    waived = lesson.each_pixel(waivers * (lesson.signs > 0))
    asked, marked = (spread(lesson.histogram(w), 1.3) for w in (waived, np.ones_like(waived)))
    return rough, 1 - (2 * asked / (marked + 1e-4)).clip(0, 1)


def _belief(surface: Surface, scene: Scene) -> np.ndarray:
    """(h, w) from 0 to 1: the scene, segmented with the help of its own samples."""
    seeds = scene.seeds
    evidence = np.where(seeds, seeds * np.float32(3), surface.evidence(scene.features))
    likely = (evidence > JOINED).view(np.uint8)
    areas = cv2.morphologyEx(likely, cv2.MORPH_OPEN, square(3))
    number, labels = cv2.connectedComponents(areas, connectivity=4)
    marked = np.bincount(labels[seeds > 0], minlength=number) > 0
    marked[0] = False
    if marked.any():
        joined = cv2.dilate(marked.take(labels).view(np.uint8), square(5))
        evidence[joined == 0] -= LOOSE
    return 1 / (1 + np.exp(-2.5 * surface.snapped(evidence, scene.features)))


def _row_evidence(beliefs: list[np.ndarray]) -> np.ndarray:
    """Under a horizon the top of the frame holds no road; looking down, all rows are alike."""
    shares = [cv2.resize(belief.mean(axis=1, keepdims=True), (1, 90)) for belief in beliefs]
    rows = cv2.GaussianBlur(np.mean(shares, axis=0), (1, 25), 4) + 0.03
    return ROWS * np.log(rows / rows.mean())
