"""The paper's whole pipeline, run on a small frame."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from ...frame import Frame, fitted_size, resized, size_of
from ...model import ModelState
from ..familiarity import Palette
from ..predictor import Memory, Prediction
from .histogram import apart, back_project, learn, to_hsv
from .mask import convolve, fill_contours, grow, largest_component, threshold

WORKING_PIXELS = 256 * 144


@dataclass(frozen=True, eq=False)
class HsPredictor:
    tables: list[np.ndarray]
    palette: Palette
    beta: float
    floor: float
    blur: float
    growth_window: int
    growth_rounds: int

    def predict(self, frame: Frame, memory: Memory) -> Prediction:
        hsv = working_hsv(frame)
        planes = [self._segment(back_project(hsv, table)) for table in self.tables]
        return Prediction(planes, self.palette.familiarity(frame.color))

    def _segment(self, projection: np.ndarray) -> np.ndarray:
        probability = convolve(projection, self.blur * max(projection.shape))
        mask = threshold(probability, self.beta, self.floor)
        for _ in range(self.growth_rounds):
            mask = grow(mask, probability, self.beta, self.growth_window)
        mask = fill_contours(largest_component(mask))
        # The paper's P is no probability: road can score 0.03. So the upper half of the range is
        # for the paper's mask, the lower half for the rest, and P ranks pixels within each.
        soft_mask = cv2.blur(mask * np.uint8(191), (3, 3))
        return cv2.add(soft_mask, cv2.convertScaleAbs(probability, alpha=64))


def working_hsv(frame: Frame) -> np.ndarray:
    """The frame as the method sees it. Averaging would invent colours that no sample has."""
    side = round((WORKING_PIXELS * max(frame.size) / min(frame.size)) ** 0.5)
    return to_hsv(resized(frame.color, fitted_size(size_of(frame.color), side), cv2.INTER_NEAREST))


def fit(state: ModelState) -> HsPredictor:
    bins = int(state.setting("hue_bins")), int(state.setting("saturation_bins"))
    tables: list[np.ndarray] = []
    for target in state.targets:
        tables.append(
            apart(learn(state.samples_for(target), bins, state.prior_for(target)), tables)
        )
    return HsPredictor(
        tables=tables,
        palette=Palette.of(state),
        beta=state.setting("beta"),
        floor=state.setting("floor"),
        blur=state.setting("blur"),
        growth_window=int(state.setting("growth_window")),
        growth_rounds=int(state.setting("growth_rounds")),
    )
