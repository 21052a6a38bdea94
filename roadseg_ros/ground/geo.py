"""From the pose's frame to latitude and longitude, by way of fixes taken along the flight."""

from __future__ import annotations

import math
from collections import deque

import numpy as np

_SPACING = 5.0  # metres between the fixes that are kept
_MAX_FIXES = 20_000
_NEIGHBOURS = 15
_BASELINE = 10.0  # metres of deviation that the fixes need, to show which way north is
_RADIUS, _ECCENTRICITY_SQUARED = 6_378_137.0, 6.694_379_990_14e-3  # WGS 84


class Georeference:
    """Each point is placed by the fixes nearest to it, so the pose's drift does not add up.

    Until the fixes show otherwise, x is taken to be east.
    """

    def __init__(self) -> None:
        self.fixes: deque[tuple[float, float, float, float]] = deque(maxlen=_MAX_FIXES)

    def add(self, fix: tuple[float, float, float, float]) -> None:
        """x, y, latitude, longitude."""
        if not self.fixes or math.dist(fix[:2], self.fixes[-1][:2]) >= _SPACING:
            self.fixes.append(fix)


def to_degrees(points: np.ndarray, fixes: np.ndarray) -> np.ndarray:
    """(N, 2) x and y to (N, 2) longitude and latitude. `fixes` has rows as in `Georeference`."""
    local = fixes[:, 0] + 1j * fixes[:, 1]
    latitudes, longitudes = fixes[:, 2], np.degrees(np.unwrap(np.radians(fixes[:, 3])))
    east, north = _metres_a_degree(latitudes)
    steps = np.diff(longitudes) * east[1:] + 1j * np.diff(latitudes) * north[1:]
    world = np.concatenate([[0], steps.cumsum()])
    turn = 1.0
    if local.std() > _BASELINE:
        turn = np.exp(1j * np.angle(np.vdot(local - local.mean(), world - world.mean())))
    placed = np.empty((len(points), 2))
    for index, point in enumerate(points[:, 0] + 1j * points[:, 1]):
        near = np.argpartition(np.abs(local - point), min(_NEIGHBOURS, len(local)) - 1)
        near = near[:_NEIGHBOURS]
        away = (point - local[near]) * turn
        placed[index] = (
            (longitudes[near] + away.real / east[near]).mean(),
            (latitudes[near] + away.imag / north[near]).mean(),
        )
    placed[:, 0] = (placed[:, 0] + 180) % 360 - 180
    return placed


def _metres_a_degree(latitudes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    angles = np.radians(latitudes)
    flattening = 1 - _ECCENTRICITY_SQUARED * np.sin(angles) ** 2
    across = math.radians(_RADIUS) / np.sqrt(flattening)
    return across * np.cos(angles), across * (1 - _ECCENTRICITY_SQUARED) / flattening
