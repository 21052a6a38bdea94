"""Follows one road from frame to frame, on the ground or in the image."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from .edges import fit_to_edges
from .guide import Seed, guide, seeds
from .line import Bearing, Line
from .view import Patch

MIN_CONFIDENCE = 0.3
BEHIND = 20.0  # metres of road behind the follower that steady the line
_TRIES = 3
_FURTHEST_END = 3  # lengths of the line
_LEAVING = math.radians(50)  # a follower that has turned this far wants another road
_BAND = np.linspace(-0.4, 0.4, 7)


@dataclass(frozen=True, eq=False)
class Trace:
    """`confidence`, from 0 to 1: how far the newest frame and the edges bear the line out."""

    line: Line
    bearing: Bearing
    confidence: float


class Tracer:
    """`steady`: the road keeps its width, as on the ground and unlike in perspective."""

    def __init__(self, *, steady: bool = True) -> None:
        self._steady = steady
        self._last: Line | None = None

    def trace(
        self,
        road: Patch,
        view: Patch,
        point: np.ndarray,
        heading: float,
        widths: tuple[float, float],
    ) -> Trace | None:
        """The road in `road` for a follower at `point`, if the newest `view` shows it too.

        widths: the least and the most that a road may have.
        """
        road = replace(road, cells=road.cells.astype(np.float32))
        search = _Search(road, view, point, heading, widths, self._steady)
        kept = search.along(self._last) if self._last else None
        if kept is None or abs(kept.bearing.offset) > kept.bearing.width:
            fresh = search.afresh()
            if kept is None or (fresh and _is_under(fresh.bearing)):
                kept = fresh
        self._last = kept.line if kept else None
        return kept


@dataclass(frozen=True, eq=False)
class _Search:
    road: Patch
    view: Patch
    point: np.ndarray
    heading: float
    widths: tuple[float, float]
    steady: bool

    def along(self, last: Line) -> Trace | None:
        nearest = np.hypot(*(last.points - self.point).T).argmin()
        seed = Seed(last.points[nearest], last.headings[nearest], float(last.widths[nearest]))
        if abs(math.remainder(seed.heading - self.heading, math.tau)) > _LEAVING:
            return None
        return self._from(seed)

    def afresh(self) -> Trace | None:
        under = 0.0
        for seed in islice(seeds(self.road, self.point, self.heading, self.widths[0]), _TRIES):
            # Over a square that has no centre line, some strip beside it is not the way on.
            if seed.width > under / 2 and (first := self._from(seed)):
                return self.along(first.line) or first
            if math.dist(seed.point, self.point) < seed.width:
                under = max(under, seed.width)
        return None

    def _from(self, seed: Seed) -> Trace | None:
        rough = guide(self.road, seed, behind=BEHIND + math.dist(seed.point, self.point))
        fit = fit_to_edges(self.road, rough, self.point, steady=self.steady)
        if fit is None or fit.line.widths.min() <= 0:
            return None
        line = fit.line
        bearing = line.bearing(self.point, self.heading)
        if abs(bearing.heading_error) > math.pi / 2:
            line = Line(line.points[::-1], line.widths[::-1])
            bearing = line.bearing(self.point, self.heading)
        if not self.widths[0] <= bearing.width <= self.widths[1] or _is_island(self.road, line):
            return None
        # A scrap of road far ahead says nothing of where the road passes the follower.
        if bearing.reach > _FURTHEST_END * line.along[-1]:
            return None
        band = np.sign(self.view.sample(line.across(line.widths[:, None] * _BAND)))
        shown = np.count_nonzero(band > 0) / max(np.count_nonzero(band), 2 * len(_BAND))
        confidence = shown * fit.support
        return Trace(line, bearing, confidence) if confidence >= MIN_CONFIDENCE else None


def _is_under(bearing: Bearing) -> bool:
    return abs(bearing.offset) < bearing.width / 2 and abs(bearing.heading_error) < _LEAVING / 2


def _is_island(road: Patch, line: Line) -> bool:
    """Whether the line is short and soon runs out of road, as on a roof or a yard."""
    width = line.widths.mean()
    length = line.along[-1] / width
    if length > 4:
        return False
    outwards = line.normals[[0, -1], ::-1] * np.array([(-1, 1), (1, -1)])
    steps = width * np.linspace(0.3, 2, 12)[:, None]
    beyond = road.sample(line.points[[0, -1], None] + outwards[:, None] * steps)
    stops = (beyond < 0).mean(1) > 0.3
    return bool(stops.all() or (stops.any() and length < 1.5))
