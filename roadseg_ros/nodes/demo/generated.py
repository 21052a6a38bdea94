"""Records a generated flight as a bag."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from ...media.bag import BagWriter
from ...synthetic import Flight

Truth = Callable[[int], np.ndarray]  # from a frame's index to its true mask

TOPIC = "/camera/image/compressed"
_SPEED = 8.0
_START = 1_700_000_000 * 10**9


def write_flight(path: Path, seconds: float) -> Truth:
    masks = []
    with BagWriter(path, compress=False) as bag:
        flight = Flight(length=seconds * _SPEED, speed=_SPEED)
        for shot in tqdm(flight, "Generating a flight", unit="frame", leave=False, disable=None):
            stamp = _START + round(shot.stamp * 1e9)
            jpeg = cv2.imencode(".jpg", shot.color)[1].tobytes()
            bag.write(TOPIC, stamp, bag.jpeg(bag.header(stamp, "camera"), jpeg))
            masks.append(cv2.imencode(".png", shot.road)[1])
    return lambda index: cv2.imdecode(masks[index], cv2.IMREAD_GRAYSCALE) > 0
