"""Road where the positives' smoothed colour histogram outweighs the negatives'."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from ...frame import Frame, fitted_size, resized
from ...model import ModelState
from ..familiarity import Palette
from ..predictor import Memory, Prediction

_BINS = (8, 64, 64)


def _cells(bgr: np.ndarray) -> np.ndarray:
    luma, red, blue = cv2.split(cv2.cvtColor(bgr, cv2.COLOR_BGR2YCrCb))
    return (luma >> 5).astype(np.uint16) << 12 | (red >> 2).astype(np.uint16) << 6 | blue >> 2


def _density(colors: np.ndarray, counts: np.ndarray | None = None) -> np.ndarray:
    table = np.bincount(_cells(colors[None])[0], counts, 2**15).reshape(_BINS).astype(np.float32)
    table = np.stack([cv2.GaussianBlur(plane, (0, 0), 0.8) for plane in table])
    table = cv2.GaussianBlur(table.reshape(8, -1), (1, 3), 0.7)
    return table.ravel() / table.sum()


@dataclass(frozen=True, eq=False)
class AdaptivePredictor:
    tables: list[np.ndarray]
    palette: Palette

    def predict(self, frame: Frame, memory: Memory) -> Prediction:
        cells = _cells(resized(frame.color, fitted_size(frame.size, 320)))
        planes = [cv2.GaussianBlur(table.take(cells), (0, 0), 2) for table in self.tables]
        return Prediction(planes, self.palette.familiarity(frame.color))


def fit(state: ModelState) -> AdaptivePredictor:
    tables = []
    for target in state.targets:
        joined = {sign: np.zeros(2**15, np.float32) for sign in (True, False)}
        for sample in state.samples_for(target):
            joined[sample.positive] = np.maximum(joined[sample.positive], _density(sample.colors))
        if (prior := state.prior_for(target)) and not joined[True].any():
            joined[True] = _density(prior.positive.values, prior.positive.counts)
            joined[False] += _density(prior.negative.values, prior.negative.counts)
        tables.append((255 * joined[True] / (joined[True] + joined[False] + 2e-4)).astype(np.uint8))
    return AdaptivePredictor(tables, Palette.of(state))
