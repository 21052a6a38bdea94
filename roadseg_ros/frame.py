"""One moment of a camera stream, and the reduced form that methods work on and models store."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Real

import cv2
import numpy as np

from .digest import digest_of
from .errors import FrameError

Size = tuple[int, int]  # width, height

REDUCED_SIDE = 640
MAX_SIDE = 16_384
MAX_PIXELS = 120_000_000


def check_size(width: int, height: int) -> None:
    """Refuse an empty or oversized image. Decoders call this before they allocate."""
    if width < 1 or height < 1:
        raise FrameError(f"the image is empty ({width}x{height})")
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise FrameError(
            f"the image is {width}x{height}; the limit is {MAX_SIDE} a side"
            f" and {MAX_PIXELS // 10**6} megapixels"
        )


def size_of(image: np.ndarray) -> Size:
    return image.shape[1], image.shape[0]


def fitted_size(size: Size, side: int = REDUCED_SIDE) -> Size:
    """`size`, shrunk if need be so that its longer side is at most `side`."""
    scale = min(1.0, side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def resized(image: np.ndarray, size: Size, interpolation: int = cv2.INTER_LINEAR) -> np.ndarray:
    """`image` at `size`; the same array if it has that size already."""
    if size_of(image) == size:
        return image
    if size_of(image) == (1, 1):  # OpenCV 4.5 refuses a lone colour pixel.
        return image.repeat(size[1], axis=0).repeat(size[0], axis=1)
    if interpolation == cv2.INTER_LINEAR and size_of(image) == (3 * size[0], 3 * size[1]):
        # From 1080p, both take the middle pixel of each 3×3 block, and this is twice as fast.
        interpolation = cv2.INTER_NEAREST_EXACT
    return cv2.resize(image, size, interpolation=interpolation)


def halved(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


@dataclass(frozen=True, eq=False)
class Frame:
    """Registered images of one moment. Thermal and depth may have other sizes than colour.

    color: (H, W, 3) BGR; grey, BGRA and 16-bit are converted to that.
    thermal: (h, w) uint8 or uint16.
    depth: (h, w) uint16 millimetres, float metres or uint8 relative. 0, NaN and Inf are missing.
    stamp: seconds.
    size: the (width, height) that regions and results refer to; by default that of `color`.
    """

    color: np.ndarray
    thermal: np.ndarray | None = None
    depth: np.ndarray | None = None
    stamp: float | None = None
    size: Size = field(default=(0, 0), kw_only=True)

    def __post_init__(self) -> None:
        object.__setattr__(self, "color", _as_bgr(self.color))
        object.__setattr__(self, "thermal", _as_plane("thermal", self.thermal, "uint8", "uint16"))
        depth = _as_plane("depth", self.depth, "uint8", "uint16", "float32", "float64")
        object.__setattr__(self, "depth", depth)
        if self.size == (0, 0):
            object.__setattr__(self, "size", size_of(self.color))
        check_size(*self.size)
        if self.stamp is not None:
            object.__setattr__(self, "stamp", _as_seconds(self.stamp))

    @classmethod
    def of(cls, image: Frame | np.ndarray) -> Frame:
        return image if isinstance(image, Frame) else cls(image)

    @property
    def images(self) -> dict[str, np.ndarray]:
        """The modalities that this frame has, by field name."""
        named = {"color": self.color, "thermal": self.thermal, "depth": self.depth}
        return {name: image for name, image in named.items() if image is not None}

    def reduced(self) -> Frame:
        """All modalities at one size of at most 640 a side, with `size` unchanged.

        Metric depth becomes float32 metres with 0 for missing. Reducing twice changes nothing.
        """
        size = fitted_size(self.size)
        return replace(
            self,
            color=resized(self.color, size),
            thermal=None if self.thermal is None else resized(self.thermal, size),
            depth=None if self.depth is None else _reduced_depth(self.depth, size),
        )

    def copy(self) -> Frame:
        """A frame that no longer shares memory with the caller's buffers."""
        copies = {name: image.copy() for name, image in self.images.items()}
        return Frame(**copies, stamp=self.stamp, size=self.size)

    @cached_property
    def digest(self) -> str:
        """A name for the pixels: equal for equal images."""
        return digest_of(*self.images.values(), label=f"{self.size}{list(self.images)}")

    @property
    def is_grey(self) -> bool:
        """Whether the colour image has no more colour than compression noise would give it."""
        probe = resized(self.color, fitted_size(size_of(self.color), 64), cv2.INTER_NEAREST)
        blue, green, red = cv2.split(probe)
        tint = cv2.max(cv2.absdiff(blue, green), cv2.absdiff(red, green))
        return bool(tint.max() <= 2)


def _as_seconds(stamp: object) -> float:
    if not isinstance(stamp, Real) or not math.isfinite(stamp):
        raise FrameError(f"a stamp must be a number of seconds, not {stamp!r:.40}")
    return float(stamp)


def _checked(name: str, image: np.ndarray, *dtypes: str) -> np.ndarray:
    """`image` in native byte order and without a lone channel axis."""
    if not isinstance(image, np.ndarray):
        raise FrameError(f"{name} must be a NumPy array, not {type(image).__name__}")
    if image.ndim not in (2, 3):
        raise FrameError(f"{name} must be an image, but its shape is {image.shape}")
    native = image.dtype.newbyteorder("=")
    if native not in dtypes:
        raise FrameError(f"{name} must be {' or '.join(dtypes)}, not {image.dtype}")
    check_size(*size_of(image))
    image = image.astype(native, copy=False)
    return image[..., 0] if image.shape[2:] == (1,) else image


def _as_bgr(image: np.ndarray) -> np.ndarray:
    image = _checked("color", image, "uint8", "uint16")
    if image.ndim == 3 and image.shape[2] not in (3, 4):
        raise FrameError(f"color must have 1, 3 or 4 channels, but its shape is {image.shape}")
    if image.dtype == np.uint16:
        image = (image >> 8).astype(np.uint8)
    if image.ndim == 2:
        return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR)
    return image if image.shape[2] == 3 else cv2.cvtColor(image, cv2.COLOR_BGRA2BGR)


def _as_plane(name: str, image: np.ndarray | None, *dtypes: str) -> np.ndarray | None:
    if image is None:
        return None
    image = _checked(name, image, *dtypes)
    if image.ndim == 2:
        return image
    # cv2.imread gives a grey file as three equal channels.
    if image.shape[2] == 3 and (image == image[..., :1]).all():
        return image[..., 0]
    raise FrameError(f"{name} must have one channel, but its shape is {image.shape}")


def _reduced_depth(depth: np.ndarray, size: Size) -> np.ndarray:
    # Nearest neighbour, because a blend of near, far and missing is a depth that nothing has.
    depth = resized(depth, size, cv2.INTER_NEAREST)
    if depth.dtype == np.uint8:
        return depth
    metres = depth / np.float32(1000) if depth.dtype == np.uint16 else depth
    return np.where(np.isfinite(metres) & (metres > 0), metres, 0).astype(np.float32)
