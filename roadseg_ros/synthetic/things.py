"""Trees, houses and cars, each as flat pictures placed in space."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..ground import Pose
from . import sprites
from .materials import Color

SUN = np.array([0.42, -0.55, 0.72])  # towards it


class Label(IntEnum):
    BACKGROUND = 0
    ROAD = 1
    VEHICLE = 2
    ROOF = 3


@dataclass(frozen=True, eq=False)
class Face:
    """`corners` (4, 3) go clockwise from the picture's top left, seen from outside.

    A shadow has no label: it hides nothing.
    """

    corners: np.ndarray
    picture: np.ndarray
    label: Label | None


def shadow_of(points: np.ndarray) -> np.ndarray:
    """Where (..., 3) points cast their shadows, as (..., 2)."""
    return points[..., :2] - points[..., 2:] * SUN[:2] / SUN[2]


@dataclass(frozen=True, eq=False)
class Tree:
    centre: np.ndarray
    radius: float
    variant: int

    def faces(self, eye: np.ndarray) -> list[Face]:
        """One picture that turns to face the eye."""
        x, y, z = (eye - self.centre) / np.linalg.norm(eye - self.centre)
        right = np.array([x * y, y * y - 1, z * y]) / np.sqrt(1 - y * y + 1e-9)
        up = np.array([z, 0, -x]) / np.sqrt(1 - y * y + 1e-9)
        corners = self.centre + self.radius * np.array(
            [up - right, up + right, right - up, -up - right]
        )
        return [Face(corners, sprites.crown(self.variant), Label.BACKGROUND)]


@dataclass(frozen=True, eq=False)
class Solid:
    centre: np.ndarray
    radius: float
    parts: list[Face]

    def faces(self, eye: np.ndarray) -> list[Face]:
        return [face for face in self.parts if _normal(face.corners) @ (eye - face.corners[0]) > 0]


def house(place: Pose, length: float, width: float, color: Color) -> Solid:
    eaves, ridge = 2.4, 4.8
    parts = []
    for index, side in enumerate(_sides(place, (length, width, 0), (length, width, eaves))):
        if gable := index % 2 == 1:
            side[:2, 2] = ridge
        parts.append(Face(side, sprites.wall(_light(side), gable=gable), Label.BACKGROUND))
    slopes = _sides(place, (length + 0.6, width + 0.6, eaves - 0.1), (length + 0.6, 0, ridge))[::2]
    parts += [Face(slope, sprites.roof(color, _light(slope)), Label.ROOF) for slope in slopes]
    return Solid(place.position, length, parts)


def car(place: Pose, color: Color) -> Solid:
    cabin = place @ Pose.from_euler((-0.35, 0, 0))
    sill, belt, top = (4.3, 1.8, 0.05), (4.15, 1.7, 0.85), (1.6, 1.3, 1.4)
    named = [
        *zip(_sides(place, sill, belt), ("side", "end") * 2, strict=True),
        (_ring(place, *belt), "top"),
        *((side, "glass") for side in _sides(cabin, (2.9, 1.66, 0.85), top)),
        (_ring(cabin, *top), "top"),
    ]
    shadow = _ring(place, 5.1, 2.7, 0.55)
    shadow[:, :2], shadow[:, 2] = shadow_of(shadow), 0
    parts = [Face(at, sprites.panel(color, _light(at), part), Label.VEHICLE) for at, part in named]
    return Solid(place.position, 3.0, [Face(shadow, sprites.shadow(), None), *parts])


def _ring(place: Pose, length: float, width: float, height: float) -> np.ndarray:
    corners = np.array([(-1, 1, 2), (1, 1, 2), (1, -1, 2), (-1, -1, 2)]) / 2
    return corners * (length, width, height) @ place.rotation.T + place.position


def _sides(
    place: Pose, bottom: tuple[float, float, float], top: tuple[float, float, float]
) -> list[np.ndarray]:
    """The four faces between two rectangles, each given by its length, width and height."""
    low, high = _ring(place, *bottom), _ring(place, *top)
    return [np.array([high[(i + 1) % 4], high[i], low[i], low[(i + 1) % 4]]) for i in range(4)]


def _normal(corners: np.ndarray) -> np.ndarray:
    (a, b, c), (x, y, z) = corners[3] - corners[0], corners[1] - corners[0]
    return np.array([b * z - c * y, c * x - a * z, a * y - b * x])


def _light(corners: np.ndarray) -> float:
    normal = _normal(corners)
    return round(0.68 + 0.42 * max(0.0, float(normal @ SUN / np.linalg.norm(normal))), 1)
