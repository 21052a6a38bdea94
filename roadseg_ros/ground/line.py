"""A road's centre line, and where a follower stands in relation to it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np


@dataclass(frozen=True)
class Bearing:
    """The road at its nearest point. Each sign is positive where the follower should go left.

    offset: to the centre line, across it.
    heading_error: radians from the follower's heading to the road's.
    reach: how far ahead the line ends.
    """

    offset: float
    heading_error: float
    width: float
    curvature: float
    reach: float


@dataclass(frozen=True, eq=False)
class Line:
    """`points` (N, 2) run in the direction of travel. `widths` is (N,)."""

    points: np.ndarray
    widths: np.ndarray

    @cached_property
    def along(self) -> np.ndarray:
        return np.concatenate([[0], np.hypot(*(self.points[1:] - self.points[:-1]).T).cumsum()])

    @cached_property
    def headings(self) -> np.ndarray:
        steps = (self.points[1:] - self.points[:-1]) @ np.array([1, 1j])
        turned = np.angle(steps[1:] / steps[:-1]).cumsum()
        chords = np.angle(steps[0]) + np.concatenate([[0], turned])
        return np.concatenate([chords[:1], (chords[1:] + chords[:-1]) / 2, chords[-1:]])

    @cached_property
    def normals(self) -> np.ndarray:
        """(N, 2), pointing left."""
        return np.array([-np.sin(self.headings), np.cos(self.headings)]).T

    def across(self, offsets: np.ndarray) -> np.ndarray:
        """(N, M, 2): the points at (M,) or (N, M) offsets to the left of each of this line's."""
        pairs = zip(self.points.T, self.normals.T, strict=True)
        return cv2.merge([middle[:, None] + offsets * left[:, None] for middle, left in pairs])

    def locate(self, point: np.ndarray) -> tuple[float, float]:
        """(along, left) of a point. Past an end, the line is taken to run straight on."""
        nearest = np.hypot(*(self.points - point).T).argmin()
        (x, y), (left_x, left_y) = point - self.points[nearest], self.normals[nearest]
        return float(self.along[nearest] + x * left_y - y * left_x), float(x * left_x + y * left_y)

    def at(self, along: np.ndarray) -> Line:
        x, y, widths = (np.interp(along, self.along, row) for row in (*self.points.T, self.widths))
        return Line(np.array([x, y]).T, widths)

    def ahead_of(self, point: np.ndarray, spacing: float) -> Line:
        """At least two points, from beside `point` on."""
        spacing = min(spacing, self.along[-1] / 2)
        start = min(max(self.locate(point)[0], 0), self.along[-1] - 1.5 * spacing)
        return self.at(np.arange(start, self.along[-1], spacing))

    def bearing(self, point: np.ndarray, heading: float) -> Bearing:
        along, left = self.locate(point)
        length = float(self.along[-1])
        width = float(np.interp(along, self.along, self.widths))
        span = min(width, length) / 2
        middle = min(max(along, span), length - span)
        before, here, after = np.interp(
            (middle - span, along, middle + span), self.along, self.headings
        )
        return Bearing(
            offset=-left,
            heading_error=math.remainder(here - heading, math.tau),
            width=width,
            curvature=float(after - before) / (2 * span),
            reach=max(length - along, 0.0),
        )
