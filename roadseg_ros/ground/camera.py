"""A calibrated camera. Its axes are a body's: x along the lens, y left, z up in the image."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from ..frame import Size
from .error import GroundError

_COEFFICIENTS = {"plumb_bob": 8, "rational_polynomial": 8, "equidistant": 4}
_UNTIL_EXACT = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 100, 1e-6)
_WIDEST = math.tan(math.radians(80))


@dataclass(frozen=True)
class Camera:
    """Intrinsics as in CameraInfo: pixel (0, 0) is the centre of the top left pixel."""

    size: Size
    focal: tuple[float, float]
    centre: tuple[float, float]
    distortion: tuple[float, ...] = ()
    model: str = "plumb_bob"

    def __post_init__(self) -> None:
        numbers = (*self.focal, *self.centre, *self.distortion)
        if not all(abs(number) < 1e7 for number in numbers) or min(*self.size, *self.focal) < 1:
            raise GroundError(f"the camera is not calibrated: size {self.size}, focal {self.focal}")
        if self.model not in _COEFFICIENTS:
            known = ", ".join(_COEFFICIENTS)
            raise GroundError(f"unknown distortion model {self.model!r:.40}: use {known}")
        if any(self.distortion[_COEFFICIENTS[self.model] :]):
            raise GroundError(f"{self.model} has at most {_COEFFICIENTS[self.model]} coefficients")

    @classmethod
    def from_field_of_view(
        cls, size: Size, degrees: float, distortion: tuple[float, ...] = ()
    ) -> Camera:
        """`degrees` is from the left edge to the right edge."""
        focal = size[0] / 2 / math.tan(math.radians(degrees) / 2)
        return cls(size, (focal, focal), ((size[0] - 1) / 2, (size[1] - 1) / 2), distortion)

    def resized(self, size: Size) -> Camera:
        """The camera whose images are this one's, scaled to `size`."""
        across, down = size[0] / self.size[0], size[1] / self.size[1]
        return replace(
            self,
            size=size,
            focal=(self.focal[0] * across, self.focal[1] * down),
            centre=((self.centre[0] + 0.5) * across - 0.5, (self.centre[1] + 0.5) * down - 0.5),
        )

    def rays(self, pixels: np.ndarray) -> np.ndarray:
        """(..., 2) pixels to (..., 3) directions whose x is 1."""
        flat = ((pixels - np.array(self.centre)) / self.focal).reshape(-1, 1, 2)
        if self.model == "equidistant":
            flat = _fisheye_slopes(flat, self._coefficients)
        elif hasattr(cv2, "undistortPointsIter"):
            flat = cv2.undistortPointsIter(
                flat, np.eye(3), self._coefficients, None, None, _UNTIL_EXACT
            )
        else:
            flat = cv2.undistortPoints(flat, np.eye(3), self._coefficients, criteria=_UNTIL_EXACT)
        right, down = flat.reshape(-1, 2).T
        return np.stack([np.ones_like(right), -right, -down], -1).reshape(*pixels.shape[:-1], 3)

    def project(self, points: np.ndarray) -> np.ndarray:
        """(..., 3) points to (..., 2) pixels. What is out of view lands outside the image."""
        depth = np.maximum(points[..., 0], 1e-3)
        right, down = -points[..., 1] / depth, -points[..., 2] / depth
        right[points[..., 0] < 1e-3] = 1e4
        if any(self.distortion) or self.model == "equidistant":
            right, down = self._distorted(right, down)
        return np.stack(
            [right * self.focal[0] + self.centre[0], down * self.focal[1] + self.centre[1]], -1
        )

    @cached_property
    def border(self) -> np.ndarray:
        """(N, 3) rays around the edge of the image."""
        across, down = (np.linspace(-0.5, side - 0.5, 9) for side in self.size)
        grid = np.stack(np.meshgrid(across, down), -1)
        return self.rays(np.concatenate([grid[0], grid[:, -1], grid[-1, ::-1], grid[::-1, 0]]))

    @cached_property
    def _coefficients(self) -> np.ndarray:
        count = _COEFFICIENTS[self.model]
        return np.array((*self.distortion, *[0.0] * count)[:count])

    @cached_property
    def _widest_squared(self) -> float:
        return float((self.border[:, 1:] ** 2).sum(1).max())

    def _distorted(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        # Beyond the image's corners the polynomial can fold back into the image, so a point
        # out there is distorted as at the corner and then moved out again.
        squared = x * x + y * y
        beyond = np.sqrt(np.maximum(squared / self._widest_squared, 1))
        x, y, r2 = x / beyond, y / beyond, np.clip(squared, 1e-12, self._widest_squared)
        if self.model == "equidistant":
            radius = np.sqrt(r2)
            scale = _bent(np.arctan(radius), self._coefficients) / radius * beyond
            return x * scale, y * scale
        k1, k2, p1, p2, k3, k4, k5, k6 = self._coefficients.tolist()
        scale = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
        scale += 2 * (p1 * y + p2 * x)
        return (x * scale + p2 * r2) * beyond, (y * scale + p1 * r2) * beyond


def _bent(angle: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    return angle * np.polyval([*coefficients[::-1].tolist(), 1], angle * angle)


def _fisheye_slopes(flat: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """Unlike cv2.fisheye, this stays in front of the lens in the corners of a very wide image."""
    angles = np.linspace(0, math.atan(_WIDEST), 2000)
    radius = np.maximum(np.linalg.norm(flat, axis=-1, keepdims=True), 1e-12)
    angle = np.interp(radius, np.maximum.accumulate(_bent(angles, coefficients)), angles)
    return flat * np.tan(angle) / radius
