"""The exact shape of the roads: a winding main road that leads east, and side roads."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

STRETCH = 240.0  # metres of main road with one junction and one hamlet
JUNCTION_AT = 70.0
SIDE_LENGTH = 130.0
_KERB = 2.5  # how far a junction's corners are rounded


@dataclass(frozen=True)
class SideRoad:
    start: np.ndarray
    heading: float
    width: float
    side: int  # 1 on the main road's left, -1 on its right

    def outside(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        east, north = math.cos(self.heading), math.sin(self.heading)
        x, y = x - self.start[0], y - self.start[1]
        along = np.clip(x * east + y * north, 0, SIDE_LENGTH)
        return np.hypot(x - along * east, y - along * north) - self.width / 2


class Roads:
    """A place on the main road is named by `along`, in metres from the origin."""

    def __init__(self, seed: int, length: float, width: float = 6.0) -> None:
        self.seed, self.width = seed, width
        random = np.random.default_rng([seed, 0])
        self._rates = math.tau / (np.array([520, 210, 125]) * random.uniform(0.9, 1.1, 3))
        self._heights = np.array([0.3, 0.36, 0.2]) / self._rates
        self._phases = random.uniform(0, math.tau, 3)
        self._x = np.arange(-2 * STRETCH, length + 2 * STRETCH, 0.5)
        self._y, self._slope, self._bend = self._waves(self._x)
        steps = np.hypot(np.diff(self._x), np.diff(self._y))
        self._along = np.concatenate([[0], steps.cumsum()])
        self._along -= np.interp(0, self._x, self._along)
        count = int(length // STRETCH) + 2
        self.side_roads = [self._side_road(index) for index in range(count)]

    def point(self, along: float | np.ndarray, left: float | np.ndarray = 0.0) -> np.ndarray:
        """(..., 2): `left` metres to the left of the main road's centre."""
        x, heading = np.interp(along, self._along, self._x), self.heading(along)
        y = np.interp(x, self._x, self._y)
        return np.stack([x - left * np.sin(heading), y + left * np.cos(heading)], -1)

    def heading(self, along: float | np.ndarray) -> np.ndarray:
        return np.arctan(np.interp(along, self._along, self._slope))

    def curvature(self, along: float | np.ndarray) -> np.ndarray:
        return np.interp(along, self._along, self._bend / (1 + self._slope**2) ** 1.5)

    def locate(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The inverse of `point`: (along, left). Exact on and near the road."""
        foot = x
        for _ in range(4):
            rise = y - np.interp(foot, self._x, self._y)
            slope = np.interp(foot, self._x, self._slope)
            step = (x - foot + rise * slope) / (1 + slope * slope)
            foot = foot + step / (1 + (rise / 40) ** 2)
        rise = y - np.interp(foot, self._x, self._y)
        return np.interp(foot, self._x, self._along), np.copysign(np.hypot(x - foot, rise), rise)

    def outside(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Metres to the nearest edge of any road; negative on a road."""
        left = self.locate(x, y)[1]
        distance = np.abs(left) - self.width / 2
        west, east = np.min(x) - SIDE_LENGTH, np.max(x) + SIDE_LENGTH
        for road in self.side_roads:
            if west < road.start[0] < east:
                other = road.outside(x, y) + 2 * np.maximum(-road.side * left, 0)
                corner = np.maximum(_KERB - np.abs(distance - other), 0) ** 2 / (4 * _KERB)
                distance = np.minimum(distance, other) - corner
        return distance

    def _waves(self, x: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        angles = x[:, None] * self._rates + self._phases
        return (
            (np.sin(angles) - np.sin(self._phases)) @ self._heights,
            np.cos(angles) @ (self._heights * self._rates),
            -np.sin(angles) @ (self._heights * self._rates**2),
        )

    def _side_road(self, index: int) -> SideRoad:
        random = np.random.default_rng([self.seed, 1, index])
        along = index * STRETCH + JUNCTION_AT
        turn, side = math.radians(random.uniform(50, 100)), int(random.choice([-1, 1]))
        heading = float(self.heading(along)) + side * turn
        return SideRoad(self.point(along), heading, self.width * random.uniform(0.8, 1), side)
