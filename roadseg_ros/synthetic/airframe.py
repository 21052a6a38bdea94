"""A multirotor that obeys velocity commands, late and in gusts, for flying in closed loop."""

from __future__ import annotations

import math

import numpy as np

from ..ground import Pose

_RESPONSE = 0.6  # seconds to take up a new velocity
_TURN_RESPONSE = 0.25
_MAX_ACCELERATION = 4.0  # m/s²
_DRAG = 0.15  # 1/s; it makes the drone lean into its speed
_GUST = 0.5  # m/s² either way
_GRAVITY = 9.81


class Airframe:
    """It holds its height, and tilts as far as its acceleration needs."""

    def __init__(self, start: Pose) -> None:
        self.pose, self._seconds = start, 0.0
        self._velocity, self._thrust, self._turn_rate = 0j, 0j, 0.0

    def step(self, forward: float, left: float, turn_rate: float, seconds: float) -> Pose:
        """Fly for `seconds` on a command in the drone's own axes."""
        self._seconds += seconds
        self._turn_rate += (turn_rate - self._turn_rate) * seconds / _TURN_RESPONSE
        yaw = self.pose.yaw + self._turn_rate * seconds
        facing = complex(math.cos(yaw), math.sin(yaw))
        wanted = (complex(forward, left) * facing - self._velocity) / _RESPONSE
        wanted /= max(abs(wanted) / _MAX_ACCELERATION, 1)
        self._thrust += (wanted - self._thrust) * min(seconds / 0.15, 1)
        gust = _GUST * complex(math.sin(0.9 * self._seconds), math.sin(0.53 * self._seconds))
        self._velocity += (self._thrust + gust) * seconds
        lean = (self._thrust + _DRAG * self._velocity) / facing / _GRAVITY
        moved = np.array([self._velocity.real, self._velocity.imag, 0]) * seconds
        roll, pitch = -math.atan(lean.imag), math.atan(lean.real)
        self.pose = Pose.from_euler(self.pose.position + moved, roll, pitch, yaw)
        return self.pose
