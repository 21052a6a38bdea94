"""Holds a correction to its place on the ground, when its look cannot tell it from the rest.

A pavement of the road's own asphalt cannot be taught away without losing the road. So a sample
that still comes out wrong is pinned: wherever its frame is recognised, its area is overruled.
"""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from ...frame import resized, size_of
from .edges import flooded
from .features import Features
from .landmarks import Landmarks
from .lesson import Lesson, Scene
from .surface import Surface
from .thin import ThinRoads

NEEDED = 0.3  # a sample with less evidence on its own side is pinned
STRENGTH = 5.0
REACH = 3.3  # how far its area may spread in search of an edge, in the sample's own widths
_WIDEST = 10  # small pixels


@dataclass(frozen=True, eq=False)
class Pin:
    """vote: (h, w) float32 on the small grid of the sampled frame, with the samples' signs."""

    landmarks: Landmarks
    vote: np.ndarray

    def added_to(self, evidence: np.ndarray, features: Features) -> np.ndarray:
        transform = self.landmarks.transform_to(features.landmarks)
        if transform is None:
            return evidence
        vote = cv2.warpAffine(self.vote, transform, size_of(features.small))
        return evidence + STRENGTH * resized(vote, size_of(evidence))


def pins_of(lesson: Lesson, surface: Surface, thin: ThinRoads) -> list[Pin]:
    pins = []
    for scene in lesson.scenes:
        features = scene.features
        evidence = thin.added_to(surface.snapped(surface.evidence(features), features), features)
        evidence = resized(evidence, size_of(features.small))
        vote = np.zeros(scene.seeds.shape, np.float32)
        for index in scene.members:
            sign, marked = lesson.signs[index], np.zeros(vote.shape, bool)
            marked.flat[lesson.marks[index].where] = True
            marked &= scene.seeds == sign
            if marked.any() and sign * evidence[marked].mean() < NEEDED:
                reach = REACH * (surface.breadth if sign > 0 else 1)
                vote[_area_around(marked, sign, scene, reach)] = sign
        if vote.any():
            pins.append(Pin(features.landmarks, vote))
    return pins


def _area_around(marked: np.ndarray, sign: int, scene: Scene, reach: float) -> np.ndarray:
    distance = cv2.distanceTransform((~marked).view(np.uint8), cv2.DIST_L2, 3)
    far = distance > reach * min(np.count_nonzero(marked) ** 0.5, _WIDEST)
    return flooded(marked, far | (scene.seeds == -sign), scene.features.small) > 0
