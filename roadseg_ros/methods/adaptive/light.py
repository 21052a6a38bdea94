"""Undoes a change of exposure or white balance since teaching.

On logarithmic axes such a change shifts the whole histogram of a frame, so the shift that best
lays it over the histogram of the sampled frames is the change.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from ...frame import Frame
from ..caching import cached_while_alive
from ..colors import OPPONENT_AXES, color_probe
from ..density import count, spread

_SHAPE = (48, 72, 64)
_STEPS = np.array([0.09, 0.024, 0.014])
_REACH = np.array([5, 11, 9])  # the largest shift, in cells
_ORIGIN = np.array([-20, 36, 32])
_STRIDES = np.array([_SHAPE[1] * _SHAPE[2], _SHAPE[2], 1])
_LOG = np.log(np.arange(256, dtype=np.float32) + 0.5)
_COARSE = np.array(list(product(*(range(1 - reach, reach, 2) for reach in _REACH))))
_FINE = np.array(list(product((-1, 0, 1), repeat=3)))
_MOST_CELLS = 160

# Shifts that explain a frame hardly better than none are not applied; the gap is hysteresis.
_WORTH_STARTING, _WORTH_KEEPING = 1.14, 1.07
# A true change of light moves the target and the rest alike. Without both, one surface of
# another colour, such as a roof, could be shifted onto the road.
_LEAST_SHARE = 0.06
_LEAST_MATCH = 0.55


@dataclass(frozen=True, eq=False)
class Light:
    """scenes: the square root of the sampled frames' histogram. target: the positives' cells."""

    scenes: np.ndarray
    target: np.ndarray
    own_match: float

    @classmethod
    def learn(cls, frames: Iterable[Frame], positives: np.ndarray) -> Light:
        """positives: (n, 3) BGR."""
        probes = [_frame_cells(frame) for frame in frames]
        seen = count(np.concatenate([np.zeros(0, np.intp), *probes]), _SHAPE)
        scenes = np.sqrt(spread(seen / max(1, seen.sum()), 0.9))
        marked = spread(count(_cells(positives), _SHAPE), 1.2)
        matches = [_match(scenes, *_sparse(cells), np.zeros((1, 3), int)) for cells in probes[-4:]]
        return cls(scenes, marked > 0.02 * marked.max(), float(np.mean(matches or [0])))

    def shift(self, bgr: np.ndarray, held: np.ndarray) -> np.ndarray:
        """(3,) in cells: how the light of `bgr` differs. `held` is that of the frame before."""
        cells, weights = _sparse(_cells(color_probe(bgr)))
        none = np.zeros(3)
        if not self.own_match or not len(cells):
            return held
        near = _COARSE[_match(self.scenes, cells, weights, _COARSE).argmax()] + _FINE
        shifts = np.vstack([near, none, held.round()]).astype(int)
        *matches, unshifted, as_held = _match(self.scenes, cells, weights, shifts)
        best = max(matches)
        if best <= unshifted * (_WORTH_KEEPING if held.any() else _WORTH_STARTING):
            return none
        shifted = cells - near[np.argmax(matches)] @ _STRIDES
        on_target = (self.scenes.take(shifted) * weights)[self.target.take(shifted)].sum() / best
        if best < _LEAST_MATCH * self.own_match or min(on_target, 1 - on_target) < _LEAST_SHARE:
            return held if as_held > unshifted else none
        return np.average(near, axis=0, weights=(np.array(matches) / best) ** 20)


def relit(bgr: np.ndarray, shift: np.ndarray) -> np.ndarray:
    """`bgr` as it would look in the light of the samples."""
    if not shift.any():
        return bgr
    gains = np.exp(-np.linalg.solve(OPPONENT_AXES, shift * _STEPS))
    return cv2.LUT(bgr, cv2.convertScaleAbs(np.arange(256.0)[None, :, None] * gains))


@cached_while_alive
def _frame_cells(frame: Frame) -> np.ndarray:
    return _cells(color_probe(frame.color))


def _cells(colors: np.ndarray) -> np.ndarray:
    """Of those (n, 3) colours that are neither clipped nor lost in noise."""
    usable = cv2.inRange(colors[None], (10, 10, 10), (250, 250, 250))[0] > 0
    axes = cv2.transform(cv2.LUT(colors[None], _LOG), OPPONENT_AXES)[0][usable]
    bins = (axes / _STEPS + _ORIGIN).clip(_REACH, np.subtract(_SHAPE, 1) - _REACH)
    return bins.astype(np.intp) @ _STRIDES


def _sparse(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The fullest cells, and the square roots of their shares."""
    unique, counts = np.unique(cells, return_counts=True)
    fullest = np.argsort(-counts, kind="stable")[:_MOST_CELLS]
    return unique[fullest], np.sqrt(counts[fullest] / max(1, len(cells))).astype(np.float32)


def _match(
    scenes: np.ndarray, cells: np.ndarray, weights: np.ndarray, shifts: np.ndarray
) -> np.ndarray:
    """The Bhattacharyya coefficient for each of the (n, 3) shifts."""
    return np.einsum("ij,j->i", scenes.take(cells - (shifts @ _STRIDES)[:, None]), weights)
