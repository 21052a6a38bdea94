"""Finds roughly where a road runs: a place to start, and arcs from there that stay on it."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from .line import Line
from .view import Patch

_STEPS_A_WIDTH = 4
_LOOKAHEAD = 3  # road widths
_UNSEEN = 0.7  # between off-road, -0.5, and road, 1
_LONGEST = 30  # road widths each way


def _fan() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Arcs from the origin along x, in road widths: their points, headings and costs."""
    kinks, bends = np.meshgrid(np.linspace(-0.3, 0.3, 7), np.sinh(np.linspace(-2.5, 2.5, 15)) / 8)
    kinks, bends = kinks.reshape(-1, 1), bends.reshape(-1, 1)
    along = (np.arange(_LOOKAHEAD * _STEPS_A_WIDTH) + 0.5) / _STEPS_A_WIDTH
    headings = kinks + bends * np.minimum(along, 2)
    points = np.exp(1j * headings).cumsum(1) / _STEPS_A_WIDTH
    costs = 0.3 * np.abs(kinks) + 0.3 * np.abs(bends) + 0.15 * np.abs(headings[:, -1:])
    return points.astype(np.complex64), headings, costs.ravel()


_ARCS, _HEADINGS, _COSTS = _fan()
_DISCOUNT = np.linspace(1.5, 0.5, _ARCS.shape[1], dtype=np.float32) / _ARCS.shape[1]


@dataclass(frozen=True)
class Seed:
    point: np.ndarray
    heading: float
    width: float


def seeds(road: Patch, point: np.ndarray, heading: float, min_width: float) -> Iterator[Seed]:
    """Places in the middle of a road, with its direction there; those near `point` first."""
    coarse = _coarser(road, min_width / 4)
    room = _room(coarse.cells) * coarse.resolution
    ridge = (room >= min_width / 2) & (room >= 0.95 * cv2.dilate(room, np.ones((7, 7))))
    spots, radii = coarse.metres(np.argwhere(ridge)[:, ::-1]), room[ridge]
    cost = np.hypot(*(spots - point).T) - 3 * radii
    turns = np.radians(np.arange(-90, 90, 5))
    directions = np.array([np.cos(heading + turns), np.sin(heading + turns)]).T
    while np.isfinite(cost).any():
        best = cost.argmin()
        spot, width = spots[best], 2 * float(radii[best])
        spokes = spot + directions[:, None] * np.linspace(-2.5, 2.5, 40)[:, None] * width
        # Unseen ground is no reason against a direction.
        blocked = np.minimum(coarse.sample(spokes), 0).mean(1)
        blocked = (np.roll(blocked, 1) + blocked + np.roll(blocked, -1)) / 3
        yield Seed(spot, heading + turns[(blocked + 0.15 * np.cos(turns)).argmax()], width)
        cost[np.hypot(*(spots - spot).T) < 1.5 * width] = np.inf


def guide(road: Patch, seed: Seed, behind: float) -> Line:
    """The straightest way on from `seed`, and back from it for the distance `behind`."""
    coarse = _coarser(road, seed.width / 8)
    side = round(seed.width / coarse.resolution) | 1
    # A covered stretch is to be crossed, and unseen ground is nearly as good as road.
    merit = np.minimum(coarse.cells * (1 - _UNSEEN), coarse.cells * (0.5 + _UNSEEN))
    layers = cv2.merge([merit, np.maximum(coarse.cells, 0)])
    middle = cv2.blur(layers, (side, side), borderType=cv2.BORDER_CONSTANT)
    start, scale = complex(*coarse.index(seed.point)), seed.width / coarse.resolution
    steps = min(math.ceil(behind / seed.width), _LONGEST)
    back = _march(middle, start, seed.heading + math.pi, scale, steps)
    spots = np.array([*back[::-1], start, *_march(middle, start, seed.heading, scale, _LONGEST)])
    return Line(
        coarse.metres(np.array([spots.real, spots.imag]).T), np.full(len(spots), seed.width)
    )


def _room(cells: np.ndarray) -> np.ndarray:
    """Each cell's distance to the road's edge, with markings, people and vehicles as road."""

    def distances(road: np.ndarray) -> np.ndarray:
        return cv2.distanceTransform(np.pad(road, 1), cv2.DIST_L2, 5)[1:-1, 1:-1]

    road = cv2.morphologyEx((cells > 0).view(np.uint8), cv2.MORPH_CLOSE, np.ones((5, 5)))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(1 - road, connectivity=4)
    small = stats[:, cv2.CC_STAT_AREA] < 2 * distances(road).max() ** 2
    return distances(road | small[labels])


def _march(
    middle: np.ndarray, spot: complex, heading: float, scale: float, steps: int
) -> list[complex]:
    spots: list[complex] = []
    turned = 0.0
    for _ in range(steps):
        arcs = _ARCS * (scale * cmath.exp(1j * (heading + turned))) + spot
        under = cv2.remap(middle, arcs[..., None].view(np.float32), None, cv2.INTER_NEAREST)
        best = (under[..., 0] @ _DISCOUNT - _COSTS).argmax()
        spots += arcs[best, :_STEPS_A_WIDTH].tolist()
        spot, turned = spots[-1], turned + _HEADINGS[best, _STEPS_A_WIDTH]
        if under[best, _STEPS_A_WIDTH:, 1].max() < 0.3 or abs(turned) > math.pi:
            break
    return spots


def _coarser(road: Patch, resolution: float) -> Patch:
    """Every few cells of `road`, as float32."""
    stride = max(1, int(resolution / road.resolution))
    corner = (road.corner + 0.5) / stride - 0.5
    cells = road.cells[::stride, ::stride].astype(np.float32)
    return Patch(corner, cells, road.resolution * stride)
