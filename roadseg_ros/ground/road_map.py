"""All that one flight has shown of the roads, in one frame of reference."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from .camera import Camera
from .geo import Georeference
from .grid import RoadGrid
from .rig import Placement
from .settings import MapSettings
from .tracer import BEHIND, Trace, Tracer
from .trail import Trail
from .view import Patch, ground_view

_FRAME_SECONDS = (0.01, 0.25)  # the least and the most evidence that one frame gives
_SMALLEST_OUTLINE = 4.0  # square metres
_MAX_OUTLINES = 200


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A map as it stood. `waypoints` are a `Trail`'s, and `fixes` a `Georeference`'s."""

    grid: RoadGrid
    waypoints: np.ndarray
    fixes: np.ndarray


class RoadMap:
    def __init__(self, resolution: float) -> None:
        self.grid = RoadGrid(resolution)
        self.latest: Placement | None = None
        self._tracer, self._trail, self._georeference = Tracer(), Trail(), Georeference()

    def update(
        self, probability: np.ndarray, camera: Camera, place: Placement, settings: MapSettings
    ) -> Trace | None:
        """Add a frame, and find the road to follow, if that frame shows one."""
        resolution = self.grid.resolution
        view = ground_view(
            probability,
            camera,
            place.eye,
            ground=place.ground,
            resolution=resolution,
            min_depression=settings.min_depression,
            threshold=settings.threshold,
        )
        elapsed = place.stamp - self.latest.stamp if self.latest else 0.0
        self.grid.add(view, min(max(elapsed, _FRAME_SECONDS[0]), _FRAME_SECONDS[1]))
        self.latest = place
        if place.fix:
            self._georeference.add(place.fix)
        point = place.drone.position[:2]
        # The road under and behind the drone is wanted too, unless it is far from the view.
        margin = round(BEHIND / resolution)
        cell = np.clip(point // resolution, view.corner - 2 * margin, view.end + 2 * margin)
        cell = cell.astype(np.int64)
        road = self.grid.read(
            np.minimum(view.corner, cell - margin), np.maximum(view.end, cell + margin)
        )
        widths = settings.min_width, settings.max_width
        trace = self._tracer.trace(road, view, point, place.drone.yaw, widths)
        if trace:
            self._trail.extend(trace.line, point, place.ground)
        return trace

    def window(self, centre: np.ndarray, side: float) -> Patch:
        """A square of the grid. `centre` and `side` are in metres."""
        cells = round(side / self.grid.resolution)
        corner = np.rint(centre / self.grid.resolution).astype(np.int64) - cells // 2
        return self.grid.read(corner, corner + cells)

    def snapshot(self) -> Snapshot:
        return Snapshot(
            self.grid.copy(), self._trail.waypoints(), np.array(self._georeference.fixes)
        )


def occupancy(window: Patch) -> np.ndarray:
    """int8, as in an OccupancyGrid: road 0, off-road 100, unseen -1."""
    table = np.zeros(256, np.int8)
    table[[0, -1]] = -1, 100
    return cv2.LUT(window.cells.view(np.uint8), table)


def outlines(window: Patch) -> list[np.ndarray]:
    """The edges of the road and of its holes, largest first, each (N, 2) in metres."""
    road = (window.cells > 0).view(np.uint8)
    contours = cv2.findContours(road, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    largest = sorted(contours, key=cv2.contourArea, reverse=True)[:_MAX_OUTLINES]
    return [
        window.metres(cv2.approxPolyDP(contour, 1.0, closed=True)[:, 0])
        for contour in largest
        if cv2.contourArea(contour) * window.resolution**2 >= _SMALLEST_OUTLINE
    ]
