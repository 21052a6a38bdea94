"""What stands along the road. Each stretch comes from the seed alone, when it is first needed."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..ground import Pose
from .roads import STRETCH, Roads
from .things import Solid, Tree, car, house

HAMLET = (125, 185)  # metres into each stretch
_SLATE, _TILE = (134, 126, 123), (74, 100, 168)
_PAINTS = ((44, 40, 176), (232, 232, 228), (150, 84, 36), (48, 176, 222), (46, 42, 40))
_TRAFFIC_GAP, _TRAFFIC_SPEED = 110.0, 9.0


@dataclass(frozen=True, eq=False)
class Stretch:
    trees: list[Tree]
    houses: list[Solid]
    parked: list[Solid]
    puddles: np.ndarray  # rows of x, y, radius


class Scenery:
    def __init__(self, roads: Roads) -> None:
        self.roads = roads
        self._stretch = lru_cache(maxsize=4)(self._generate)

    def around(self, point: np.ndarray) -> list[Stretch]:
        """The two stretches nearest to `point`."""
        index = round(self._along(point) / STRETCH)
        return [self._stretch(index - 1), self._stretch(index)]

    def things(self, point: np.ndarray, seconds: float) -> list[Tree | Solid]:
        """All that stands or drives near `point` at that time."""
        driven = seconds * _TRAFFIC_SPEED
        nearest = round((self._along(point) + driven) / _TRAFFIC_GAP - 0.4)
        things: list[Tree | Solid] = [
            self._car((index + 0.4) * _TRAFFIC_GAP - driven, self.roads.width / 4, index)
            for index in range(nearest - 1, nearest + 2)
        ]
        for stretch in self.around(point):
            things += [*stretch.trees, *stretch.houses, *stretch.parked]
        return things

    def _along(self, point: np.ndarray) -> float:
        return float(self.roads.locate(point[0], point[1])[0])

    def _place(self, along: float, left: float, turn: float = 0) -> Pose:
        yaw = float(self.roads.heading(along)) + turn
        return Pose.from_euler((*self.roads.point(along, left), 0), yaw=yaw)

    def _car(self, along: float, left: float, paint: int) -> Solid:
        return car(self._place(along, left, np.pi * (left > 0)), _PAINTS[paint % len(_PAINTS)])

    def _generate(self, index: int) -> Stretch:
        random = np.random.default_rng([self.roads.seed, 2, index % 2**32])
        start, edge = index * STRETCH, self.roads.width / 2
        houses = []
        for number, along in enumerate(np.linspace(*HAMLET, 6)):
            left = (edge + random.uniform(7, 9)) * (-1) ** number
            place = self._place(start + along, left, random.normal(0, 0.08))
            color = _TILE if number == 3 else _SLATE
            houses.append(house(place, random.uniform(10, 15), random.uniform(7, 8.5), color))
        parked = [
            self._car(start + along + random.uniform(-8, 8), 1.1 - edge, random.integers(4))
            for along in (112, 205)
        ]
        wet = self.roads.point(
            start + random.uniform(0, STRETCH, 7), random.uniform(-1, 1, 7) * (edge - 1)
        )
        puddles = np.column_stack([wet, random.uniform(0.6, 1.2, 7)])
        return Stretch(self._trees(random, start, houses), houses, parked, puddles)

    def _trees(self, random: np.random.Generator, start: float, houses: list[Solid]) -> list[Tree]:
        groves = np.column_stack([random.uniform(0, STRETCH, 16), random.uniform(-45, 45, 16)])
        scattered = (groves[:, None] + random.normal(0, (7, 3), (16, 5, 2))).reshape(-1, 2)
        lining = np.column_stack([random.uniform(0, STRETCH, 22), random.choice([-1, 1], 22)])
        lining[:, 1] *= self.roads.width / 2 + random.uniform(2.8, 4.6, 22)
        along, left = np.vstack([scattered, lining]).T
        spots = self.roads.point(start + along, left)
        radii = random.uniform(1.3, 3.6, len(spots))
        clear = self.roads.outside(*spots.T) > radii + 0.5
        for building in houses:
            clear &= np.hypot(*(spots - building.centre[:2]).T) > radii + 0.6 * building.radius
        return [
            Tree(np.array([*spot, 1.2 * radius]), radius, int(random.integers(6)))
            for spot, radius in zip(spots[clear], radii[clear], strict=True)
        ]
