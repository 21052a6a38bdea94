"""Draws a result on its image, for people."""

from __future__ import annotations

import colorsys
from collections.abc import Callable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from ..errors import SettingError
from ..frame import size_of
from ..result import Result

Color = tuple[int, int, int]  # blue, green, red

_OPACITY = 0.45
# Magenta first: no road, field or roof has it.
_FIRST_COLORS = ((255, 0, 255), (0, 215, 255), (255, 220, 0), (0, 100, 255), (90, 255, 90))
_GOLDEN_TURN = 0.381966


def target_color(label: int) -> Color:
    """The colour of the target with this label; labels start at 1."""
    if label <= len(_FIRST_COLORS):
        return _FIRST_COLORS[label - 1]
    red, green, blue = colorsys.hsv_to_rgb(label * _GOLDEN_TURN % 1, 0.8, 255)
    return round(blue), round(green), round(red)


def draw_overlay(bgr: np.ndarray, result: Result, style: str = "tint") -> np.ndarray:
    """A new image. `bgr` is the segmented frame at any size, such as `result.frame.color`."""
    if style not in _STYLES:
        raise SettingError(f"unknown overlay style {style!r}: choose {', '.join(STYLES)}")
    if size_of(bgr) != result.frame.size:
        result = replace(result, frame=replace(result.frame, size=size_of(bgr)))
    return _STYLES[style](bgr, result)


def draw_caption(bgr: np.ndarray, text: str) -> None:
    """Write one line on a dark band along the top of `bgr`."""
    font, width = cv2.FONT_HERSHEY_SIMPLEX, bgr.shape[1]
    text = text.encode("ascii", "replace").decode()
    scale = min(width / 1100, 0.96 * width / max(1, cv2.getTextSize(text, font, 1, 2)[0][0]))
    bgr[: round(46 * scale)] //= 4
    corner, thickness = (round(0.02 * width), round(32 * scale)), max(1, round(2 * scale))
    cv2.putText(bgr, text, corner, font, scale, (255, 255, 255), thickness, cv2.LINE_AA)


def _areas(result: Result) -> Iterator[tuple[np.ndarray, Color]]:
    yield result.mask, target_color(1)
    for label in range(2, len(result.planes) + 1):
        yield (result.labels == label).view(np.uint8), target_color(label)


def _tint(bgr: np.ndarray, result: Result) -> np.ndarray:
    picture = bgr.copy()
    for area, color in _areas(result):
        x, y, width, height = cv2.boundingRect(area)
        if width:
            box = np.s_[y : y + height, x : x + width]
            paint = np.repeat(np.full((1, width, 3), color, np.uint8), height, axis=0)
            cv2.addWeighted(bgr[box], 1 - _OPACITY, paint, _OPACITY, 0, dst=paint)
            cv2.copyTo(paint, area[box], picture[box])
    return picture


def _cutout(bgr: np.ndarray, result: Result) -> np.ndarray:
    return cv2.copyTo(bgr, result.mask, np.zeros(bgr.shape, np.uint8))


def _outline(bgr: np.ndarray, result: Result) -> np.ndarray:
    picture = bgr.copy()
    for area, color in _areas(result):
        contours, _ = cv2.findContours(area, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        cv2.drawContours(picture, contours, -1, color, max(2, max(bgr.shape) // 400))
    return picture


def _probability(bgr: np.ndarray, result: Result) -> np.ndarray:
    heat = cv2.applyColorMap(result.probability, cv2.COLORMAP_INFERNO)
    return cv2.addWeighted(bgr, 0.3, heat, 0.7, 0, dst=heat)


_STYLES: dict[str, Callable[[np.ndarray, Result], np.ndarray]] = {
    "tint": _tint,
    "cutout": _cutout,
    "outline": _outline,
    "probability": _probability,
}
STYLES = tuple(_STYLES)
