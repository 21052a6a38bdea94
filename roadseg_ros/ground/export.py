"""Saves a map in plain formats: Nav2's YAML and image, CSV and GeoJSON."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ..atomic import atomic_write
from ..errors import MediaError
from .geo import to_degrees
from .grid import TILE, Key, RoadGrid
from .road_map import Snapshot
from .trail import COLUMNS
from .view import Patch

SHEET_TILES = 64  # 8192 cells a side: Nav2 takes 32767, but holds a whole sheet in memory
_OURS = re.compile(r"map(_\d+)?\.(yaml|png)|centerline\.(csv|geojson)")
_YAML = """\
image: {image}
mode: trinary
resolution: {resolution}
origin: [{x:.6f}, {y:.6f}, 0.0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
"""


def save_map(snapshot: Snapshot, folder: Path, *, overwrite: bool = False) -> list[Path]:
    """Write the files into `folder`, and list them. Other files there are left alone."""
    if not snapshot.grid.tiles:
        raise MediaError("the map is empty: no frame has been placed on the ground")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        earlier = {path for path in folder.iterdir() if _OURS.fullmatch(path.name)}
        if earlier and not overwrite:
            raise MediaError(f"{folder} holds a map already: choose another name, or overwrite")
        written = []
        for name, content in _files(snapshot):
            with atomic_write(folder / name) as file:
                file.write(content)
            written.append(folder / name)
        for stale in earlier.difference(written):
            stale.unlink()
    except OSError as error:
        raise MediaError(f"cannot save the map in {folder}: {error.strerror}") from error
    return written


def _files(snapshot: Snapshot) -> Iterator[tuple[str, bytes]]:
    groups = _sheets(snapshot.grid.tiles)
    shades = np.zeros(256, np.uint8)
    shades[:2] = 205, 254
    for number, tiles in enumerate(groups, start=1):
        name = "map" if len(groups) == 1 else f"map_{number}"
        sheet = _read_sheet(snapshot.grid, tiles)
        image = cv2.LUT(sheet.cells.view(np.uint8)[::-1], shades)
        yield f"{name}.png", cv2.imencode(".png", image)[1].tobytes()
        x, y = sheet.corner * sheet.resolution
        text = _YAML.format(image=f"{name}.png", resolution=sheet.resolution, x=x, y=y)
        yield f"{name}.yaml", text.encode()
    rows = (
        f"{n:.0f},{x:.3f},{y:.3f},{z:.3f},{width:.2f}" for n, x, y, z, width in snapshot.waypoints
    )
    yield "centerline.csv", "\n".join([",".join(COLUMNS), *rows, ""]).encode()
    if len(snapshot.fixes):
        yield "centerline.geojson", json.dumps(_geojson(snapshot)).encode()


def _sheets(tiles: list[Key]) -> list[list[Key]]:
    west, south = np.min(tiles, 0).tolist()
    groups = defaultdict(list)
    for column, row in tiles:
        groups[(column - west) // SHEET_TILES, (row - south) // SHEET_TILES].append((column, row))
    return [groups[key] for key in sorted(groups)]


def _read_sheet(grid: RoadGrid, tiles: list[Key]) -> Patch:
    return grid.read(np.min(tiles, 0) * TILE, (np.max(tiles, 0) + 1) * TILE)


def _geojson(snapshot: Snapshot) -> dict[str, object]:
    """A LineString for each segment, with the road's width at each of its points."""
    segments, widths = snapshot.waypoints[:, 0], snapshot.waypoints[:, 4].round(2)
    degrees = to_degrees(snapshot.waypoints[:, 1:3], snapshot.fixes).round(8)
    features = [
        {
            "type": "Feature",
            "geometry": {"type": "LineString", "coordinates": degrees[rows].tolist()},
            "properties": {"segment": int(segments[rows[0]]), "widths": widths[rows].tolist()},
        }
        for rows in np.split(np.arange(len(segments)), np.flatnonzero(np.diff(segments)) + 1)
        if len(rows) > 1
    ]
    return {"type": "FeatureCollection", "features": features}
