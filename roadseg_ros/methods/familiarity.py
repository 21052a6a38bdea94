"""Tells whether a scene still resembles the frames that were taught on."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from ..frame import fitted_size, resized, size_of
from ..model import ModelState

_BINS = (16, 48, 48)  # L, a, b
_PROBE_SIDE = 48


@dataclass(frozen=True, eq=False)
class Palette:
    """`known` marks the Lab cells in or beside which a sampled frame or the prior has colours."""

    known: np.ndarray

    @classmethod
    def of(cls, state: ModelState) -> Palette:
        frames = {sample.frame for sample in state.samples}
        groups = [_probe(frame.color) for frame in frames]
        if state.prior and not any(sample.positive for sample in state.samples):
            groups += [state.prior.positive.values, state.prior.negative.values]
        known = np.zeros(_BINS, bool)
        for colors in groups:
            shares = np.bincount(_cells(colors), minlength=known.size) / len(colors)
            known |= shares.reshape(_BINS) > 0.001
        for axis in range(3):
            before = np.moveaxis(known, axis, 0).copy()
            np.moveaxis(known, axis, 0)[1:] |= before[:-1]
            np.moveaxis(known, axis, 0)[:-1] |= before[1:]
        return cls(known)

    def familiarity(self, bgr: np.ndarray) -> float:
        """The share of the image whose colour is known."""
        return float(self.known.take(_cells(_probe(bgr))).mean())


def _probe(bgr: np.ndarray) -> np.ndarray:
    return resized(bgr, fitted_size(size_of(bgr), _PROBE_SIDE)).reshape(-1, 3)


def _cells(colors: np.ndarray) -> np.ndarray:
    lab = cv2.cvtColor(colors.reshape(1, -1, 3), cv2.COLOR_BGR2Lab)[0]
    return np.ravel_multi_index(tuple((lab * np.array(_BINS) // 256).T), _BINS)
