"""What a method must provide: its package has `fit(state: ModelState) -> Predictor`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..frame import Frame

# What a predictor carries along one stream. It is emptied when the stream or the model changes.
Memory = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Prediction:
    """planes: each target's probability, uint8, all of one size of the method's choice.

    familiarity: 0 to 1; under 0.5, the scene is unlike every sample.
    modalities: those of the frame that were used.
    """

    planes: Sequence[np.ndarray]
    familiarity: float
    modalities: tuple[str, ...] = ("color",)


class Predictor(Protocol):
    """Never changes once fitted, and keeps no reference to the state that it was fitted to."""

    def predict(self, frame: Frame, memory: Memory) -> Prediction:
        """Predict a reduced frame."""
