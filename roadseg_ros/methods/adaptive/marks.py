"""The marked pixels of a sample or a prior, in the codes of `Features`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from ...frame import Frame, size_of
from ...model import Colors, Region, Sample
from ..caching import cached_while_alive
from ..colors import color_codes
from .features import GRAIN, ROUGHNESS, Features, fine_image, region_at

_MOST_PIXELS = 1024
_USUAL_AREA = 64  # of a box, on the small grid
# The texture codes that are assumed where only colours are known: smooth to lightly worn paving.
_USUAL_GRAIN = (15, 70)
_USUAL_ROUGHNESS = 35
_LEAST_LEFT = 0.1
_RIM_TEXTURE, _RIM_MASS = 60, 2.5

# From (3 or more, h, w) codes to where they have the colour of some target.
Claims = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Marks:
    """codes: (5, n) uint8. bgr: (m, 3), finer pixels with nothing erased.

    mass: how much it counts; a large region counts for more than a box, but not by its area.
    where: its flat indices on the small grid of its frame, if it has one.
    """

    codes: np.ndarray
    bgr: np.ndarray
    mass: float = 1.0
    where: np.ndarray | None = None

    @cached_property
    def centre(self) -> np.ndarray:
        return np.median(self.codes, axis=1)

    def without(self, claims: Claims) -> Marks:
        """Less the colours of another target, unless next to nothing would be left."""
        kept, kept_bgr = ~claims(self.codes[:, None]), ~claims(color_codes(self.bgr[None]))
        if min(kept.mean(), kept_bgr.mean()) < _LEAST_LEFT:
            return self
        where = self.where
        if where is not None and len(where) == kept.size:
            where = where[kept[0]]
        return Marks(self.codes[:, kept[0]], self.bgr[kept_bgr[0]], self.mass, where)


# By region, because a sample of one target is made anew as a negative of the next.
_marks: WeakKeyDictionary[Region, Marks] = WeakKeyDictionary()


@partial(cached_while_alive, most=8)
def features_of(frame: Frame) -> Features:
    return Features.of(fine_image(frame.color))


def marks_of(sample: Sample) -> Marks:
    marks = _marks.get(sample.region)
    if marks is None:
        marks = _marks[sample.region] = _of_patch(sample) if sample.is_patch else _of_region(sample)
    return marks


def marks_of_colors(colors: Colors, mass: float) -> Marks:
    """An even draw from a prior's histogram."""
    totals = np.cumsum(colors.counts, dtype=np.float64)
    draws = np.linspace(0, totals[-1], 8 * _MOST_PIXELS, endpoint=False)
    return _without_texture(colors.values[np.searchsorted(totals, draws, side="right")], mass)


def marks_of_rim(shadow: Marks, lit: np.ndarray) -> Marks:
    """The edges and sun flecks of a marked shadow: rough blends with the `lit` codes."""
    random = np.random.RandomState(0)
    count = shadow.codes.shape[1]
    codes = shadow.codes + random.uniform(0, 1, count) ** 2 * (lit - shadow.centre)[:, None]
    codes[[GRAIN, ROUGHNESS]] += random.uniform(0, _RIM_TEXTURE, count)
    return Marks(codes.clip(0, 255).astype(np.uint8), shadow.bgr[:0], _RIM_MASS * shadow.mass)


def _of_region(sample: Sample) -> Marks:
    features = features_of(sample.frame)
    mask = sample.region.mask(size_of(sample.frame.color))
    where = np.flatnonzero(region_at(mask, size_of(features.small)))
    codes = features.codes.reshape(len(features.codes), -1)[:, _thinned(where)]
    bgr = _thinned(features.fine[region_at(mask, size_of(features.fine))])
    return Marks(codes, bgr, (len(where) / _USUAL_AREA) ** 0.5, where)


def _of_patch(sample: Sample) -> Marks:
    """A cut-out's scale is unknown, so its texture says nothing."""
    return _without_texture(_thinned(cv2.blur(sample.frame.color, (5, 5)).reshape(-1, 3)), 1.0)


def _without_texture(bgr: np.ndarray, mass: float) -> Marks:
    grain = np.random.RandomState(0).randint(*_USUAL_GRAIN, len(bgr))
    codes = np.vstack([color_codes(bgr[None])[:, 0], grain, np.full(len(bgr), _USUAL_ROUGHNESS)])
    return Marks(codes.astype(np.uint8), bgr, mass)


def _thinned(rows: np.ndarray) -> np.ndarray:
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), _MOST_PIXELS)).astype(int)]
