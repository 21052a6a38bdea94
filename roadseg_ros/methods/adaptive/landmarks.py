"""Recognises a place that another frame showed."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from ...frame import halved, size_of

_MOST_CORNERS = 150
_LEAST_MATCHES = 10
_LEAST_CORRELATION, _UNMOVED = 0.6, 0.9
_LEAST_OVERLAP = 0.2


@dataclass(frozen=True, eq=False)
class Landmarks:
    """grey: the frame on the small grid. points: (n, 2), its corners there."""

    grey: np.ndarray
    points: np.ndarray
    descriptors: np.ndarray

    @classmethod
    def of(cls, fine: np.ndarray) -> Landmarks:
        grey = cv2.cvtColor(fine, cv2.COLOR_BGR2GRAY)
        detector = cv2.ORB_create(
            _MOST_CORNERS, 1.3, 2, 12, scoreType=cv2.ORB_FAST_SCORE, patchSize=23, fastThreshold=10
        )
        corners, descriptors = detector.detectAndCompute(grey, None)
        return cls(halved(grey), np.array([each.pt for each in corners]) / 2, descriptors)

    def transform_to(self, other: Landmarks) -> np.ndarray | None:
        """The turn, shift and zoom that lays this view over `other`, if both show one place."""
        transform = self._by_corners(other)
        if transform is not None and self._correlation(other, transform) > _LEAST_CORRELATION:
            return transform
        # A plain view has no corners, but may not have moved.
        return np.eye(2, 3) if self._correlation(other, np.eye(2, 3)) > _UNMOVED else None

    def _by_corners(self, other: Landmarks) -> np.ndarray | None:
        if min(len(self.points), len(other.points)) < _LEAST_MATCHES:
            return None
        matches = cv2.BFMatcher(cv2.NORM_HAMMING, True).match(self.descriptors, other.descriptors)
        if len(matches) < _LEAST_MATCHES:
            return None
        own, others = np.array([(match.queryIdx, match.trainIdx) for match in matches]).T
        transform, agreeing = cv2.estimateAffinePartial2D(
            self.points[own], other.points[others], ransacReprojThreshold=2, maxIters=200
        )
        return transform if np.count_nonzero(agreeing) >= _LEAST_MATCHES else None

    def _correlation(self, other: Landmarks, transform: np.ndarray) -> float:
        """Corners alone would take one zebra crossing for another."""
        moved = cv2.warpAffine(
            cv2.max(self.grey, 1), transform, size_of(other.grey), flags=cv2.INTER_NEAREST
        )
        shared = moved > 0
        if shared.mean() < _LEAST_OVERLAP:
            return 0.0
        own, others = (grey[shared] - grey[shared].mean() for grey in (moved, other.grey))
        return float(((2 * own * others).sum() + 1) / ((own**2 + others**2).sum() + 1))
