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
from ..predictor import Memory

_SHAPE = (44, 88, 104)
_STEPS = np.array([0.09, 0.024, 0.014], np.float32)
_REACH = np.array([5, 11, 9])  # the largest shift, in cells
_TO_BINS = np.column_stack([OPPONENT_AXES / _STEPS[:, None], (-22, 40, 24)])
_LAST_BINS = np.subtract(_SHAPE, 1) - _REACH
_STRIDES = np.array([_SHAPE[1] * _SHAPE[2], _SHAPE[2], 1])
_LOG = np.log(np.arange(256, dtype=np.float32) + 0.5)
_COARSE = np.array(list(product(*(range(1 - reach, reach, 2) for reach in _REACH))))
_FINE = np.array(list(product((-1, 0, 1), repeat=3)))
_MOST_CELLS = 160

_UNCHANGED = 0.007  # the light is measured again once the mean colour has moved by this share
# A frame that matches this share as well as the sampled frames do is left as it is.
_WELL_MATCHED = 0.7
# Shifts that explain a frame hardly better than none are not applied; the gap is hysteresis.
_WORTH_STARTING, _WORTH_KEEPING = 1.14, 1.07
# A true change of light brings nearly all of a frame back onto known colours, the target's
# surroundings too. Short of that, a roof or a field could be shifted onto the road.
_KNOWN = 0.004
_LEAST_KNOWN_SHARE, _LEAST_KNOWN_GAIN = 0.72, 0.02


@dataclass(frozen=True, eq=False)
class Probe:
    """A frame's colours: each pixel's cell; the fullest cells, and the roots of their shares."""

    pixels: np.ndarray
    cells: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, bgr: np.ndarray) -> Probe:
        pixels = _cells(color_probe(bgr))
        cells, counts = np.unique(pixels, return_counts=True)
        fullest = np.argsort(-counts, kind="stable")[:_MOST_CELLS]
        shares = counts[fullest] / max(1, len(pixels))
        return cls(pixels, cells[fullest], np.sqrt(shares, dtype=np.float32))

    def match(self, table: np.ndarray, shifts: np.ndarray) -> np.ndarray:
        """The Bhattacharyya coefficient with `table`, for each of the (n, 3) shifts."""
        steps = shifts.astype(np.intp) @ _STRIDES
        return np.einsum("ij,j->i", table.take(self.cells - steps[:, None]), self.weights)


@dataclass(frozen=True, eq=False)
class Light:
    """scenes: the square root of the sampled frames' histogram.

    surroundings: the same without the positives' colours.
    own_match, own_surroundings: how well a sampled frame itself matches each.
    """

    scenes: np.ndarray
    surroundings: np.ndarray
    own_match: float
    own_surroundings: float

    @classmethod
    def learn(cls, frames: Iterable[Frame], positives: np.ndarray) -> Light:
        """positives: (n, 3) BGR."""
        probes = [_probe_of(frame) for frame in frames]
        seen = count(np.concatenate([np.zeros(0, np.intp), *(p.pixels for p in probes)]), _SHAPE)
        scenes = np.sqrt(spread(seen / max(1, seen.sum()), 0.9))
        marked = spread(count(_cells(positives), _SHAPE), 1.2)
        tables = scenes, scenes * (marked <= 0.02 * marked.max())
        own = [[p.match(table, np.zeros((1, 3)))[0] for table in tables] for p in probes[-4:]]
        return cls(*tables, *np.mean(own or [[0, 0]], axis=0))

    def undone(self, bgr: np.ndarray, memory: Memory) -> np.ndarray:
        """`bgr` as it would look in the light of the samples."""
        mean = np.array(cv2.mean(bgr[::8])[:3])
        measured_at, shift = memory.get("light", (-mean - 1, np.zeros(3)))
        if (np.abs(mean - measured_at) > _UNCHANGED * mean).any():
            memory["light"] = _, shift = mean, self._shift(bgr, shift)
        if not shift.any():
            return bgr
        gains = np.exp(-np.linalg.solve(OPPONENT_AXES, shift * _STEPS))
        return cv2.LUT(bgr, cv2.convertScaleAbs(np.arange(256.0)[None, :, None] * gains))

    def _shift(self, bgr: np.ndarray, held: np.ndarray) -> np.ndarray:
        """(3,) in cells: how the light of `bgr` differs. `held` is that of the frame before."""
        probe, none = Probe.of(bgr), np.zeros(3)
        if not self.own_match or not len(probe.cells):
            return held
        unshifted, as_held = probe.match(self.scenes, np.array([none, held.round()]))
        if unshifted >= max(as_held, _WELL_MATCHED * self.own_match):
            return none
        near = _COARSE[probe.match(self.scenes, _COARSE).argmax()] + _FINE
        matches = probe.match(self.scenes, near)
        if matches.max() <= unshifted * (_WORTH_KEEPING if held.any() else _WORTH_STARTING):
            return none
        if not self._is_light(probe, near[matches.argmax()], unshifted / self.own_match):
            return held if as_held > unshifted else none
        return np.average(near, axis=0, weights=(matches / matches.max()) ** 20)

    def _is_light(self, probe: Probe, shift: np.ndarray, likeness: float) -> bool:
        """The larger the shift, and the more familiar the frame as it is, the more proof."""
        steps = np.array([[0], [shift @ _STRIDES]])
        before, after = (self.scenes.take(probe.pixels - steps) > _KNOWN).mean(axis=1)
        size = np.abs(shift / _REACH)[1:].max()
        needed = self.own_surroundings * np.clip(1.5 * likeness * size**2, 0.1, 1)
        return bool(
            after >= max(_LEAST_KNOWN_SHARE, before + _LEAST_KNOWN_GAIN)
            and probe.match(self.surroundings, shift[None])[0] >= needed
        )


@cached_while_alive
def _probe_of(frame: Frame) -> Probe:
    return Probe.of(frame.color)


def _cells(colors: np.ndarray) -> np.ndarray:
    """Of those (n, 3) colours that are not clipped, lost in noise or off the grid."""
    bins = cv2.transform(cv2.LUT(colors[None], _LOG), _TO_BINS)
    usable = cv2.inRange(colors[None], (10, 10, 10), (250, 250, 250))
    usable &= cv2.inRange(bins, 1.0 * _REACH, 1.0 * _LAST_BINS)
    return (bins[0].astype(np.intp) @ _STRIDES)[usable[0] > 0]
