"""Turns samples into references. A frame is encoded once, for as long as a model holds it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import cv2
import numpy as np
import torch
from torch import Tensor

from ...frame import Frame, Size, resized, size_of
from ...model import Sample
from ...model.region import Region
from .engine import Engine
from .inputs import CELL, live_modalities, normalised, raw_images, working_size
from .matching import Matcher
from .network import Reference, detail_classifier

_TOKEN_ROWS = 4096
_DETAIL_ROWS = 32768
_LEAST_ROWS = 8


@dataclass(frozen=True, eq=False)
class SupportFrame:
    """tokens: by whether thermal is blended in. With both, a sensor's loss needs no refit."""

    made_with: tuple[Engine, int]
    size: Size
    tokens: dict[bool, np.ndarray]
    details: dict[str, np.ndarray]


_frames: WeakKeyDictionary[Frame, SupportFrame] = WeakKeyDictionary()
_covers: WeakKeyDictionary[Region, np.ndarray] = WeakKeyDictionary()


def support_frame(frame: Frame, engine: Engine, tokens: int) -> SupportFrame:
    known = _frames.get(frame)
    if known and known.made_with == (engine, tokens):
        return known
    size = working_size(frame.size, tokens)
    images = normalised(raw_images(frame, size, live_modalities(frame)))
    plain = _compact(engine.tokens({"color": images["color"]}))
    with_thermal = _compact(engine.tokens(images)) if "thermal" in images else plain
    details = {n: _compact(rows) for n, rows in engine.network.encoder(images).details.items()}
    known = SupportFrame((engine, tokens), size, {False: plain, True: with_thermal}, details)
    _frames[frame] = known
    return known


def references(
    samples: Sequence[Sample], supports: dict[Frame, SupportFrame], views: Sequence[bool]
) -> dict[bool, Reference]:
    """One target's reference for each view: with thermal, or without."""
    by_frame = defaultdict(list)
    for sample in samples:
        by_frame[sample.frame].append(sample)
    token_rows: dict[bool, _Rows] = defaultdict(_Rows)
    detail_rows: dict[str, _Rows] = defaultdict(_Rows)
    for frame, own in by_frame.items():
        support = supports[frame]
        marks = _marks(own, _divided(support.size, 4))
        coarse = resized(marks, _divided(support.size, CELL), cv2.INTER_AREA).reshape(-1, 3)
        chosen = _spread(coarse, _TOKEN_ROWS // len(by_frame))
        for view in views:
            token_rows[view].add(support.tokens[view], coarse, chosen)
        fine = marks.reshape(-1, 3)
        chosen = _spread(fine, _DETAIL_ROWS // len(by_frame))
        for name, details in support.details.items():
            detail_rows[name].add(details, fine, chosen)
    classifiers = {name: detail_classifier(*rows.batch()) for name, rows in detail_rows.items()}
    return {view: Reference(Matcher.fit(*token_rows[view].batch()), classifiers) for view in views}


class _Rows:
    def __init__(self) -> None:
        self._features: list[np.ndarray] = []
        self._marks: list[np.ndarray] = []

    def add(self, features: np.ndarray, marks: np.ndarray, chosen: np.ndarray) -> None:
        self._features.append(features[chosen])
        self._marks.append(marks[chosen])

    def batch(self) -> tuple[Tensor, Tensor]:
        features, marks = np.concatenate(self._features), np.concatenate(self._marks)
        return torch.from_numpy(features).float()[None], torch.from_numpy(marks)[None]


def _compact(rows: Tensor) -> np.ndarray:
    return rows[0].half().contiguous().numpy()


def _divided(size: Size, stride: int) -> Size:
    return size[0] // stride, size[1] // stride


def _marks(samples: list[Sample], size: Size) -> np.ndarray:
    """(h, w, 3): positive, negative, unmarked. Of two marks that overlap, the smaller one holds."""
    sides = {sign: np.zeros(size[::-1], np.float32) for sign in (True, False)}
    covers = [(_cover(sample, size), sample.positive) for sample in samples]
    for cover, sign in sorted(covers, key=lambda pair: -pair[0].sum()):
        sides[sign] = np.minimum(sides[sign] + cover, 1)
        sides[not sign] = np.minimum(sides[not sign], 1 - sides[sign])
    return cv2.merge([sides[True], sides[False], np.maximum(1 - sides[True] - sides[False], 0)])


def _cover(sample: Sample, size: Size) -> np.ndarray:
    cover = _covers.get(sample.region)
    if cover is None or size_of(cover) != size:
        mask = sample.region.mask(size_of(sample.frame.color)).astype(np.float32)
        cover = _covers[sample.region] = resized(mask, size, cv2.INTER_AREA)
    return cover


def _spread(marks: np.ndarray, quota: int) -> np.ndarray:
    """Indices of at most `quota` rows of each kind of mark, evenly spaced."""
    quota = max(quota, _LEAST_ROWS)
    chosen = np.zeros(len(marks), bool)
    for shares in marks.T:
        rows = np.flatnonzero(shares > 1e-4)
        chosen[rows if len(rows) <= quota else rows[np.arange(quota) * len(rows) // quota]] = True
    return np.flatnonzero(chosen)
