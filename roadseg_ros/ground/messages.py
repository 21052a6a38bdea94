"""Reads ROS messages by their fields alone, so that the node and a bag share one reader."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from ..errors import FrameError
from ..frame import Size, fitted_size, resized, size_of
from ..media.encodings_raw import unpack
from .camera import Camera
from .error import GroundError
from .pose import Pose

_ORIGIN = (0, 0, 0)


def nanoseconds(header: Any) -> int:
    return header.stamp.sec * 10**9 + header.stamp.nanosec


def seconds(header: Any) -> float:
    return nanoseconds(header) / 10**9


def read_probability(image: Any) -> np.ndarray:
    """uint8, from mono8 or from 32FC1, in which what is not a number leans neither way."""
    pixels, encoding = unpack(image)
    if encoding in ("mono8", "8uc1"):
        return pixels
    if encoding != "32fc1":
        raise FrameError(f"a probability must be mono8 or 32FC1, not {encoding}")
    small = resized(pixels, fitted_size(size_of(pixels), 960), cv2.INTER_NEAREST).clip(0, 1)
    cv2.patchNaNs(small, 0.5)
    return cv2.convertScaleAbs(small, alpha=255)


def read_pose(message: Any) -> Pose:
    """From an Odometry or a PoseStamped."""
    pose = getattr(message.pose, "pose", message.pose)
    position = pose.position.x, pose.position.y, pose.position.z
    return Pose.from_quaternion(position, _xyzw(pose.orientation))


def read_attitude(message: Any) -> Pose:
    """From a QuaternionStamped, or a Vector3Stamped of roll, pitch and yaw in radians."""
    if hasattr(message, "quaternion"):
        return Pose.from_quaternion(_ORIGIN, _xyzw(message.quaternion))
    angles = message.vector.x, message.vector.y, message.vector.z
    if not all(abs(angle) <= math.tau for angle in angles):
        raise GroundError(f"the gimbal's angles {angles} are not radians")
    return Pose.from_euler(_ORIGIN, *angles)


def read_range(message: Any) -> float:
    """NaN if the sensor found nothing within its limits."""
    within = message.min_range < message.range < message.max_range
    return float(message.range) if within else math.nan


def read_fix(message: Any) -> tuple[float, float] | None:
    """Latitude and longitude. A receiver with no fix may send zeros and not say so."""
    latitude, longitude = message.latitude, message.longitude
    real = abs(latitude) < 90 and abs(longitude) <= 180 and (latitude or longitude)
    return (latitude, longitude) if real and message.status.status >= 0 else None


def read_camera(info: Any, size: Size, *, rectified: bool) -> Camera:
    """The camera of an image of `size`, which may be scaled from the size in `info`."""
    name = "p" if rectified else "k"
    # ROS 1 spells them in capitals.
    matrix, distortion = (getattr(info, n if hasattr(info, n) else n.upper()) for n in (name, "d"))
    rows, roi = np.reshape(matrix, (3, -1)).tolist(), info.roi
    camera = Camera(
        size=(roi.width or info.width, roi.height or info.height),
        focal=(rows[0][0], rows[1][1]),
        centre=(rows[0][2] - roi.x_offset, rows[1][2] - roi.y_offset),
        distortion=() if rectified else tuple(map(float, distortion)),
        model=(not rectified and info.distortion_model) or "plumb_bob",
    )
    return fitted_camera(camera, size)


@lru_cache(maxsize=4)
def fitted_camera(camera: Camera, size: Size) -> Camera:
    """Always the same object, which keeps what it has worked out about its lens."""
    if not math.isclose(size[0] / size[1], camera.size[0] / camera.size[1], rel_tol=0.02):
        raise GroundError(
            f"the image is {size[0]}x{size[1]}, but CameraInfo is for another shape,"
            f" {camera.size[0]}x{camera.size[1]}"
        )
    return camera.resized(size)


def _xyzw(quaternion: Any) -> tuple[float, float, float, float]:
    return quaternion.x, quaternion.y, quaternion.z, quaternion.w
