"""Tells whether a scene still resembles the frames that were taught on."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..frame import Frame
from ..model import ModelState
from .caching import cached_while_alive
from .colors import color_cells, color_probe
from .density import count, spread
from .prior import prior_weight

_SHAPE = (16, 64, 64)
# Cut-outs show only a part of any scene, so this share of a frame gives full familiarity.
_ENOUGH_FOR_PATCHES = 0.1


@dataclass(frozen=True, eq=False)
class Palette:
    """`known` marks the colours in or beside which a sampled frame or the prior has some."""

    known: np.ndarray
    enough: float

    @classmethod
    def of(cls, state: ModelState) -> Palette:
        cells = [_usual_cells(frame) for frame in {sample.frame for sample in state.samples}]
        whole = not all(sample.is_patch for sample in state.samples)
        if state.prior and prior_weight(state.prior, state.samples_for(state.targets[0])):
            cells += [
                _repeated(state.prior.positive.values),
                _repeated(state.prior.negative.values),
            ]
            whole = True
        seen = count(np.concatenate(cells), _SHAPE).clip(0, 1)
        return cls(spread(seen, 0.6) > 0.01, 1.0 if whole else _ENOUGH_FOR_PATCHES)

    def familiarity(self, bgr: np.ndarray) -> float:
        share = self.known.take(color_cells(color_probe(bgr), _SHAPE)).mean()
        return min(1.0, float(share) / self.enough)


@cached_while_alive
def _usual_cells(frame: Frame) -> np.ndarray:
    return _repeated(color_probe(frame.color, 160))


def _repeated(colors: np.ndarray) -> np.ndarray:
    """The cells of the colours, but for those of stray pixels."""
    cells, counts = np.unique(color_cells(colors, _SHAPE), return_counts=True)
    return cells[counts >= min(3, counts.max())]
