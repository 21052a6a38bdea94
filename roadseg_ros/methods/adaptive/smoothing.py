"""Spreads evidence through a surface but not across its edges."""

from __future__ import annotations

import cv2
import numpy as np

from ..colors import CODE_STEPS

EDGE = 0.27  # the change of log brightness that costs as much as REACH pixels do
CHROMA = 3.7  # how much more a change of chroma counts
REACH = 8.0
# Caps a row's summed cost at about 660, whose exponential still fits a double.
_WALL = 4.0


class EdgeSmoother:
    """A mean along rows and columns in which weight decays with the colour change on the way."""

    def __init__(self, color: np.ndarray) -> None:
        """color: (3, h, w) colour codes."""
        self._columns = _ColumnFilter(_costs(color[:, 1:], color[:, :-1]))
        self._rows = _ColumnFilter(cv2.transpose(_costs(color[..., 1:], color[..., :-1])))

    def __call__(self, values: np.ndarray) -> np.ndarray:
        for _ in range(2):
            values = self._columns(cv2.transpose(self._rows(cv2.transpose(values))))
        return values.astype(np.float32)


class _ColumnFilter:
    """With D the summed cost, the weight exp(-|Di - Dj|) factors, so two running sums do it all."""

    def __init__(self, costs: np.ndarray) -> None:
        distance = np.zeros((len(costs) + 1, costs.shape[1]))
        np.cumsum(costs, axis=0, dtype=np.float64, out=distance[1:])
        self._rising = cv2.exp(distance)
        self._falling = 1 / self._rising
        self._scale = 1 / self._sums(np.ones_like(distance))

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return self._sums(values) * self._scale

    def _sums(self, values: np.ndarray) -> np.ndarray:
        before = np.cumsum(values * self._rising, axis=0)
        after = np.cumsum((values * self._falling)[::-1], axis=0)[::-1]
        return before * self._falling + after * self._rising - values


def _costs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    scales = CODE_STEPS * np.array([1, CHROMA, CHROMA], np.float32) / EDGE
    change = sum(
        cv2.absdiff(a, b) * scale for a, b, scale in zip(first, second, scales, strict=True)
    )
    return np.minimum(np.square(change), _WALL) + 1 / REACH
