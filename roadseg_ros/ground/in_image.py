"""The road in the image's own terms, for when the frame cannot be placed on the ground."""

from __future__ import annotations

import math

import numpy as np

from ..frame import fitted_size, resized, size_of
from .tracer import Trace, Tracer
from .view import Patch, votes_of

_SIDE = 240
_WIDTHS = (0.02, 1.2)


def trace_in_image(tracer: Tracer, probability: np.ndarray, threshold: float) -> Trace | None:
    """The unit is the image's width, x runs right and y up from the bottom left corner.

    The follower is at the middle of the bottom edge, and heads up.
    """
    small = resized(probability, fitted_size(size_of(probability), _SIDE))[::-1]
    view = Patch(np.zeros(2, np.int64), np.sign(votes_of(small, threshold)), 1 / small.shape[1])
    return tracer.trace(view, view, np.array([0.5, 0.0]), math.pi / 2, _WIDTHS)
