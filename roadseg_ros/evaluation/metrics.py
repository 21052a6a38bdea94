"""How well a mask and a probability match the truth. Any nonzero pixel of a mask is marked."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Scores(NamedTuple):
    iou: float
    precision: float
    recall: float
    dt: float


def iou(mask: np.ndarray, truth: np.ndarray) -> float:
    """Intersection over union; 1 when both are empty."""
    both = np.count_nonzero(np.logical_and(mask, truth))
    return _ratio(both, np.count_nonzero(mask) + np.count_nonzero(truth) - both)


def distinction(probability: np.ndarray, truth: np.ndarray) -> float:
    """The road paper's DT (eq. 8), soft precision plus soft recall. Probability is 0 to 1."""
    inside = float(probability.sum(where=truth > 0, dtype=np.float64))
    total = float(probability.sum(dtype=np.float64))
    area = np.count_nonzero(truth)
    return _precision(inside, total, area) + _ratio(inside, area)


def score(mask: np.ndarray, probability: np.ndarray, truth: np.ndarray) -> Scores:
    """Score a result's mask and uint8 probability."""
    both = np.count_nonzero(np.logical_and(mask, truth))
    area = np.count_nonzero(truth)
    return Scores(
        iou=iou(mask, truth),
        precision=_precision(both, np.count_nonzero(mask), area),
        recall=_ratio(both, area),
        dt=distinction(probability / np.float32(255), truth),
    )


def mean_scores(scores: Sequence[Scores]) -> Scores:
    return Scores(*np.mean(scores, axis=0).tolist())


def _precision(right: float, marked: float, area: float) -> float:
    """Marking nothing is precise only where there was nothing to mark."""
    return right / marked if marked else float(area == 0)


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 1.0
