"""Pictures of a model: its samples, and the hue and saturation histogram that they make."""

from __future__ import annotations

import math
from functools import cache

import cv2
import numpy as np

from ..frame import Size, resized, size_of
from ..methods.hs.histogram import Bins, histogram, learn, learning_steps, normalized
from ..model import ModelState, Sample
from .overlay import Color

_PAPER, _INK = (30, 26, 24), (235, 232, 230)
_CELL: Size = (200, 160)
_GAP, _LINE = 12, 22
_COLUMNS = ("sample", "its histogram", "model before", "model after")
_CARDS_IN_A_COLUMN = 12
_LARGE_SHEET = 100


def sample_picture(sample: Sample, size: Size) -> np.ndarray:
    """The marked pixels among their dimmed surroundings."""
    color = sample.frame.color
    x, y, width, height = sample.region.box
    scale = min(size[0] / width, size[1] / height) / 1.3
    centred = [size[0] / 2 - scale * (x + width / 2), size[1] / 2 - scale * (y + height / 2)]
    view = np.column_stack([scale * np.eye(2), np.add(centred, (scale - 1) / 2)])
    picture = cv2.warpAffine(color, view, size)
    marked = sample.region.mask(size_of(color)).view(np.uint8)
    return cv2.copyTo(picture, cv2.warpAffine(marked, view, size), picture // 3)


def outline_sample(picture: np.ndarray, sample: Sample, color: Color) -> None:
    """Trace the region on `picture`, which is its frame at any size."""
    scale = np.divide(size_of(picture), size_of(sample.frame.color))
    x, y, width, height = np.rint(sample.region.box * np.tile(scale, 2)).astype(int).tolist()
    marked = resized(sample.region.pixels * np.uint8(255), (width, height)) >> 7
    contours, _ = cv2.findContours(marked, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE, offset=(x, y))
    for ink, thickness in (((0, 0, 0), 4), (color, 2)):
        cv2.drawContours(picture, contours, -1, ink, thickness, cv2.LINE_AA)


def histogram_picture(table: np.ndarray, size: Size) -> np.ndarray:
    """Hue to the right and saturation upwards. The fuller a bin, the brighter."""
    rows = np.cbrt(table.T)[(_saturations(size) * table.shape[1]).astype(int)]
    weight = resized(rows, size, cv2.INTER_NEAREST)
    return cv2.blendLinear(*_hue_and_saturation(size), weight, 1 - weight)


def target_histogram(state: ModelState, target: str) -> np.ndarray:
    if target not in state.targets:
        return np.zeros(_bins(state), np.float32)
    return learn(state.samples_for(target), _bins(state), state.prior_for(target))


def learning_sheet(state: ModelState, targets: list[str]) -> np.ndarray:
    """A card for each union, intersection and subtraction, in the order that they are made."""
    many = sum(len(state.samples_for(target)) for target in targets) > _LARGE_SHEET
    cell = (_CELL[0] // 2, _CELL[1] // 2) if many else _CELL
    bins, cards = _bins(state), []
    for target in targets:
        before = np.zeros(bins, np.float32)
        steps = learning_steps(state.samples_for(target), bins, state.prior_for(target))
        for operation, sample, after in steps:
            own = normalized(histogram(sample.colors, bins)) if sample else after
            pictures = [histogram_picture(table, cell) for table in (own, before, after)]
            marked = sample_picture(sample, cell) if sample else np.zeros_like(pictures[0])
            title = f"{target}: {operation}" + (f", sample {sample.id}" if sample else "")
            cards.append(_card(title, [marked, *pictures]))
            before = after
    rows = min(len(cards), max(_CARDS_IN_A_COLUMN, math.ceil(2 * math.sqrt(len(cards)))))
    cards += [np.full_like(cards[0], _PAPER)] * (-len(cards) % rows)
    return np.hstack([np.vstack(cards[at : at + rows]) for at in range(0, len(cards), rows)])


def _bins(state: ModelState) -> Bins:
    return int(state.setting("hue_bins")), int(state.setting("saturation_bins"))


def _saturations(size: Size) -> np.ndarray:
    """Of each row, under 1. Roads are greyish, so the low end gets most of the height."""
    return (1 - (np.arange(size[1]) + 0.5) / size[1]) ** 2


@cache
def _hue_and_saturation(size: Size) -> tuple[np.ndarray, np.ndarray]:
    """The colours of full bins and of empty ones."""
    hue, saturation = np.meshgrid(np.linspace(0, 255, size[0]), 255 * _saturations(size))
    hsv = np.dstack([hue, saturation, np.full_like(hue, 255)]).astype(np.uint8)
    bright = cv2.cvtColor(hsv, cv2.COLOR_HSV2BGR_FULL)
    return bright, bright // 6


def _card(title: str, pictures: list[np.ndarray]) -> np.ndarray:
    width, height = size_of(pictures[0])
    shape = height + 2 * _LINE + _GAP, len(pictures) * (width + _GAP) + _GAP, 3
    card = np.full(shape, _PAPER, np.uint8)
    _write(card, title, (_GAP, _LINE), 0.5)
    for column, (picture, name) in enumerate(zip(pictures, _COLUMNS, strict=True)):
        left, top = _GAP + column * (width + _GAP), _LINE + 8
        card[top : top + height, left : left + width] = picture
        _write(card, name, (left, top + height + 15), 0.4)
    return card


def _write(picture: np.ndarray, text: str, corner: tuple[int, int], scale: float) -> None:
    text = text.encode("ascii", "replace").decode()
    cv2.putText(picture, text, corner, cv2.FONT_HERSHEY_SIMPLEX, scale, _INK, 1, cv2.LINE_AA)
