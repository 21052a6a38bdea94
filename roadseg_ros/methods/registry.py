"""Fits each revision of a model once, however many streams use it."""

from __future__ import annotations

from importlib import import_module
from weakref import WeakKeyDictionary

from ..model import ModelState
from .predictor import Predictor

_fitted: WeakKeyDictionary[ModelState, Predictor] = WeakKeyDictionary()


def predictor_for(state: ModelState) -> Predictor:
    """Call this ahead of the next frame, on any thread, to keep fitting out of the stream."""
    predictor = _fitted.get(state)
    if predictor is None:
        predictor = import_module(f"{__package__}.{state.method}").fit(state)
        # The undo history keeps old states alive, but has no use for their tables.
        for old in list(_fitted)[:-7]:
            _fitted.pop(old, None)
        _fitted[state] = predictor
    return predictor
