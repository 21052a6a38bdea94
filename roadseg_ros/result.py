"""What a segmenter makes of one frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from .frame import Frame, resized


@dataclass(frozen=True, eq=False)
class Result:
    """The full-size images are each computed when first read, so an unread one costs nothing.

    frame: the reduced frame that was segmented; it can be given to `Model.add_sample`.
    planes: each target's probability at the method's working size, uint8.
    reason: why the result is not to be trusted; empty if it is.
    familiarity: 0 to 1, how much the scene resembles the samples.
    """

    frame: Frame
    planes: Sequence[np.ndarray]
    targets: tuple[str, ...]
    threshold: float
    revision: int
    familiarity: float
    reason: str

    @property
    def trusted(self) -> bool:
        return not self.reason

    @cached_property
    def probability(self) -> np.ndarray:
        """(H, W) uint8: of the model's first target; 255 is certain."""
        return resized(self._first_plane, self.frame.size)

    @cached_property
    def mask(self) -> np.ndarray:
        """(H, W) uint8: 255 on the model's first target, else 0."""
        return self._above_threshold(self.probability, 255)

    @cached_property
    def labels(self) -> np.ndarray:
        """(H, W) uint8: 0 for background, targets from 1 in the order first taught."""
        labels = self._above_threshold(self.probability, 1)
        for label, plane in enumerate(self.planes[1:], start=2):
            found = self._above_threshold(resized(plane, self.frame.size), label)
            labels = cv2.max(labels, cv2.subtract(found, self.mask))
        return labels

    @property
    def road_share(self) -> float:
        """The share of the frame on the first target."""
        plane = self._first_plane
        return cv2.countNonZero(self._above_threshold(plane, 1)) / plane.size

    @cached_property
    def _first_plane(self) -> np.ndarray:
        """A later target, such as a person on a road, hides the first one where it is found."""
        first = self.planes[0]
        for plane in self.planes[1:]:
            first = np.where(plane > self._level, np.minimum(first, 255 - plane), first)
        return first

    @property
    def _level(self) -> int:
        return int(self.threshold * 255)

    def _above_threshold(self, probability: np.ndarray, value: int) -> np.ndarray:
        return cv2.threshold(probability, self._level, value, cv2.THRESH_BINARY)[1]
