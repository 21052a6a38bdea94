"""Picture files, as cameras, editors and labelling tools save them."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from ..errors import FrameError, MediaError
from ..frame import MAX_PIXELS, Frame, check_size
from .files import PICTURE_SUFFIXES

_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "PPM")
_DEEP_MODES = ("I", "I;16", "I;16B", "I;16L")
_JPEG_NOISE = 16
_EXIF_ORIENTATION = 0x0112

# check_size is the limit, and Pillow would warn of pictures that are within it.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")


def read_picture(path: Path, data: bytes | None = None) -> np.ndarray:
    """(H, W, 3) uint8 BGR, upright by its EXIF tag. With `data`, `path` only names the picture."""
    with _opened(path, data) as picture:
        if picture.mode in _DEEP_MODES:
            return Frame(_plane(picture)).color
        if picture.mode == "F":
            raise ValueError("it holds floating-point numbers, not colours")
        rgb = picture if picture.mode == "RGB" else picture.convert("RGB")
        return cv2.cvtColor(np.asarray(rgb), cv2.COLOR_RGB2BGR)


def read_plane(path: Path) -> np.ndarray:
    """(H, W) thermal or depth values as they are stored: uint8, uint16 or float32."""
    with _opened(path) as picture:
        if picture.mode in ("L", "F", *_DEEP_MODES):
            return _plane(picture)
        rgb = np.asarray(picture.convert("RGB"))
        if np.ptp(rgb, axis=2).max() > _JPEG_NOISE:
            raise ValueError("it is in false colour, and thermal and depth must be grey")
        return rgb[..., 1].copy()


def read_opaque(path: Path) -> np.ndarray | None:
    """(H, W) bool: the pixels that are not transparent. None if all of them are opaque."""
    with _opened(path) as picture:
        return _opaque(picture)


def read_mask(path: Path, value: int | None = None, data: bytes | None = None) -> np.ndarray:
    """(H, W) bool: what is neither black nor transparent, be it 1, 255 or a colour.

    A picture of several classes needs `value`, the grey level or palette index of one.
    """
    with _opened(path, data) as picture:
        indexed = picture.mode in ("P", "L", "F", *_DEEP_MODES)
        if value is not None:
            return np.asarray(picture if indexed else picture.convert("L")) == value
        classes, brightness = _classes_and_brightness(picture)
        if picture.format in ("JPEG", "MPO"):
            return brightness > max(_JPEG_NOISE, brightness.max() / 2)
        opaque = _opaque(picture)
        if opaque is not None:
            if brightness[opaque].all() or not brightness[opaque].any():
                return opaque
            classes, brightness = classes * opaque, brightness * opaque
        if len(_filled_classes(classes)) > 1:
            raise ValueError(
                "it marks several classes: name one by its grey level or palette index"
                " (`value` in a samples file, or --mask-value)"
            )
        return brightness > brightness.max() / 2


def encode_picture(image: np.ndarray, suffix: str = ".png") -> bytes:
    """The file for a BGR, BGRA or grey image."""
    if suffix.lower() not in PICTURE_SUFFIXES:
        raise MediaError(f"a picture's name must end in one of {' '.join(PICTURE_SUFFIXES)}")
    try:
        done, data = cv2.imencode(suffix.lower(), image)
    except cv2.error:
        done = False
    if not done:
        raise MediaError(f"a {suffix} file cannot hold this image")
    return data.tobytes()


def write_picture(path: Path, image: np.ndarray) -> None:
    """The file appears whole or not at all."""
    path = Path(path)
    # Not atomic_write: waiting for the disk would cost more than segmenting the frame did.
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(encode_picture(image, path.suffix))
        partial.replace(path)
    except (OSError, MediaError) as error:
        raise MediaError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from error
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _opened(path: Path, data: bytes | None = None) -> Iterator[Image.Image]:
    try:
        with Image.open(path if data is None else io.BytesIO(data), formats=_FORMATS) as picture:
            check_size(*picture.size)
            picture.load()
            # Pillow has turned a TIFF in loading it.
            turned = picture.format != "TIFF" and picture.getexif().get(_EXIF_ORIENTATION, 1) != 1
            upright = ImageOps.exif_transpose(picture) if turned else picture
            upright.format = picture.format
            yield upright
    except UnidentifiedImageError as error:
        raise MediaError(f"cannot read {path}: it is not a picture, or is damaged") from error
    except Image.DecompressionBombError as error:
        limit = f"the limit is {MAX_PIXELS // 10**6} megapixels"
        raise MediaError(f"cannot read {path}: it is too large; {limit}") from error
    except (OSError, ValueError, SyntaxError, TypeError, OverflowError, FrameError) as error:
        cause = getattr(error, "strerror", None) or error
        raise MediaError(f"cannot read {path}: {cause}") from error


def _plane(picture: Image.Image) -> np.ndarray:
    values = np.array(picture)
    if picture.mode not in _DEEP_MODES:
        return values
    if values.min() < 0 or values.max() > 65535:
        raise ValueError("its values do not fit in 16 bits")
    return values.astype(np.uint16)


def _opaque(picture: Image.Image) -> np.ndarray | None:
    if "A" not in picture.getbands() and "transparency" not in picture.info:
        return None
    alpha = np.asarray(picture.convert("RGBA").getchannel("A"))
    return None if alpha.min() == alpha.max() > 0 else alpha > alpha.max() // 2


def _classes_and_brightness(picture: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """Two (H, W) planes that are 0 on black: a number for each colour, and its brightness."""
    if picture.mode in ("L", "F", *_DEEP_MODES):
        levels = np.asarray(picture)
        return levels, levels
    red, green, blue = cv2.split(np.asarray(picture.convert("RGB")))
    brightness = cv2.max(cv2.max(red, green), blue)
    if picture.mode == "P":
        indices = np.asarray(picture)
        # Index 0 is the background, unless the palette shows another index as the black one.
        if brightness.all() or not brightness.any():
            return indices, indices
    return (red.astype(np.int32) << 16) | (green.astype(np.int32) << 8) | blue, brightness


def _filled_classes(classes: np.ndarray) -> np.ndarray:
    """The non-zero values that fill an area. Those of a soft edge do not."""
    plane = classes if classes.dtype == np.uint8 else classes.astype(np.float32)
    window = np.ones((3, 3), np.uint8)
    inside = (cv2.erode(plane, window) == cv2.dilate(plane, window)) & (plane != 0)
    filled = plane[inside]
    return np.unique([filled.min(), filled.max()]) if filled.size else filled
