"""Smoothed histograms of any number of axes, as float32."""

from __future__ import annotations

import math

import cv2
import numpy as np

Shape = tuple[int, ...]


def count(cells: np.ndarray, shape: Shape, weights: np.ndarray | None = None) -> np.ndarray:
    """The histogram of flat indices into `shape`."""
    weights = None if weights is None else weights.ravel()
    return np.bincount(cells.ravel(), weights, math.prod(shape)).astype(np.float32).reshape(shape)


def spread(histogram: np.ndarray, sigma: float) -> np.ndarray:
    """A Gaussian along every axis, which keeps the total."""
    window = 1, 2 * math.ceil(2.5 * sigma) + 1
    table = histogram
    for length in histogram.shape:
        rows = table.reshape(length, -1)
        # Each transpose brings the next axis to the front; the last restores the order.
        table = cv2.transpose(cv2.GaussianBlur(rows, window, sigma, borderType=cv2.BORDER_REFLECT))
    return table.reshape(histogram.shape)


def normalized(histogram: np.ndarray) -> np.ndarray:
    """Scaled to a mean of 1, unless it is empty."""
    return histogram / max(float(histogram.mean()), 1e-12)
