"""Draws what a camera sees of the scenery: in colour, or only as labels, which is much cheaper."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np

from ..ground import Camera, Pose
from .scenery import Scenery
from .things import Face
from .tile import TILE, Tile

VISIBILITY = 100.0  # metres; past it there is only haze
_HAZE = (226, 214, 202)


class Renderer:
    def __init__(self, scenery: Scenery, camera: Camera, texel: float) -> None:
        self._scenery, self._camera, self._texel = scenery, camera, texel
        # Rays are traced on a coarse grid that overhangs the image, and the rest interpolated.
        self._step = max(2, max(camera.size) // 160)
        across, down = (
            (np.arange(-1, side // self._step + 2) + 0.5) * self._step - 0.5 for side in camera.size
        )
        self._rays = camera.rays(np.stack(np.meshgrid(across, down), -1))
        self._slots = math.ceil(2 * VISIBILITY / (TILE * texel)) + 3
        self._painted: dict[tuple[int, int], tuple[int, int]] = {}

    def labels(self, eye: Pose, seconds: float) -> np.ndarray:
        x, y, distance = self._ground(eye)
        outside = np.maximum(self._scenery.roads.outside(x, y), distance - 0.9 * VISIBILITY)
        labels = (self._fine(outside) < 0).view(np.uint8)
        for face, pixels in self._faces(eye, seconds):
            if face.label is not None:
                window, alpha = self._warped(face.picture[..., 3], pixels)
                labels[window][alpha > 127] = face.label
        return labels

    def color(self, eye: Pose, seconds: float) -> np.ndarray:
        x, y, distance = self._ground(eye)
        columns, rows = x / self._texel, y / self._texel
        self._paint_tiles(columns, rows)
        side = len(self._atlas)
        maps = (self._fine(part - part.mean() // side * side) for part in (columns, rows))
        image = cv2.remap(self._atlas, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
        for face, pixels in self._faces(eye, seconds):
            window, picture = self._warped(face.picture, pixels)
            through = cv2.cvtColor(255 - picture[..., 3], cv2.COLOR_GRAY2BGR)
            behind = cv2.multiply(image[window], through, scale=1 / 255)
            image[window] = cv2.add(behind, cv2.cvtColor(picture, cv2.COLOR_BGRA2BGR))
        haze = self._fine(np.minimum(distance / 900 + (distance / VISIBILITY) ** 8, 1))
        return cv2.blendLinear(image, self._sky, 1 - haze, haze)

    @cached_property
    def _sky(self) -> np.ndarray:
        return np.full((*self._camera.size[::-1], 3), _HAZE, np.uint8)

    @cached_property
    def _atlas(self) -> np.ndarray:
        """The ground around the camera. It wraps, so new tiles take the places of far ones."""
        return np.zeros((self._slots * TILE, self._slots * TILE, 3), np.uint8)

    def _ground(self, eye: Pose) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Where the coarse rays land, and how far from the point under the eye."""
        east, north, up = np.einsum("ij,hwj->ihw", eye.rotation, self._rays)
        level = np.hypot(east, north)
        reach = eye.position[2] / np.maximum(-up, level * eye.position[2] / VISIBILITY)
        return eye.position[0] + east * reach, eye.position[1] + north * reach, level * reach

    def _paint_tiles(self, columns: np.ndarray, rows: np.ndarray) -> None:
        for tile in np.unique(columns // TILE + 1j * (rows // TILE)):
            column, row = int(tile.real), int(tile.imag)
            slot = column % self._slots, row % self._slots
            if self._painted.get(slot) != (column, row):
                origin = np.array([column, row]) * TILE * self._texel
                left, top = slot[0] * TILE, slot[1] * TILE
                painted = Tile(self._scenery, origin, self._texel).paint()
                self._atlas[top : top + TILE, left : left + TILE] = painted
                self._painted[slot] = column, row

    def _fine(self, coarse: np.ndarray) -> np.ndarray:
        step, (width, height) = self._step, self._camera.size
        fine = cv2.resize(coarse.astype(np.float32), None, fx=step, fy=step)
        return fine[step : step + height, step : step + width]

    def _faces(self, eye: Pose, seconds: float) -> Iterator[tuple[Face, np.ndarray]]:
        """The faces in view, from far to near, each with its corners in the image."""
        things = self._scenery.things(eye.position, seconds)
        centres = eye.local(np.array([thing.centre for thing in things]))
        distances = np.linalg.norm(centres, axis=1)
        margins = 2 * np.array([[thing.radius] for thing in things]) / distances[:, None]
        half = np.array(self._camera.size) / 2
        near = np.abs(self._camera.project(centres) - half) < half + margins * self._camera.focal
        for index in np.argsort(-distances):
            if near[index].all() and distances[index] < VISIBILITY:
                for face in things[index].faces(eye.position):
                    corners = eye.local(face.corners)
                    pixels = self._camera.project(corners).astype(np.float32)
                    within = (pixels.max(0) > 0).all() and (pixels.min(0) < 2 * half - 1).all()
                    if within and corners[:, 0].min() > 0.5 and cv2.contourArea(pixels) > 1:
                        yield face, pixels

    def _warped(
        self, picture: np.ndarray, pixels: np.ndarray
    ) -> tuple[tuple[slice, slice], np.ndarray]:
        low = np.maximum(np.floor(pixels.min(0)) - 1, 0)
        high = np.minimum(np.ceil(pixels.max(0)) + 2, self._camera.size)
        (left, top), (right, bottom) = low.astype(int).tolist(), high.astype(int).tolist()
        while min(picture.shape[:2]) > 8 and math.prod(picture.shape[:2]) > 3 * cv2.contourArea(
            pixels
        ):
            picture = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        height, width = (side - 1 for side in picture.shape[:2])
        corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
        placing = cv2.getPerspectiveTransform(corners, pixels - low)
        warped = cv2.warpPerspective(picture, placing, (right - left, bottom - top))
        return (slice(top, bottom), slice(left, right)), warped
