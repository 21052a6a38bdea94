"""The centre line that the drone has flown along, as waypoints."""

from __future__ import annotations

from collections import deque

import numpy as np

from .line import Line

SPACING = 1.0  # metres
MAX_WAYPOINTS = 100_000
COLUMNS = ("segment", "x", "y", "z", "width")


class Trail:
    """A waypoint is fixed as the drone passes it, when the road on both sides of it is known.

    A new segment starts wherever the line does not join the last waypoint.
    """

    def __init__(self) -> None:
        self._rows: deque[tuple[float, ...]] = deque(maxlen=MAX_WAYPOINTS)
        self._last: tuple[Line, float] | None = None

    def extend(self, line: Line, point: np.ndarray, ground: float) -> None:
        self._rows.extend(self._further(line, ground, line.locate(point)[0]))
        self._last = line, ground

    def waypoints(self) -> np.ndarray:
        """(N, 5), as in `COLUMNS`. It ends with the line last seen ahead."""
        ahead = self._further(*self._last, until=np.inf) if self._last else []
        return np.array([*self._rows, *ahead]).reshape(-1, len(COLUMNS))

    def _further(self, line: Line, ground: float, until: float) -> list[tuple[float, ...]]:
        segment, start = 0.0, min(until, line.along[-1]) if np.isfinite(until) else 0.0
        if self._rows:
            segment, x, y, _, width = self._rows[-1]
            along, left = line.locate(np.array([x, y]))
            if abs(left) < width / 2 and along > -2 * SPACING:
                start = along + SPACING
            else:
                segment += 1
        stop = min(until, line.along[-1])
        if max(start, 0) > stop:
            return []
        part = line.at(np.arange(max(start, 0), stop + 1e-6, SPACING))
        rows = zip(part.points.tolist(), part.widths.tolist(), strict=True)
        return [(segment, x, y, ground, width) for (x, y), width in rows]
