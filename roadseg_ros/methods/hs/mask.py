"""The paper's segmentation module: equations 5 to 7. Masks are (H, W) uint8, 0 or 1."""

from __future__ import annotations

import cv2
import numpy as np


def convolve(probability: np.ndarray, sigma: float) -> np.ndarray:
    if sigma == 0:
        return probability
    side = 2 * int(np.ceil(3 * sigma)) + 1
    return cv2.GaussianBlur(probability, (side, side), sigma)


def threshold(probability: np.ndarray, beta: float, floor: float) -> np.ndarray:
    """Eq. 5. Without the floor, a frame with little road would be all road."""
    mean, deviation = (value.item() for value in cv2.meanStdDev(probability))
    return (probability >= max(mean - beta * deviation, floor)).view(np.uint8)


def grow(mask: np.ndarray, probability: np.ndarray, beta: float, window: int) -> np.ndarray:
    """Eq. 6: add each pixel within beta deviations of the masked pixels in its window."""

    def window_sum(values: np.ndarray) -> np.ndarray:
        return cv2.boxFilter(
            values, cv2.CV_32F, (window, window), normalize=False, borderType=cv2.BORDER_CONSTANT
        )

    kept = probability * mask
    count, total, squares = window_sum(mask), window_sum(kept), window_sum(kept * kept)
    edge = np.flatnonzero((count > 1) & (mask == 0))
    count, total, squares = count.take(edge), total.take(edge), squares.take(edge)
    mean = total / count
    variance = np.maximum(squares - total * mean, 0) / (count - 1)
    grown = mask.copy()
    grown.put(edge[(probability.take(edge) - mean) ** 2 <= beta**2 * variance], 1)
    return grown


def largest_component(mask: np.ndarray) -> np.ndarray:
    """Eq. 7."""
    count, labels = cv2.connectedComponents(mask)
    if count <= 2:
        return mask
    largest = 1 + np.bincount(labels.ravel())[1:].argmax()
    return (labels == largest).view(np.uint8)


def fill_contours(mask: np.ndarray) -> np.ndarray:
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(mask.copy(), contours, -1, 1, cv2.FILLED)
