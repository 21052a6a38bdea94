"""What one browser tab is looking at."""

from __future__ import annotations

from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from ..media.charts import outline_sample
from ..media.overlay import draw_overlay
from ..model import Model, ModelState
from ..result import Result
from ..segmenter import Segmenter
from .feed import Still

VIEWS = {"mask": "tint", "probability": "probability", "outline": "outline", "camera": None}

_HELD_STILLS = 4
_LONGEST_GAP = 8
_POSITIVE, _NEGATIVE = (140, 230, 90), (100, 100, 255)


class Viewer:
    """Holds the last frames sent to the tab. A tab that is frozen asks for no more, so the one
    that it shows stays here for as long as the user takes."""

    def __init__(self) -> None:
        self._stills: deque[Still] = deque(maxlen=_HELD_STILLS)
        self._segmenter = Segmenter(Model())
        self._last: tuple[Still, ModelState, Result] | None = None

    def hold(self, still: Still) -> None:
        if still not in self._stills:
            self._stills.append(still)

    def held(self, index: int) -> Still | None:
        return next((still for still in self._stills if still.index == index), None)

    def segment(self, still: Still, state: ModelState) -> Result:
        if self._last and self._last[0] is still and self._last[1] is state:
            return self._last[2]
        if not self._last or not 0 < still.index - self._last[0].index <= _LONGEST_GAP:
            self._segmenter.reset()
        self._segmenter.model = Model.from_state(state)
        self._last = still, state, self._segmenter.segment(still.frame)
        return self._last[2]

    def picture(self, still: Still, state: ModelState, view: str, target: str) -> bytes:
        """A JPEG of the result, with the samples of this frame traced on it."""
        result, style = self.segment(still, state), VIEWS[view]
        if view == "probability" and target not in state.targets[:1]:
            planes = dict(zip(state.targets, result.planes, strict=False))
            result = replace(result, planes=[planes.get(target, np.zeros((1, 1), np.uint8))])
        picture = draw_overlay(still.picture, result, style) if style else still.picture.copy()
        for sample in state.samples if style else ():
            if _is_same(sample.frame.color, still.frame.color):
                outline_sample(picture, sample, _POSITIVE if sample.positive else _NEGATIVE)
        return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()


def _is_same(first: np.ndarray, second: np.ndarray) -> bool:
    return np.array_equal(first[::64, ::64], second[::64, ::64]) and np.array_equal(first, second)
