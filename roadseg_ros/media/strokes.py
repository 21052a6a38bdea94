"""A brush stroke as a region."""

from __future__ import annotations

import cv2
import numpy as np

from ..frame import Size, fitted_size


def stroke_mask(size: Size, points: np.ndarray, width: float) -> np.ndarray:
    """A mask of the reduced size, for (n, 2) points and a width in pixels of a frame of `size`."""
    reduced = fitted_size(size)
    scale = max(reduced) / max(size)
    path = np.rint(np.vstack([points, points[-1:]]) * scale).astype(np.int32)
    thickness = int(np.clip(round(width * scale), 1, max(reduced)))
    return cv2.polylines(np.zeros(reduced[::-1], np.uint8), [path], False, 1, thickness)
