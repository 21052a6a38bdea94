"""Works out where the camera and the ground were, from the drone's other sensors."""

from __future__ import annotations

import math
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np

from .error import GroundError
from .pose import Pose
from .settings import MapSettings
from .track import Track

_RANGE_MEMORY = 1.0  # seconds; the median over them passes over a vehicle or a branch
_RANGE_TIMEOUT = 2.0


@dataclass(frozen=True, eq=False)
class Placement:
    """`ground` is a z. `fix` is (x, y, latitude, longitude) of a recent place, if one is known."""

    stamp: float
    frame_id: str
    drone: Pose
    eye: Pose
    ground: float
    fix: tuple[float, float, float, float] | None = None


class Rig:
    """Ranges and fixes are (stamp, value); a range that is out of its limits is NaN."""

    def __init__(self) -> None:
        self.frame_id = ""
        self.poses, self.gimbal = Track("pose"), Track("gimbal attitude")
        self.ranges: deque[tuple[float, float]] = deque(maxlen=100)
        self.fixes: deque[tuple[float, tuple[float, float]]] = deque(maxlen=20)
        self._grounds: deque[tuple[float, float]] = deque(maxlen=100)

    def add_pose(self, stamp: float, frame_id: str, pose: Pose) -> None:
        if frame_id.endswith("_ned"):
            raise GroundError(f"the pose is in {frame_id!r}: convert it to east, north, up")
        if frame_id != self.frame_id:
            self.poses.clear()
            self.frame_id = frame_id
        self.poses.add(stamp, pose)

    def is_behind(self, stamp: float, settings: MapSettings) -> bool:
        """Whether a frame at `stamp` should wait."""
        gimbal = settings.gimbal != "none" and self.gimbal.will_reach(stamp)
        return gimbal or self.poses.will_reach(stamp)

    def place(self, stamp: float, settings: MapSettings) -> Placement:
        drone = self.poses.at(stamp, settings.max_pose_gap)
        if not settings.is_mounted:
            raise GroundError("the camera's mount is unknown: set mount_pitch, or gimbal")
        eye = drone @ settings.mount
        if settings.gimbal != "none":
            base = {"body": drone, "level": Pose.from_euler(yaw=drone.yaw)}
            attitude = self.gimbal.at(stamp, settings.max_pose_gap)
            turned = base.get(settings.gimbal, Pose.from_euler()) @ attitude
            eye = Pose(eye.position, turned.rotation)
        fix = None
        if found := self._latest(self.fixes, settings):
            _, pose, degrees = found
            fix = (*pose.position[:2].tolist(), *degrees)
        return Placement(stamp, self.frame_id, drone, eye, self._ground(stamp, settings), fix)

    def _ground(self, stamp: float, settings: MapSettings) -> float:
        if not self.ranges:
            return settings.ground_height
        if found := self._latest(self.ranges, settings):
            when, pose, distance = found
            if math.isfinite(distance):
                hit = pose.position + pose.rotation @ np.array([0, 0, settings.range_z - distance])
                self._grounds.append((when, float(hit[2])))
        if not self._grounds or abs(stamp - self._grounds[-1][0]) > _RANGE_TIMEOUT:
            raise GroundError("the ground's height is unknown: the range is stale or out of limits")
        newest = self._grounds[-1][0]
        return median(z for when, z in self._grounds if 0 <= newest - when <= _RANGE_MEMORY)

    def _latest(
        self, readings: deque[tuple[float, Any]], settings: MapSettings
    ) -> tuple[float, Pose, Any] | None:
        """The newest reading that is not ahead of the poses, with the pose at its stamp."""
        for stamp, value in reversed(readings):
            if stamp <= self.poses.newest:
                with suppress(GroundError):
                    return stamp, self.poses.at(stamp, settings.max_pose_gap), value
                break
        return None
