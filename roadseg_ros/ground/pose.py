"""Where something is and which way it faces: x forward, y left, z up."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from .error import GroundError

FARTHEST = 1e8  # metres; room for UTM coordinates


@dataclass(frozen=True, eq=False)
class Pose:
    """A point `p` in this pose's axes is at `rotation @ p + position` in its parent's."""

    position: np.ndarray
    rotation: np.ndarray

    @classmethod
    def from_euler(
        cls,
        position: Sequence[float] | np.ndarray = (0, 0, 0),
        roll: float = 0,
        pitch: float = 0,
        yaw: float = 0,
    ) -> Pose:
        """Radians about the fixed x, y and z axes. A positive pitch lowers the nose."""
        about_x, about_y, about_z = (_turn(axis) for axis in np.diag([roll, pitch, yaw]))
        return cls(np.array(position, float), about_z @ about_y @ about_x)

    @classmethod
    def from_quaternion(cls, position: Sequence[float], xyzw: Sequence[float]) -> Pose:
        if not all(abs(value) < FARTHEST for value in position):
            raise GroundError(f"the position {tuple(position)} is not a place")
        if not 0.9 < math.hypot(*xyzw) < 1.1:
            raise GroundError(f"the orientation {tuple(xyzw)} is not a unit quaternion")
        axis, sine = np.array(xyzw[:3], float), math.hypot(*xyzw[:3])
        angle = 2 * math.atan2(sine, xyzw[3])
        return cls(np.array(position, float), _turn(axis * (angle / sine if sine else 0)))

    @property
    def quaternion(self) -> tuple[float, float, float, float]:
        """x, y, z, w."""
        vector = cv2.Rodrigues(self.rotation)[0].ravel()
        angle = math.hypot(*vector)
        x, y, z = (vector * np.sinc(angle / math.tau) / 2).tolist()
        return x, y, z, math.cos(angle / 2)

    @property
    def yaw(self) -> float:
        return math.atan2(self.rotation[1, 0], self.rotation[0, 0])

    def __matmul__(self, child: Pose) -> Pose:
        return Pose(self.position + self.rotation @ child.position, self.rotation @ child.rotation)

    def local(self, points: np.ndarray) -> np.ndarray:
        """(..., 3) points of the parent, in this pose's axes."""
        return (points - self.position) @ self.rotation

    def towards(self, other: Pose, share: float) -> Pose:
        """The pose `share` of the way to `other`, turning the short way round."""
        turn = cv2.Rodrigues(self.rotation.T @ other.rotation)[0]
        position = self.position + share * (other.position - self.position)
        return Pose(position, self.rotation @ _turn(share * turn))


def _turn(vector: np.ndarray) -> np.ndarray:
    return cv2.Rodrigues(vector.astype(float))[0]
