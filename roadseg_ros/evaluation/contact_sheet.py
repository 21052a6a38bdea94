"""A picture of the worst frames."""

from __future__ import annotations

import cv2
import numpy as np

from ..frame import fitted_size, resized
from ..media.overlay import draw_caption
from .scoring import Outcome

_TILE = 400
_COLUMNS = 4
_WRONGLY_MARKED, _MISSED, _FOUND = (0, 0, 255), (255, 90, 0), (0, 200, 0)


class ContactSheet:
    """Keeps the `count` frames of lowest IoU: green is found, red wrongly marked, blue missed."""

    def __init__(self, count: int = 12) -> None:
        self._count = count
        self._worst: list[tuple[float, np.ndarray]] = []

    def offer(self, set_name: str, outcome: Outcome) -> None:
        iou = outcome.score.scores.iou
        if len(self._worst) < self._count or iou < self._worst[-1][0]:
            self._worst.append((iou, _tile(set_name, outcome)))
            self._worst = sorted(self._worst, key=lambda entry: entry[0])[: self._count]

    def draw(self) -> np.ndarray:
        tiles = [tile for _, tile in self._worst]
        height = max(tile.shape[0] for tile in tiles)
        rows, columns = -(-len(tiles) // _COLUMNS), min(_COLUMNS, len(tiles))
        sheet = np.zeros((rows * height, columns * _TILE, 3), np.uint8)
        for index, tile in enumerate(tiles):
            top, left = index // _COLUMNS * height, index % _COLUMNS * _TILE
            sheet[top : top + tile.shape[0], left : left + tile.shape[1]] = tile
        return sheet


def _tile(set_name: str, outcome: Outcome) -> np.ndarray:
    size = fitted_size(outcome.result.frame.size, _TILE)
    image = resized(outcome.result.frame.color, size, cv2.INTER_AREA)
    marked = resized(outcome.result.mask, size, cv2.INTER_NEAREST) > 0
    truth = resized(outcome.truth.view(np.uint8), size, cv2.INTER_NEAREST) > 0
    paint = image.copy()
    paint[marked], paint[truth], paint[marked & truth] = _WRONGLY_MARKED, _MISSED, _FOUND
    tile = cv2.addWeighted(image, 0.6, paint, 0.4, 0)
    score = outcome.score
    draw_caption(tile, f"IoU {score.scores.iou:.2f}  {set_name} {score.episode} {score.frame}")
    return tile
