"""Image messages from arrays."""

from __future__ import annotations

from array import array

import cv2
import numpy as np
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from ...media.encodings_raw import RawImage
from ..stamps import to_stamp

_PLANE_ENCODINGS = {"uint8": "mono8", "uint16": "mono16", "float32": "32FC1"}


def image_message(pixels: np.ndarray, stamp: float = 0.0, encoding: str = "") -> Image:
    """By default, three channels are bgr8 and one is mono8, mono16 or 32FC1."""
    encoding = encoding or ("bgr8" if pixels.ndim == 3 else _PLANE_ENCODINGS[pixels.dtype.name])
    height, width = pixels.shape[:2]
    image = RawImage(height, width, encoding, 0, pixels[0].nbytes, pixels.tobytes())
    return raw_message(image, stamp)


def raw_message(image: RawImage, stamp: float = 0.0) -> Image:
    fields = vars(image) | {"data": array("B", image.data)}
    return Image(header=Header(stamp=to_stamp(stamp), frame_id="camera"), **fields)


def compressed_message(bgr: np.ndarray, stamp: float = 0.0, codec: str = "jpeg") -> CompressedImage:
    return CompressedImage(
        header=Header(stamp=to_stamp(stamp), frame_id="camera"),
        format=f"bgr8; {codec} compressed bgr8",
        data=array("B", cv2.imencode(f".{codec}", bgr)[1].tobytes()),
    )
