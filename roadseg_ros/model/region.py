"""Boxes, polygons and masks, all brought to one form: pixels of a reduced frame."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ..digest import digest_of
from ..errors import SampleError
from ..frame import Size, fitted_size, resized, size_of

MAX_CORNERS = 10_000
_MAX_COORDINATE = 10**6
_SUBPIXEL_BITS = 4


@dataclass(frozen=True, eq=False)
class Region:
    """The marked pixels of a reduced frame: `pixels` (h, w) bool, with its corner at (x, y)."""

    x: int
    y: int
    pixels: np.ndarray

    @property
    def box(self) -> tuple[int, int, int, int]:
        return self.x, self.y, *size_of(self.pixels)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.pixels)

    def crop(self, image: np.ndarray) -> np.ndarray:
        """The bounding box of the region in an image of the reduced size."""
        x, y, width, height = self.box
        return image[y : y + height, x : x + width]

    def mask(self, size: Size) -> np.ndarray:
        """(height, width) bool, for the reduced frame's `size`."""
        mask = np.zeros(size[::-1], bool)
        self.crop(mask)[:] = self.pixels
        return mask


def make_region(
    size: Size,
    *,
    box: Sequence[float] | None = None,
    polygon: Sequence[Sequence[float]] | None = None,
    mask: np.ndarray | None = None,
) -> Region:
    """The region given in pixels of a frame of `size`, clipped to it. None is the whole frame."""
    if sum(shape is not None for shape in (box, polygon, mask)) > 1:
        raise SampleError("give only one of box, polygon and mask")
    if mask is not None:
        marked = _draw_mask(mask, size)
    elif polygon is not None:
        marked = _draw_polygon(polygon, size)
    else:
        marked = _draw_box((0, 0, *size) if box is None else box, size)
    x, y, width, height = cv2.boundingRect(marked)
    if width == 0:
        raise SampleError(f"the region covers no pixel of the {size[0]}x{size[1]} frame")
    return Region(x, y, marked[y : y + height, x : x + width] > 0)


def _coordinates(values: object, usage: str) -> np.ndarray:
    try:
        numbers = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise SampleError(usage) from error
    if not (np.abs(numbers) < _MAX_COORDINATE).all():
        raise SampleError(f"{usage}, each finite and under {_MAX_COORDINATE}")
    return numbers


def _draw_box(box: Sequence[float], size: Size) -> np.ndarray:
    usage = "a box is four numbers (x, y, width, height)"
    numbers = _coordinates(box, usage)
    if numbers.shape != (4,):
        raise SampleError(usage)
    corner, extent = numbers[:2], numbers[2:]
    if (extent <= 0).any():
        raise SampleError(f"the box is empty: its size is {extent[0]:g}x{extent[1]:g}")
    reduced = np.array(fitted_size(size))
    marked = np.zeros(reduced[::-1], np.uint8)
    start, stop = np.clip([corner, corner + extent], 0, size) * reduced / size
    if (start < stop).all():
        left, top = np.minimum(np.rint(start), reduced - 1).astype(int)
        right, bottom = np.maximum(np.rint(stop).astype(int), (left + 1, top + 1))
        marked[top:bottom, left:right] = 1
    return marked


def _draw_polygon(polygon: Sequence[Sequence[float]], size: Size) -> np.ndarray:
    usage = f"a polygon is 3 to {MAX_CORNERS} corners (x, y)"
    corners = _coordinates(polygon, usage)
    if corners.shape[1:] != (2,) or not 3 <= len(corners) <= MAX_CORNERS:
        raise SampleError(usage)
    if cv2.contourArea(cv2.convexHull(corners.astype(np.float32))) == 0:
        raise SampleError("the polygon is empty: its corners lie on one line")
    reduced = np.array(fitted_size(size))
    scaled = ((corners + 0.5) * reduced / size - 0.5) * 2**_SUBPIXEL_BITS
    marked = np.zeros(reduced[::-1], np.uint8)
    return cv2.fillPoly(marked, [np.rint(scaled).astype(np.int32)], 1, shift=_SUBPIXEL_BITS)


def _draw_mask(mask: np.ndarray, size: Size) -> np.ndarray:
    if not isinstance(mask, np.ndarray) or mask.ndim != 2 or mask.dtype.kind not in "buif":
        raise SampleError("a mask is a two-dimensional array of booleans or numbers")
    if size_of(mask) not in (size, fitted_size(size)):
        width, height = size_of(mask)
        raise SampleError(f"the mask is {width}x{height}, but the frame is {size[0]}x{size[1]}")
    cover = resized((mask > 0).astype(np.uint8) * 255, fitted_size(size), cv2.INTER_AREA)
    # A stroke thinner than a reduced pixel still marks the pixels that it covers most.
    return (cover > min(127, cover.max() // 2)).astype(np.uint8)
