"""One frame of a generated flight."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..ground import Pose
from .renderer import Renderer
from .things import Label


@dataclass(frozen=True, eq=False)
class Shot:
    """Each image is drawn when first read. Masks are (H, W) uint8, 0 or 255.

    stamp: seconds since the start.
    pose: the drone's, in an east-north-up world whose ground is at z = 0.
    eye: the camera's, in that world.
    """

    stamp: float
    pose: Pose
    eye: Pose
    _renderer: Renderer

    @cached_property
    def color(self) -> np.ndarray:
        """(H, W, 3) BGR."""
        return self._renderer.color(self.eye, self.stamp)

    @cached_property
    def road(self) -> np.ndarray:
        """The road that can be seen, with its markings, puddles and shadows."""
        return self._mask(Label.ROAD)

    @cached_property
    def obstacles(self) -> np.ndarray:
        return self._mask(Label.VEHICLE)

    @cached_property
    def roofs(self) -> np.ndarray:
        """Most are slate, which looks like asphalt."""
        return self._mask(Label.ROOF)

    @cached_property
    def _labels(self) -> np.ndarray:
        return self._renderer.labels(self.eye, self.stamp)

    def _mask(self, label: Label) -> np.ndarray:
        return (self._labels == label.value) * np.uint8(255)
