"""Fits each revision of a model once, however many streams use it."""

from __future__ import annotations

from functools import partial
from importlib import import_module

from ..model import ModelState
from .caching import cached_while_alive
from .predictor import Predictor


# The undo history keeps old states alive, but has no use for their tables.
@partial(cached_while_alive, most=8)
def predictor_for(state: ModelState) -> Predictor:
    """Call this ahead of the next frame, on any thread, to keep fitting out of the stream."""
    return import_module(f"{__package__}.{state.method}").fit(state)
