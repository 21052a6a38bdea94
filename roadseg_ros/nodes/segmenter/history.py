"""The recent frames that a sample may be taken from."""

from __future__ import annotations

from typing import NamedTuple

from ...errors import SampleError
from ...frame import Frame

MAX_FRAMES = 48
_WINDOW = 10 * 10**9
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
        kept = [
            *(entry for entry in self._kept if entry.nanoseconds < now),
            StampedFrame(now, frame),
        ]
        # One frame from just beyond the window stays, so that all of the window is covered.
        while len(kept) > 1 and (
            now - kept[1].nanoseconds >= _WINDOW or now - kept[0].nanoseconds > 1.3 * _WINDOW
        ):
            del kept[0]
        if len(kept) > MAX_FRAMES:
            del kept[min(range(1, len(kept) - 1), key=lambda index: _gap_without(kept, index))]
        self._kept = tuple(kept)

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
        if abs(nearest.nanoseconds - nanoseconds) > _SLACK + min(age, _WINDOW) / 10:
            raise SampleError(
                f"no frame is kept near the stamp {nanoseconds / 1e9:.3f}: the node has"
                f" {kept[0].nanoseconds / 1e9:.3f} to {kept[-1].nanoseconds / 1e9:.3f}"
            )
        return nearest


def _gap_without(kept: list[StampedFrame], index: int) -> float:
    """The gap that dropping a frame would leave, as a share of its age."""
    gap = kept[index + 1].nanoseconds - kept[index - 1].nanoseconds
    return gap / (kept[-1].nanoseconds - kept[index].nanoseconds)
