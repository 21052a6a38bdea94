"""Finds where in a recording the model is least sure."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from itertools import pairwise

import cv2
import numpy as np

from ..errors import RoadsegError
from ..frame import Frame
from ..media.recording import Recording
from ..model import Model, ModelState
from ..result import Result
from ..segmenter import Segmenter

_log = logging.getLogger(__name__)

STOPS = 96
_IDLE_SECONDS = 0.1
_HOLD_SECONDS = 0.4


def doubt(result: Result) -> float:
    """0 to 1: from probabilities near the middle, and from a scene unlike the samples."""
    undecided = max(1 - cv2.mean(cv2.absdiff(plane, 128))[0] / 128 for plane in result.planes)
    return 1 - (1 - undecided) * result.familiarity


class Survey:
    """Keeps frames spread over the recording, and scores them again after each edit.

    It has a thread of its own, and `recording` is for its use alone.
    """

    def __init__(self, recording: Recording, count: int, state: Callable[[], ModelState]) -> None:
        self._recording = recording
        self._state = state
        edges = np.linspace(0, count, min(count, STOPS) + 1)
        self._stops = [int((start + end) / 2) for start, end in pairwise(edges)]
        self._frames: dict[int, Frame | None] = {}
        self._scores: dict[int, tuple[ModelState, float | None]] = {}
        self.hold_off()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def describe(self) -> dict[str, object]:
        """Each stop's frame and doubt. A score stands until the new model's replaces it."""
        scores, state = dict(self._scores), self._state()
        stops = [[stop, scores[stop][1]] for stop in self._stops if stop in scores]
        current = sum(scored is state for scored, _ in scores.values())
        return {
            "stops": [] if state.is_empty else [stop for stop in stops if stop[1] is not None],
            "total": len(self._stops),
            "done": current == len(self._stops),
        }

    def hold_off(self) -> None:
        """Leave the processor to the edit that the user is waiting for."""
        self._held_until = time.monotonic() + _HOLD_SECONDS

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        # By the bits of their places read backwards, the first few stops span the whole strip.
        places = sorted(range(len(self._stops)), key=lambda place: f"{place:08b}"[::-1])
        stops = [self._stops[place] for place in places]
        while not self._stopping.is_set():
            state = self._state()
            stale = (stop for stop in stops if self._scores.get(stop, (None,))[0] is not state)
            if time.monotonic() < self._held_until or (stop := next(stale, None)) is None:
                self._stopping.wait(_IDLE_SECONDS)
            else:
                self._scores[stop] = state, self._score(stop, state)

    def _score(self, stop: int, state: ModelState) -> float | None:
        try:
            if stop not in self._frames:
                shot = next(self._recording.shots(stop), None)
                self._frames[stop] = shot.frame.reduced().copy() if shot else None
            if (frame := self._frames[stop]) is None:
                return None
            return round(doubt(Segmenter(Model.from_state(state)).segment(frame)), 3)
        except RoadsegError as error:
            _log.warning("%s", error)
            return None
