"""A calibrated camera. Its axes are a body's: x along the lens, y left, z up in the image."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..frame import Size
from .error import GroundError

_COEFFICIENTS = {"plumb_bob": 8, "rational_polynomial": 8, "equidistant": 4}
_UNDISTORTING_ROUNDS = 5
_WIDEST = math.radians(80)  # from the lens's axis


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
        seen_x, seen_y = np.moveaxis((pixels - np.array(self.centre)) / self.focal, -1, 0)
        x, y = seen_x, seen_y
        if self._distorts:
            true_radii, seen_radii = self._profile
            shift_x = shift_y = np.zeros_like(x)
            for _ in range(_UNDISTORTING_ROUNDS):
                x, y = seen_x - shift_x, seen_y - shift_y
                radius = np.clip(np.hypot(x, y), 1e-9, seen_radii[-1])
                scale = np.interp(radius, seen_radii, true_radii) / radius
                x, y = x * scale, y * scale
                shift_x, shift_y = self._tangential(x, y)
        return np.stack([np.ones_like(x), -x, -y], -1)

    def project(self, points: np.ndarray) -> np.ndarray:
        """(..., 3) points to (..., 2) pixels. What is out of view lands outside the image."""
        depth = np.maximum(points[..., 0], 1e-3)
        x, y = -points[..., 1] / depth, -points[..., 2] / depth
        x[points[..., 0] < 1e-3] = 1e4
        if self._distorts:
            scale = self._radial(np.clip(x * x + y * y, 1e-12, self._profile[0][-1] ** 2))
            shift_x, shift_y = self._tangential(x, y)
            x, y = x * scale + shift_x, y * scale + shift_y
        return np.stack(
            [x * self.focal[0] + self.centre[0], y * self.focal[1] + self.centre[1]], -1
        )

    @cached_property
    def border(self) -> np.ndarray:
        """(N, 3) rays around the edge of the image."""
        across, down = (np.linspace(-0.5, side - 0.5, 9) for side in self.size)
        grid = np.stack(np.meshgrid(across, down), -1)
        return self.rays(np.concatenate([grid[0], grid[:, -1], grid[-1, ::-1], grid[::-1, 0]]))

    @property
    def _distorts(self) -> bool:
        return any(self.distortion) or self.model == "equidistant"

    @cached_property
    def _coefficients(self) -> tuple[float, ...]:
        return (*self.distortion, *[0.0] * 8)[:8]

    @cached_property
    def _profile(self) -> tuple[np.ndarray, np.ndarray]:
        """True and distorted radii, out to the image's corners or as far as both grow.

        Further out, a calibration's polynomial means nothing and can fold back into the image,
        so there the distortion is taken to stay as it is.
        """
        corners = np.maximum(self.centre, np.subtract(self.size, self.centre)) / self.focal
        radii = np.tan(np.linspace(0, _WIDEST, 4000))
        with np.errstate(all="ignore"):
            seen = radii * self._radial(np.maximum(radii * radii, 1e-12))
        usable = (np.diff(seen) > 0) & (seen[:-1] < 1.05 * np.hypot(*corners))
        count = int(np.append(usable, False).argmin()) + 1
        if not seen[count - 1] > np.hypot(*corners) / 2:
            raise GroundError(f"the distortion {self.distortion} does not cover the image")
        return radii[:count], seen[:count]

    def _radial(self, r2: np.ndarray) -> np.ndarray:
        if self.model == "equidistant":
            radius = np.sqrt(r2)
            angle = np.arctan(radius)
            return angle * np.polyval([*self._coefficients[3::-1], 1], angle * angle) / radius
        k1, k2, _, _, k3, k4, k5, k6 = self._coefficients
        scale = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
        return scale / (1 + r2 * (k4 + r2 * (k5 + r2 * k6))) if k4 or k5 or k6 else scale

    def _tangential(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        p1, p2 = (0, 0) if self.model == "equidistant" else self._coefficients[2:4]
        r2, both = x * x + y * y, 2 * (p1 * y + p2 * x)
        held = np.minimum(self._profile[0][-1] ** 2 / (r2 + 1e-12), 1)
        return (x * both + p2 * r2) * held, (y * both + p1 * r2) * held
