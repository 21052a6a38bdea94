"""Pictures of the faces of things that stand on the ground, as BGRA with colour times alpha."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from .materials import Color, blend, noise, shaded

_GLASS = (58, 46, 38)
_FOLIAGE = ((52, 122, 88), (44, 104, 62), (56, 128, 112), (50, 100, 70))


@cache
def crown(variant: int) -> np.ndarray:
    """A tree's crown: boughs of leaves, lit from the upper right."""
    random = np.random.default_rng(variant)
    image = np.zeros((256, 256, 4), np.uint8)
    boughs = random.normal(size=(70, 3))
    boughs *= random.uniform(0.55, 0.8, (70, 1)) / np.linalg.norm(boughs, axis=1, keepdims=True)
    boughs[:, 2] = np.abs(boughs[:, 2])
    twigs = random.normal(size=(70, 90, 3))
    twigs /= np.linalg.norm(twigs, axis=2, keepdims=True)
    leaves = (boughs[:, None] + twigs * random.uniform(0.07, 0.19, (70, 90, 1))).reshape(-1, 3)
    sun = np.array([0.5, -0.45, 0.74])
    light = 0.42 + 0.5 * leaves @ sun + 0.3 * twigs.reshape(-1, 3) @ sun
    light = np.clip(light + random.normal(0, 0.1, len(light)), 0.2, 1.4)
    colors = light[:, None] * _FOLIAGE[variant % len(_FOLIAGE)] + (10, 8, 4)
    cv2.circle(image, (128, 128), 72, (20, 34, 22, 255), -1)
    for index in leaves[:, 2].argsort():
        centre = (128 + 126 * leaves[index, :2]).astype(int).tolist()
        cv2.circle(image, centre, 2, (*colors[index].tolist(), 255), -1)
    return cv2.GaussianBlur(image, (3, 3), 0.6)


@cache
def roof(color: Color, light: float) -> np.ndarray:
    """One slope, with the ridge at the top."""
    rows, columns = np.mgrid[:128, :256]
    tiles = np.random.default_rng(0).normal(size=(16, 34))[
        rows // 8, (columns + rows // 8 % 2 * 4) // 8
    ]
    weather = noise(4, 1.2, streak=9).T[:128, :256]
    gain = 1 + 0.025 * tiles + 0.025 * weather - 0.11 * (rows % 8 == 7) + 0.15 * (rows < 3)
    return _opaque(shaded(_filled(128, 256, color), gain * light))


@cache
def wall(light: float, *, gable: bool) -> np.ndarray:
    """A gable's picture is twice as high, with the triangle in its upper half."""
    image = shaded(_filled(64, 192, (186, 208, 220)), 1 + 0.03 * noise(2, 1.15)[:64, :192])
    for left in range(22, 170, 44):
        image[18:44, left : left + 18] = 235
        image[20:42, left + 2 : left + 16] = _GLASS
    image[:7] *= 1 if gable else 0.6
    face = _opaque(image * light)
    if not gable:
        return face
    top = np.zeros_like(face)
    cv2.fillConvexPoly(top, np.array([(0, 63), (96, 0), (191, 63)]), face[10, 5].tolist())
    return np.vstack([top, face])


@cache
def panel(color: Color, light: float, part: str) -> np.ndarray:
    """A part of a car: "top", "side", "end" or "glass"."""
    sheen = np.linspace(-1, 1, 32, dtype=np.float32)[:, None].repeat(64, 1)
    image = shaded(_filled(32, 64, color), 1.04 - 0.22 * sheen**4) + 8
    if part == "glass":
        image[3:-2, 4:-4] = blend((120, 98, 80), _GLASS, sheen + 0.7)[3:-2, 4:-4]
    elif part == "side":
        for centre in (12, 51):
            cv2.ellipse(image, (centre, 24), (6, 14), 0, 0, 360, (24, 24, 24), -1)
            cv2.ellipse(image, (centre, 24), (3, 6), 0, 0, 360, (150, 150, 150), -1)
    elif part == "end":
        image[22:] = 34
        image[5:11, 3:14] = image[5:11, -14:-3] = (150, 160, 215)
        image[13:19, 24:40] = 225
    return _opaque(image * light)


@cache
def shadow() -> np.ndarray:
    image = np.zeros((32, 64, 4), np.uint8)
    image[3:-3, 3:-3] = (14, 8, 4, 150)
    return cv2.GaussianBlur(image, (0, 0), 1.2)


def _filled(height: int, width: int, color: Color) -> np.ndarray:
    return np.full((height, width, 3), color, np.float32)


def _opaque(image: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(cv2.convertScaleAbs(image), cv2.COLOR_BGR2BGRA)
