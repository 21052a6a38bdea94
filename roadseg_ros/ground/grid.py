"""The evidence of a whole flight, in tiles. Those not seen lately are kept compressed."""

from __future__ import annotations

import zlib
from collections import OrderedDict
from collections.abc import Iterator

import cv2
import numpy as np

from .view import CERTAIN, Patch

TILE = 128  # cells a side
MEMORY = 3.0  # seconds of the best view that a cell can store up, and so that it takes to change
ACTIVE_TILES = 256
MAX_TILES = 100_000

Key = tuple[int, int]  # column, row
_RESTORED = CERTAIN // 8


class RoadGrid:
    """Past `max_tiles`, the tiles seen longest ago are dropped and counted in `forgotten`."""

    def __init__(self, resolution: float, max_tiles: int = MAX_TILES) -> None:
        self.resolution, self._max_tiles = resolution, max_tiles
        self.forgotten = 0
        self._active: OrderedDict[Key, np.ndarray] = OrderedDict()
        self._packed: OrderedDict[Key, bytes] = OrderedDict()

    @property
    def tiles(self) -> list[Key]:
        return [*self._packed, *self._active]

    def add(self, view: Patch, seconds: float) -> None:
        """Count the view's votes as `seconds` of evidence, so that the frame rate has no say."""
        share = min(seconds / MEMORY, 1)
        for key, in_tile, in_view in _overlaps(view.corner, view.end):
            votes = view.cells[in_view]
            if key in self._active or cv2.countNonZero(votes):
                cells = self._activate(key)[in_tile]
                cv2.addWeighted(cells, 1, votes, share, 0, cells)
        while len(self._active) > ACTIVE_TILES:
            key, tile = self._active.popitem(last=False)
            self._packed[key] = _pack(tile)
        while self._packed and len(self._packed) + len(self._active) > self._max_tiles:
            self._packed.popitem(last=False)
            self.forgotten += 1

    def read(self, corner: np.ndarray, end: np.ndarray) -> Patch:
        """int8 cells: 1 road, -1 off-road, 0 unseen."""
        cells = np.zeros((end - corner)[::-1], np.int16)
        for key, in_tile, in_window in _overlaps(corner, end):
            if key in self._active:
                cells[in_window] = self._active[key][in_tile]
            elif key in self._packed:
                cells[in_window] = _unpack(self._packed[key])[in_tile]
        return Patch(corner, _signs(cells), self.resolution)

    def copy(self) -> RoadGrid:
        """A grid that another thread may read while this one grows."""
        other = RoadGrid(self.resolution, self._max_tiles)
        other.forgotten, other._packed = self.forgotten, self._packed.copy()
        other._active.update((key, tile.copy()) for key, tile in self._active.items())
        return other

    def _activate(self, key: Key) -> np.ndarray:
        if key in self._packed:
            self._active[key] = _unpack(self._packed.pop(key)).astype(np.int16) * _RESTORED
        elif key not in self._active:
            self._active[key] = np.zeros((TILE, TILE), np.int16)
        self._active.move_to_end(key)
        return self._active[key]


def _signs(evidence: np.ndarray) -> np.ndarray:
    return (evidence > 0).view(np.int8) - (evidence < 0).view(np.int8)


def _pack(tile: np.ndarray) -> bytes:
    return zlib.compress(_signs(tile).tobytes(), 1)


def _unpack(packed: bytes) -> np.ndarray:
    return np.frombuffer(zlib.decompress(packed), np.int8).reshape(TILE, TILE)


def _overlaps(
    corner: np.ndarray, end: np.ndarray
) -> Iterator[tuple[Key, tuple[slice, slice], tuple[slice, slice]]]:
    """Each tile that a window touches, and their common part as an index into each."""
    columns, rows = (_spans(*limits) for limits in zip(corner.tolist(), end.tolist(), strict=True))
    for row, tile_rows, window_rows in rows:
        for column, tile_columns, window_columns in columns:
            yield (column, row), (tile_rows, tile_columns), (window_rows, window_columns)


def _spans(start: int, stop: int) -> list[tuple[int, slice, slice]]:
    spans = []
    for index in range(start // TILE, (stop - 1) // TILE + 1):
        base = index * TILE
        low, high = max(start, base), min(stop, base + TILE)
        spans.append((index, slice(low - base, high - base), slice(low - start, high - start)))
    return spans
