"""Lays one frame's road probability on the ground, cell by cell."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from .camera import Camera
from .error import GroundError
from .pose import Pose

MAX_SIDE = 1024  # cells; of a larger view, the part nearest the camera is kept
LOWEST, HIGHEST = 0.5, 10_000  # metres
CERTAIN = 32_767
_BEST_VOTE = 1000


@dataclass(frozen=True, eq=False)
class Patch:
    """Part of the world's grid, in which cell (column, row) starts at (column, row) * resolution.

    corner: the (column, row) of `cells[0, 0]`.
    cells: positive for road, negative for off-road, 0 for unseen.
    """

    corner: np.ndarray
    cells: np.ndarray
    resolution: float

    @property
    def end(self) -> np.ndarray:
        return self.corner + self.cells.shape[::-1]

    def index(self, points: np.ndarray) -> np.ndarray:
        """(..., 2) metres to fractional (column, row) of `cells`."""
        return points / self.resolution - self.corner - 0.5

    def metres(self, index: np.ndarray) -> np.ndarray:
        return (index + self.corner + 0.5) * self.resolution

    def sample(self, points: np.ndarray) -> np.ndarray:
        """The cells under (N, M, 2) points, interpolated; 0 outside the patch."""
        placing = np.column_stack([np.eye(2) / self.resolution, -0.5 - self.corner])
        index = cv2.transform(points, placing).astype(np.float32)
        return cv2.remap(self.cells, index, None, cv2.INTER_LINEAR)


def ground_view(
    probability: np.ndarray,
    camera: Camera,
    eye: Pose,
    *,
    ground: float,
    resolution: float,
    min_depression: float,
    threshold: float,
) -> Patch:
    """Each cell's vote, int16 up to ±`CERTAIN`. A view from straight above counts most.

    probability: uint8, of the camera's size.
    ground: the z of the ground.
    min_depression: degrees; rays nearer to the horizon than this are left out.
    """
    height = float(eye.position[2]) - ground
    if height < LOWEST:
        raise GroundError(f"the camera is only {height:.1f} m above the ground")
    if height > HIGHEST:
        raise GroundError(f"the camera is {height:.0f} m above the ground: check ground_height")
    reach = height / math.tan(math.radians(min_depression))
    corner, (columns, rows) = _bounds(camera, eye, height, reach, resolution)
    # Only every few cells are projected. Over a twentieth of the height, the rest is linear.
    step = min(max(int(height / 20 / resolution), 1), 16)
    east, north = (
        (start + (np.arange(-1, count // step + 2) + 0.5) * step) * resolution - origin
        for start, count, origin in zip(corner, (columns, rows), eye.position, strict=False)
    )
    axes = eye.rotation[:, :, None, None]
    local = (axes[0] * east + (axes[1] * north[:, None] - axes[2] * height)).astype(np.float32)
    pixels = camera.project(np.moveaxis(local, 0, -1)).clip(-30_000, 30_000).astype(np.float32)
    aside = east * east + (north * north)[:, None]
    weight = (height**2 / (height**2 + aside)) ** 2 * (aside < reach**2)

    def fine(coarse: np.ndarray) -> np.ndarray:
        spread = cv2.resize(coarse, None, fx=step, fy=step)
        return spread[step : step + rows, step : step + columns]

    undecided = round(threshold * 255)
    seen = cv2.remap(probability, fine(pixels), None, cv2.INTER_NEAREST, borderValue=undecided)
    weight = fine((weight * CERTAIN).astype(np.int16))
    votes = cv2.multiply(votes_of(seen, threshold), weight, scale=1 / _BEST_VOTE)
    return Patch(corner, votes, resolution)


def votes_of(probability: np.ndarray, threshold: float) -> np.ndarray:
    """int16: 0 at the threshold, rising evenly from a probability of 0 to certain road."""
    return cv2.LUT(probability, _vote_table(threshold))


@lru_cache(maxsize=2)
def _vote_table(threshold: float) -> np.ndarray:
    levels = 0, round(threshold * 255), 255
    return np.interp(np.arange(256), levels, (-_BEST_VOTE, 0, _BEST_VOTE)).astype(np.int16)


def _bounds(
    camera: Camera, eye: Pose, height: float, reach: float, resolution: float
) -> tuple[np.ndarray, list[int]]:
    rays = camera.border @ eye.rotation.T
    limit = np.hypot(rays[:, 0], rays[:, 1]) * height / reach
    if not (-rays[:, 2] > limit).any() and eye.rotation[2, 0] > -height / math.hypot(height, reach):
        raise GroundError("the camera sees no ground: it looks at or above the horizon")
    spots = rays[:, :2] * (height / np.maximum(-rays[:, 2], limit + 1e-9))[:, None]
    low, high = spots.min(0), spots.max(0)
    spare = np.maximum(high - low - (MAX_SIDE - 1) * resolution, 0)
    start = np.clip((low - high + spare) / 2, low, low + spare)
    corner = np.floor((start + eye.position[:2]) / resolution).astype(np.int64)
    return corner, (np.ceil((high - low - spare) / resolution).astype(int) + 1).tolist()
