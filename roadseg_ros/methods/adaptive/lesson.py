"""All that was taught of one target, laid out for learning."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from ...frame import Frame
from ...model import Prior, Sample
from ..density import count, spread
from ..prior import prior_weight
from .features import BRIGHTNESS, Features
from .grid import SHAPE, Grid
from .marks import Claims, Marks, features_of, marks_of, marks_of_colors, marks_of_rim

# Studying a frame takes milliseconds, so only the first and the latest few are studied.
_FIRST_SCENES, _LATEST_SCENES = 2, 4
_PRIOR_MASS = 2.0
# The positives' density at a negative, as a share of that at themselves: from where it counts less.
_UNLIKE, _ALIKE = 0.3, 0.8
_SHADOW = 42  # brightness codes: a positive that much darker than the lit ones lies in shadow


@dataclass(frozen=True, eq=False)
class Scene:
    """A sampled frame, whose unmarked rest is learned from too.

    seeds: (h, w) int8, 1 and -1 where samples mark it, the later one on top.
    members: the lesson's marks that lie in it, by index.
    """

    features: Features
    seeds: np.ndarray
    members: Sequence[int]


class Lesson:
    """The marks of the prior and the samples, oldest first, with their pixels side by side.

    The rims of marked shadows come last. ages: by mark, how many samples came after it.
    """

    def __init__(
        self, samples: Sequence[Sample], prior: Prior | None, earlier: Sequence[Claims] = ()
    ) -> None:
        """earlier: the targets before this one. A box around a person holds much of the road."""
        self.marks: list[Marks] = []
        signs = []
        if prior and (weight := prior_weight(prior, samples)):
            for colors, sign in ((prior.positive, 1), (prior.negative, -1)):
                self.marks.append(marks_of_colors(colors, _PRIOR_MASS * weight))
                signs.append(sign)
        members: dict[Frame, list[int]] = {}
        for sample in samples:
            if not sample.is_patch:
                members.setdefault(sample.frame, []).append(len(self.marks))
            self.marks.append(
                reduce(Marks.without, earlier if sample.positive else (), marks_of(sample))
            )
            signs.append(1 if sample.positive else -1)
        positives = [marks for marks, sign in zip(self.marks, signs, strict=True) if sign > 0]
        self.centres = np.array([marks.centre for marks in positives])
        self.ages = np.arange(len(self.marks))[::-1]
        rims = _rims(positives)
        self.marks += rims
        self.signs = np.array(signs + [1] * len(rims))
        self.ages = np.append(self.ages, [len(self.ages)] * len(rims))
        self.grid = Grid.around(self.centres)
        self._sizes = np.array([marks.codes.shape[1] for marks in self.marks])
        self.codes = np.hstack([marks.codes for marks in self.marks])[:, None]
        self.cells = self.grid.cells(self.codes)
        self._weights = self.each_pixel(np.array([m.mass for m in self.marks]) / self._sizes)
        self.distinctness = self._distinctness()
        self._weights *= self.each_pixel(self.distinctness)
        frames = list(members)
        studied = frames[:_FIRST_SCENES] + frames[_FIRST_SCENES:][-_LATEST_SCENES:]
        self.scenes = [self._scene(frame, members[frame]) for frame in studied]

    def each_pixel(self, of_marks: np.ndarray) -> np.ndarray:
        """One value a mark, repeated for each of its pixels."""
        return np.repeat(of_marks, self._sizes)

    def each_mark(self, of_pixels: np.ndarray) -> np.ndarray:
        """One value a pixel, averaged over each mark."""
        starts = np.cumsum(self._sizes) - self._sizes
        return np.add.reduceat(of_pixels.ravel(), starts) / self._sizes

    def histogram(self, of_pixels: np.ndarray) -> np.ndarray:
        """The marked pixels' values, summed by cell and weighted by their marks' masses."""
        return count(self.cells, SHAPE, self._weights * of_pixels)

    def colors(self, sign: int) -> tuple[np.ndarray, np.ndarray]:
        """The (n, 3) BGR colours of one sign, and weights by which each mark counts alike."""
        chosen = [
            (marks.bgr, say)
            for marks, own, say in zip(self.marks, self.signs, self.distinctness, strict=True)
            if own == sign and len(marks.bgr)
        ]
        bgr = np.concatenate([np.zeros((0, 3), np.uint8), *(bgr for bgr, _ in chosen)])
        sizes = np.array([len(each) for each, _ in chosen], int)
        weights = [say for _, say in chosen] / sizes * (len(bgr) / max(1, len(sizes)))
        return bgr, np.repeat(weights, sizes)

    def _distinctness(self) -> np.ndarray:
        """By mark: near 0 for a negative that looks just like the positives, else 1.

        Learning from such a negative would lose the road, so it is left to a pin.
        """
        positive = spread(self.histogram(self.each_pixel(self.signs > 0)), 0.6)
        density = self.each_mark(positive.take(self.cells))
        likeness = density / np.median(density[self.signs > 0])
        can_be_pinned = (self.signs < 0) & [marks.where is not None for marks in self.marks]
        return np.where(can_be_pinned, np.interp(likeness, (_UNLIKE, _ALIKE), (1, 0.02)), 1)

    def _scene(self, frame: Frame, members: list[int]) -> Scene:
        features = features_of(frame)
        seeds = np.zeros(features.codes.shape[1:], np.int8)
        for index in members:
            seeds.flat[self.marks[index].where] = self.signs[index]
        return Scene(features, seeds, members)


def _rims(positives: list[Marks]) -> list[Marks]:
    """Nobody draws a box on a shadow's edge, but it is as much road as the shadow is."""
    centres = np.array([marks.centre for marks in positives])
    brightness = centres[:, BRIGHTNESS]
    lit = np.median(centres[brightness >= np.median(brightness)], axis=0)
    shadows = [marks for marks in positives if marks.centre[BRIGHTNESS] < lit[BRIGHTNESS] - _SHADOW]
    return [marks_of_rim(marks, lit) for marks in shadows[-4:] if marks.where is not None]
