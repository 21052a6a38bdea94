"""How a shipped model's prior gives way to the operator's samples."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ..model import Colors, Prior, Sample
from .colors import color_cells
from .density import count, normalized, spread

_SHAPE = (8, 32, 32)
_CONFIRMATIONS = 2
_POSITIVES = 8


def prior_weight(prior: Prior | None, samples: Sequence[Sample]) -> float:
    """1 with no positives, and 0 once they show what the prior was there to show.

    A positive that the prior agrees with replaces it quickly. One that it does not, such as a
    shadow, is a correction: dropping the prior then would lose the rest of the road in flight.
    """
    positives = [sample for sample in samples if sample.positive]
    if prior is None or len(positives) >= _POSITIVES:
        return 0.0
    claimed = _claimed(prior)
    confirmed = sum(
        claimed.take(color_cells(sample.colors[::7], _SHAPE)).mean() > 0.5 for sample in positives
    )
    return max(0.0, 1 - max(int(confirmed) / _CONFIRMATIONS, len(positives) / _POSITIVES))


@lru_cache(4)
def _claimed(prior: Prior) -> np.ndarray:
    def density(colors: Colors) -> np.ndarray:
        return normalized(
            spread(count(color_cells(colors.values, _SHAPE), _SHAPE, colors.counts), 1.0)
        )

    return density(prior.positive) > 0.5 * density(prior.negative) + 0.1
