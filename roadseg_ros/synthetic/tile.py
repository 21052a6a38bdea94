"""Paints one square of ground from above: fields, roads, markings, puddles and shadows."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from . import sprites
from .materials import CROPS, PERIOD, blend, material, noise, shaded
from .scenery import Scenery
from .things import Label, shadow_of

TILE = 256  # texels a side
_COARSE = 8
_FIELD = (64.0, 47.0)  # metres
_FIELD_TURN = 0.45


class Tile:
    """Rows run north and columns east, from the centre of the first texel at `origin`."""

    def __init__(self, scenery: Scenery, origin: np.ndarray, texel: float) -> None:
        self._roads, self._origin, self._texel = scenery.roads, origin, texel
        self._stretches = scenery.around(origin)
        # Smooth quantities are computed on a coarse grid that overhangs the tile by one step.
        steps = (np.arange(-1, TILE // _COARSE + 1) * _COARSE + (_COARSE - 1) / 2) * texel
        self._x, self._y = np.meshgrid(origin[0] + steps, origin[1] + steps)
        self._ragged = self._spread(noise(2, 1.15), 23)

    def paint(self) -> np.ndarray:
        outside = self._fine(self._roads.outside(self._x, self._y))
        image = self._fields()
        if outside.min() < 5:
            image = blend(image, self._material("verge"), 2 * (3 - outside) + 0.5 * self._ragged)
            image = blend(
                image, self._material("gravel"), 4 * (0.55 - outside) + 0.6 * self._ragged
            )
        image = shaded(image, 1 + 0.07 * self._spread(noise(6, 0.6), 170))
        if outside.min() < self._texel:
            image = blend(image, self._asphalt(outside), 0.5 - outside / self._texel)
        shadows = self._shadows()
        if shadows.any():
            image = blend(image, cv2.multiply(image, (0.6, 0.52, 0.46, 0)), shadows)
        return cv2.convertScaleAbs(image)

    def _fields(self) -> np.ndarray:
        cos, sin = np.cos(_FIELD_TURN), np.sin(_FIELD_TURN)
        across = self._fine(self._x * cos + self._y * sin) / _FIELD[0]
        down = self._fine(self._y * cos - self._x * sin) / _FIELD[1] + 0.3
        columns, rows = np.floor(across), np.floor(down)
        image = np.empty((TILE, TILE, 3), np.float32)
        for column in range(int(columns.min()), int(columns.max()) + 1):
            for row in range(int(rows.min()), int(rows.max()) + 1):
                crop = CROPS[(self._roads.seed + 2 * column + row) % len(CROPS)]
                inside = ((columns == column) & (rows == row)).view(np.uint8)
                cv2.copyTo(self._material(crop, _FIELD_TURN + row % 2 * np.pi / 2), inside, image)
        margin = np.minimum(
            _FIELD[0] * np.abs(across - np.rint(across)), _FIELD[1] * np.abs(down - np.rint(down))
        )
        if margin.min() > 3:
            return image
        return blend(image, self._material("verge"), 2.5 * (1.2 - margin) + 0.6 * self._ragged)

    def _asphalt(self, outside: np.ndarray) -> np.ndarray:
        along, left = (self._fine(part) for part in self._roads.locate(self._x, self._y))
        aside, edge = np.abs(left), self._roads.width / 2
        tracks = np.cos(aside * (4 * np.pi / edge)) * (aside < edge)
        wear = 1 + 0.022 * tracks + 0.03 * self._spread(noise(6, 0.6), 61)
        cracks = np.abs(self._spread(noise(7, 0.1), 47)) < 0.012
        wear -= 0.16 * cracks * (self._spread(noise(6, 0.6), 83) > 0.5)
        image = shaded(self._material("asphalt"), wear)
        dashes = (0.07 - aside) / self._texel + 0.5
        dashes = np.minimum(dashes, (1.5 - np.abs(along % 8 - 4)) / self._texel)
        borders = (0.055 - np.abs(outside + 0.3)) / self._texel + 0.5
        paint = np.clip(np.maximum(dashes, borders), 0, 1) * (0.72 + 0.1 * self._ragged)
        image = blend(image, (222, 226, 228), paint)
        for x, y, radius in np.vstack([stretch.puddles for stretch in self._stretches]):
            distance = np.hypot((self._x - x) / 1.6, self._y - y) / radius
            if distance.min() < 2:
                depth = 1 - self._fine(distance) + 0.22 * self._spread(noise(7, 0.1), 13)
                image = shaded(image, 1 - 0.24 * np.clip(4 * depth + 1, 0, 1))
                image = blend(image, (164, 146, 130), np.clip(9 * depth - 1, 0, 0.7))
        return image

    def _shadows(self) -> np.ndarray:
        shadows = np.zeros((TILE, TILE), np.uint8)
        for stretch in self._stretches:
            for tree in stretch.trees:
                x, y = (shadow_of(tree.centre) - self._origin) / self._texel
                radius = 1.25 * tree.radius / self._texel
                if max(abs(x - TILE / 2), abs(y - TILE / 2)) < TILE / 2 + radius:
                    alpha = cv2.blur(sprites.crown(tree.variant)[..., 3], (4, 4))
                    scale = 2 * radius / len(alpha)
                    placing = np.array([[scale, 0, x - radius], [0, scale, y - radius]])
                    shadows = cv2.max(shadows, cv2.warpAffine(alpha, placing, (TILE, TILE)))
            for building in stretch.houses:
                roof = np.vstack([f.corners for f in building.parts if f.label is Label.ROOF])
                outline = (np.vstack([roof[:, :2], shadow_of(roof)]) - self._origin) / self._texel
                hull = cv2.convexHull(np.rint(outline * 8).astype(np.int32))
                cv2.fillConvexPoly(shadows, hull, 255, cv2.LINE_AA, shift=3)
        return shadows / np.float32(255)

    def _fine(self, coarse: np.ndarray) -> np.ndarray:
        fine = cv2.resize(coarse.astype(np.float32), None, fx=_COARSE, fy=_COARSE)
        return fine[_COARSE:-_COARSE, _COARSE:-_COARSE]

    def _material(self, name: str, turn: float = 0.2) -> np.ndarray:
        return self._spread(_material_at(name, self._texel), PERIOD, turn)

    def _spread(self, texture: np.ndarray, period: float, turn: float = 0.7) -> np.ndarray:
        """This tile's part of `texture`, laid over the world again every `period` metres."""
        cos, sin = np.cos(turn), np.sin(turn)
        axes = np.array([[cos, sin], [-sin, cos]]) * len(texture) / period
        placing = np.column_stack([axes * self._texel, axes @ self._origin % len(texture)])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(texture, placing, (TILE, TILE), None, flags, cv2.BORDER_WRAP)


@cache
def _material_at(name: str, texel: float) -> np.ndarray:
    side = min(len(material(name)), round(PERIOD / texel))
    return cv2.resize(material(name), (side, side), interpolation=cv2.INTER_AREA)
