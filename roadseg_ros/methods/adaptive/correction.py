"""Bends a surface's table until each sample comes out as it was marked."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..density import spread
from .lesson import Lesson
from .surface import Surface

# The evidence that a positive and a negative sample should have, each on its own side of 0.
MARGIN = 2.0
NEGATIVE_MARGIN = 0.5
_MOST_HANDICAP, _MOST_SHORTFALL = 1.9, 2.3
# The share of a shortfall that a round makes up, and how many bins around the sample's it reaches.
BOOST = 0.48
BOOST_SIGMA = 0.85
INERTIA = 7.0  # a look that fills the scenes moves less: there, a pin does the work
_RECENT = 0.3  # where samples contradict each other, the latest counts this much more
_ROUNDS = 3


def corrected(surface: Surface, lesson: Lesson, seen: np.ndarray) -> Surface:
    """seen: the histogram of the scenes, with a mean of 1."""
    signs = lesson.each_pixel(lesson.signs)
    recency = lesson.each_pixel(1 + _RECENT * 0.7**lesson.ages)
    marked = lesson.histogram(recency) + INERTIA * seen / seen.size
    marked = spread(marked, BOOST_SIGMA) + 3e-4
    margins = np.where(lesson.signs > 0, MARGIN, NEGATIVE_MARGIN)

    def scores(surface: Surface) -> np.ndarray:
        return signs * surface.pixel_evidence(lesson.codes)[0][0]

    score = scores(surface)
    needed = margins + _handicaps(surface, lesson, lesson.each_mark(score))
    for _ in range(_ROUNDS):
        shortfalls = (needed - lesson.each_mark(score)).clip(0, _MOST_SHORTFALL)
        if not shortfalls.any():
            break
        # Mostly even over a wrong sample, so that its whole look moves, not only its worst pixels.
        urgency = 0.7 + 0.3 * (lesson.each_pixel(margins) - score).clip(0, 4)
        push = lesson.histogram(signs * recency * urgency * lesson.each_pixel(shortfalls))
        surface = replace(surface, table=surface.table + BOOST * spread(push, BOOST_SIGMA) / marked)
        score = scores(surface)
    return surface


def _handicaps(surface: Surface, lesson: Lesson, own_scores: np.ndarray) -> np.ndarray:
    """How much each sample's surroundings take from its own evidence."""
    scores = own_scores.copy()
    for scene in lesson.scenes:
        evidence = surface.evidence(scene.features).ravel()
        for index in scene.members:
            scores[index] = lesson.signs[index] * evidence[lesson.marks[index].where].mean()
    return (own_scores - scores).clip(0, _MOST_HANDICAP)
