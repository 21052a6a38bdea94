"""A drone that weaves, rolls and pitches along the main road."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from ..frame import Size, check_size
from ..ground import Camera, Pose
from .renderer import Renderer
from .roads import Roads
from .scenery import Scenery
from .shot import Shot

FIELD_OF_VIEW = 72.0
BARREL = (-0.12, 0.03, 0.001, -0.0008, 0.0)


class Flight:
    """A sequence of shots. Equal arguments give equal shots, in any order of reading.

    Every 240 m has a junction at 70 m and slate roofs from 125 to 185 m.

    length, altitude: metres.
    tilt: degrees by which the camera looks down; 90 is nadir.
    sway: scales the weaving (1.5 m), yawing (6 degrees), rolling (5) and pitching (4).
    distortion: plumb_bob coefficients.
    """

    def __init__(
        self,
        seed: int = 0,
        *,
        size: Size = (1280, 720),
        length: float = 240.0,
        speed: float = 8.0,
        fps: float = 10.0,
        altitude: float = 20.0,
        tilt: float = 45.0,
        sway: float = 1.0,
        distortion: tuple[float, ...] = BARREL,
    ) -> None:
        check_size(*size)
        self.length, self.speed, self.fps = length, speed, fps
        self.altitude, self.tilt, self._sway = altitude, tilt, sway
        self.roads = Roads(seed, length)
        self.camera = Camera.from_field_of_view(size, FIELD_OF_VIEW, distortion)
        self.mount = Pose.from_euler(pitch=math.radians(tilt))
        texel = max(0.03, 1.3 * altitude / self.camera.focal[0])
        self._renderer = Renderer(Scenery(self.roads), self.camera, min(texel, 0.25))

    def __len__(self) -> int:
        return max(1, round(self.length / self.speed * self.fps))

    def __getitem__(self, index: int) -> Shot:
        stamp = range(len(self))[index] / self.fps
        return self.shot(self.pose(stamp), stamp)

    def __iter__(self) -> Iterator[Shot]:
        return (self[index] for index in range(len(self)))

    def pose(self, seconds: float) -> Pose:
        """Where the drone is at any time, between shots too."""
        along = seconds * self.speed
        waves = self._sway * np.sin(math.tau * seconds / np.array([13, 17, 4.3, 5.9, 9.7]))
        left, climb = waves[:2] * (1.5, 0.5)
        roll, pitch, yaw = np.radians(waves[2:] * (5, 4, 6))
        position = (*self.roads.point(along, left), self.altitude + climb)
        return Pose.from_euler(position, roll, pitch, yaw + float(self.roads.heading(along)))

    def shot(self, pose: Pose, stamp: float = 0.0) -> Shot:
        """What the camera sees with the drone at any `pose`."""
        return Shot(stamp, pose, pose @ self.mount, self._renderer)
