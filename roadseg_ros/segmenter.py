"""Turns one stream of frames into results."""

from __future__ import annotations

import numpy as np

from .frame import Frame
from .methods import Memory, Prediction, predictor_for
from .model import Model, ModelState
from .result import Result

LEAST_FAMILIARITY = 0.5


class Segmenter:
    """Segments one stream, following edits to `model`. Use one for each stream.

    `model` may also be replaced between frames.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self._memory: Memory = {}
        self._previous: tuple[ModelState, Frame] | None = None

    def segment(self, image: Frame | np.ndarray) -> Result:
        """Segment a `Frame` or a BGR array."""
        frame = Frame.of(image).reduced()
        state = self.model.state
        if not self._continues(state, frame):
            self.reset()
        self._previous = state, frame
        if state.is_empty:
            nothing = np.zeros((1, 1), np.uint8)
            prediction = Prediction([nothing] * max(1, len(state.targets)), familiarity=0.0)
        else:
            prediction = predictor_for(state).predict(frame, self._memory)
        return Result(
            frame=frame,
            planes=prediction.planes,
            targets=state.targets,
            threshold=state.setting("threshold"),
            revision=state.revision,
            familiarity=prediction.familiarity,
            reason=_reason_for_distrust(state, frame, prediction),
        )

    def reset(self) -> None:
        """Forget what earlier frames showed."""
        self._memory.clear()

    def _continues(self, state: ModelState, frame: Frame) -> bool:
        if self._previous is None:
            return False
        earlier_state, earlier = self._previous
        goes_back = (
            frame.stamp is not None and earlier.stamp is not None and frame.stamp < earlier.stamp
        )
        return state is earlier_state and frame.size == earlier.size and not goes_back


def _reason_for_distrust(state: ModelState, frame: Frame, prediction: Prediction) -> str:
    if state.is_empty:
        return "the model is empty: add a positive sample"
    if not state.knows(state.targets[0]):
        return f"the model has no positive sample of its first target, {state.targets[0]!r}"
    if prediction.modalities == ("color",) and frame.is_grey:
        return "the stream is grey: it has no colour to segment by"
    if prediction.familiarity < LEAST_FAMILIARITY:
        return "the scene is unlike every sample: add samples of it"
    return ""
