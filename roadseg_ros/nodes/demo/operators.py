"""Stand-ins for the person who watches the overlay and draws boxes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ...evaluation import iou
from ...synthetic import pick_boxes
from .generated import Truth

# A mask this poor would catch a person's eye.
_GLARING_IOU = 0.75
_SURE = 0.9


class Box(NamedTuple):
    box: tuple[int, int, int, int]
    positive: bool


class Operator(Protocol):
    def look(self, index: int, mask: np.ndarray, probability: np.ndarray) -> list[Box]:
        """The boxes to teach on this frame, having seen the node's answer to it."""


class GivenBoxes:
    def __init__(self, boxes: Sequence[tuple[int, Box]]) -> None:
        self._boxes = boxes

    def look(self, index: int, mask: np.ndarray, probability: np.ndarray) -> list[Box]:
        return [box for frame, box in self._boxes if frame == index]


class GuessingOperator:
    """Confirms what the starting model is surest of, on the first frame that shows a road."""

    def __init__(self) -> None:
        self._has_taught = False

    def look(self, index: int, mask: np.ndarray, probability: np.ndarray) -> list[Box]:
        if self._has_taught:
            return []
        boxes = _boxes(probability > 255 * _SURE, probability < 255 * (1 - _SURE))
        if not any(box.positive for box in boxes):
            return []
        self._has_taught = True
        print("These boxes are guesses. Draw your own with --road and --background.")
        return boxes


class TruthfulOperator:
    """Teaches the first frame, then corrects one mistake: a glaring one, or else a late one."""

    def __init__(self, truth: Truth, count: int) -> None:
        self._truth, self._count = truth, count
        self._has_corrected = False

    def look(self, index: int, mask: np.ndarray, probability: np.ndarray) -> list[Box]:
        if self._has_corrected or 0 < index < self._count / 4:
            return []
        road, found = self._truth(index), mask > 0
        if index == 0:
            return _boxes(road, ~road)
        if iou(found, road) > _GLARING_IOU and index < self._count * 3 / 4:
            return []
        missed, invented = road & ~found, found & ~road
        positive = bool(missed.sum() > invented.sum())
        boxes = pick_boxes(missed if positive else invented, 1)
        self._has_corrected = bool(boxes)
        return [Box(box, positive) for box in boxes]


def _boxes(road: np.ndarray, background: np.ndarray) -> list[Box]:
    areas = ((True, road), (False, background))
    return [Box(box, positive) for positive, area in areas for box in pick_boxes(area)]
