"""The paper's back-projection module: equations 1 to 4. Histograms are (M, N) float32."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from ...model import Colors, Prior, Sample
from ..prior import prior_weight

Bins = tuple[int, int]  # the paper's M and N

_RANGES = [0, 256, 0, 256]
_BESIDE = 5  # bins


def to_hsv(bgr: np.ndarray) -> np.ndarray:
    """Hue spans 0 to 255 rather than OpenCV's usual 0 to 179, so that more of M's bins are used."""
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2HSV_FULL)


def histogram(colors: np.ndarray, bins: Bins, counts: np.ndarray | None = None) -> np.ndarray:
    """Eq. 1 for (n, 3) BGR colours, binned over each channel's full range."""
    hue, saturation, _ = to_hsv(colors.reshape(1, -1, 3))[0].astype(np.intp).T
    cells = (hue * bins[0] // 256) * bins[1] + saturation * bins[1] // 256
    return np.bincount(cells, counts, bins[0] * bins[1]).reshape(bins).astype(np.float32)


def intersection(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Eq. 2."""
    return _divided(np.minimum(first, second), min(first.max(), second.max()))


def union(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Eq. 3."""
    return normalized(np.maximum(first, second))


def subtraction(positive: np.ndarray, negative: np.ndarray) -> np.ndarray:
    """Eq. 4, divided by its own peak, because the printed denominator can be zero."""
    return normalized(np.maximum(positive - negative, 0))


def normalized(table: np.ndarray) -> np.ndarray:
    return _divided(table, table.max())


def learning_steps(
    samples: Sequence[Sample], bins: Bins, prior: Prior | None = None
) -> Iterator[tuple[str, Sample | None, np.ndarray]]:
    """Yield each operation, its sample and the histogram after it: positives, then negatives.

    A prior comes first, at the weight that the samples leave it.
    """
    positives = [sample for sample in samples if sample.positive]
    table = np.zeros(bins, np.float32)
    if prior and (weight := prior_weight(prior, samples)):
        road, rest = _of_colors(prior.positive, bins), _of_colors(prior.negative, bins)
        table = weight * subtraction(road, rest)
        yield "prior", None, table
    for sample in positives:
        name = "union" if sample is positives[0] else sample.combine
        join = union if name == "union" else intersection
        table = join(table, normalized(histogram(sample.colors, bins)))
        yield name, sample, table
    for sample in samples:
        if not sample.positive:
            table = subtraction(table, normalized(histogram(sample.colors, bins)))
            yield "subtraction", sample, table


def learn(samples: Sequence[Sample], bins: Bins, prior: Prior | None = None) -> np.ndarray:
    """The projection model of one target."""
    table = np.zeros(bins, np.float32)
    for step in learning_steps(samples, bins, prior):
        table = step[-1]
    return table


def apart(table: np.ndarray, earlier: Sequence[np.ndarray]) -> np.ndarray:
    """Without the bins at and beside earlier targets': a box around a person holds much road."""
    for other in earlier:
        table = normalized(table * (cv2.dilate(other, np.ones((_BESIDE, _BESIDE))) == 0))
    return table


def back_project(hsv: np.ndarray, table: np.ndarray) -> np.ndarray:
    """(H, W) float32: the table's value for each pixel of an image from `to_hsv`."""
    # From 8-bit pixels OpenCV would round the result to 8 bits.
    return cv2.calcBackProject([hsv.astype(np.float32)], [0, 1], table, _RANGES, 1)


def _of_colors(colors: Colors, bins: Bins) -> np.ndarray:
    return normalized(histogram(colors.values, bins, colors.counts))


def _divided(table: np.ndarray, divisor: float) -> np.ndarray:
    return table / divisor if divisor > 0 else np.zeros_like(table)
