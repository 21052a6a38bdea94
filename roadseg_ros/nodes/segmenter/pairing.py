"""Finds the thermal or depth image that belongs to a colour frame."""

from __future__ import annotations

import math
import threading
import time
from collections import deque

from .wire import WireImage

DEPTH = 16
STALE_SECONDS = 0.5
# After this many frames without a partner, the sensor is not waited for until it pairs again.
MISSES_TO_SILENCE = 3


class Pairing:
    """One sensor's recent images. One thread adds, and another pairs."""

    def __init__(self) -> None:
        self._heard_at = -math.inf
        self._last_asked: int | None = None
        self._arrived = threading.Condition()
        self._images: deque[WireImage] = deque(maxlen=DEPTH)
        self._misses = 0
        self._heard_while_missing = 0

    @property
    def has_been_heard(self) -> bool:
        return self._heard_at > -math.inf

    @property
    def is_missing(self) -> bool:
        return self._misses >= MISSES_TO_SILENCE

    @property
    def is_out_of_step(self) -> bool:
        """Whether images keep arriving, yet none pairs."""
        return self.is_missing and self._heard_while_missing >= MISSES_TO_SILENCE

    def add(self, image: WireImage) -> None:
        with self._arrived:
            if self._images and image.header.nanoseconds <= self._images[-1].header.nanoseconds:
                self._images.clear()
            self._images.append(image)
            self._heard_at = time.monotonic()
            self._heard_while_missing += self.is_missing
            self._arrived.notify()

    def pair(self, nanoseconds: int, tolerance: float, wait: float) -> WireImage | None:
        """The nearest image within `tolerance` seconds, waiting at most `wait` for a due one."""
        with self._arrived:
            # Stamps that never change cannot tell a live sensor from a dead one.
            if (
                nanoseconds == self._last_asked
                and time.monotonic() > self._heard_at + STALE_SECONDS
            ):
                self._images.clear()
            self._last_asked = nanoseconds
            if wait > 0 and not self.is_missing:
                self._arrived.wait_for(lambda: not self._is_due(nanoseconds, tolerance), wait)
            offsets = [abs(image.header.nanoseconds - nanoseconds) for image in self._images]
            if not offsets or min(offsets) > tolerance * 1e9:
                self._misses += 1
                return None
            self._misses = self._heard_while_missing = 0
            return self._images[offsets.index(min(offsets))]

    def _is_due(self, nanoseconds: int, tolerance: float) -> bool:
        """Whether an image that suits this stamp better should be on its way."""
        if not self._images:
            return True
        newest = self._images[-1].header.nanoseconds
        period = newest - self._images[-2].header.nanoseconds if len(self._images) > 1 else 0
        return nanoseconds - newest > min(0.9 * period, tolerance * 1e9)
