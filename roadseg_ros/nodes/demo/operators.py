"""Stand-ins for the person who watches the overlay and draws boxes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ...synthetic import pick_boxes
from .generated import Truth

_CORRECTION_SHARE = 0.04  # a correcting box's side, as a share of the frame's longer side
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
    """Teaches the first frame, and later corrects the first mistake that has room for a box."""

    def __init__(self, truth: Truth, count: int) -> None:
        self._truth, self._count = truth, count
        self._has_corrected = False

    def look(self, index: int, mask: np.ndarray, probability: np.ndarray) -> list[Box]:
        if self._has_corrected or 0 < index < self._count / 4:
            return []
        road, found = self._truth(index), mask > 0
        if index == 0:
            return _boxes(road, ~road)
        for positive, mistake in ((True, road & ~found), (False, found & ~road)):
            for box in pick_boxes(mistake, 1, share=_CORRECTION_SHARE):
                self._has_corrected = True
                return [Box(box, positive)]
        return []


def _boxes(road: np.ndarray, background: np.ndarray) -> list[Box]:
    areas = ((True, road), (False, background))
    return [Box(box, positive) for positive, area in areas for box in pick_boxes(area)]
