"""The recent frames that a sample may be taken from."""

from __future__ import annotations

from typing import NamedTuple

from ...errors import SampleError
from ...frame import Frame

SECONDS = 10
MAX_FRAMES = 100
# Kept frames lie at most this share of their age apart.
_SPACING = 1 / 12
# A viewer may have shown a frame that the node dropped.
_SLACK = 250_000_000


class StampedFrame(NamedTuple):
    nanoseconds: int
    frame: Frame


class FrameHistory:
    """Ordered by stamp and thinned with age. One thread adds, and any may read."""

    def __init__(self) -> None:
        self._kept: tuple[StampedFrame, ...] = ()

    def __len__(self) -> int:
        return len(self._kept)

    def add(self, now: int, frame: Frame) -> None:
        """When time repeats or goes back, the frames that the new one overtakes are forgotten."""
        earlier = [entry for entry in self._kept if entry.nanoseconds < now]
        kept = [StampedFrame(now, frame)]
        while earlier and len(kept) < MAX_FRAMES and now - kept[-1].nanoseconds < SECONDS * 10**9:
            entry = earlier.pop()
            gap_without = kept[-1].nanoseconds - earlier[-1].nanoseconds if earlier else None
            if gap_without is None or gap_without > (now - entry.nanoseconds) * _SPACING:
                kept.append(entry)
        if now - kept[-1].nanoseconds > (SECONDS + 1) * 10**9:
            kept.pop()
        self._kept = tuple(reversed(kept))

    def clear(self) -> None:
        self._kept = ()

    def exactly(self, nanoseconds: int) -> Frame | None:
        return dict(self._kept).get(nanoseconds)

    def find(self, nanoseconds: int = 0) -> StampedFrame:
        """The frame nearest to a stamp; for zero, the latest."""
        kept = self._kept
        if not kept:
            raise SampleError("no frame has arrived yet: start the camera, or send an image")
        if nanoseconds == 0:
            return kept[-1]
        nearest = min(kept, key=lambda entry: abs(entry.nanoseconds - nanoseconds))
        age = max(0, kept[-1].nanoseconds - nanoseconds)
        if (
            abs(nearest.nanoseconds - nanoseconds)
            > _SLACK + min(age, SECONDS * 10**9) * _SPACING / 2
        ):
            raise SampleError(
                f"no frame is kept near the stamp {nanoseconds / 1e9:.3f}: the node has"
                f" {kept[0].nanoseconds / 1e9:.3f} to {kept[-1].nanoseconds / 1e9:.3f}"
            )
        return nearest
