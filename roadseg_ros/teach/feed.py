"""Where the page's frames come from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from ..errors import MediaError
from ..frame import Frame, fitted_size, resized
from ..media.recording import Recording, Shot

PICTURE_SIDE = 1280
_LONGEST_SKIP = 8


@dataclass(frozen=True, eq=False)
class Still:
    """A frame as the page holds it.

    picture: the colour image at the size that is shown.
    frame: the reduced frame, from which samples are taken.
    """

    index: int
    picture: np.ndarray
    frame: Frame

    @classmethod
    def of(cls, index: int, frame: Frame) -> Still:
        return cls(
            index, resized(frame.color, fitted_size(frame.size, PICTURE_SIDE)), frame.reduced()
        )


class Feed(Protocol):
    def describe(self) -> dict[str, Any]:
        """`name` and `live`, and whatever else the page shows of it. Any thread may ask."""

    def still(self, index: int) -> Still | None:
        """A recording's frame at `index`. A live feed gives its newest, unless that is `index`."""


class RecordedFeed:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self._rate = recording.rate
        self._count = recording.count or sum(1 for _ in recording.shots())
        self._shots: Iterator[Shot] = recording.shots()
        first = next(self._shots)
        self._last = Still.of(first.index, first.frame)

    def describe(self) -> dict[str, Any]:
        name = self._recording.path.resolve().name
        return {"name": name, "live": False, "count": self._count, "rate": self._rate}

    def still(self, index: int) -> Still:
        if index != self._last.index:
            if not 0 < index - self._last.index <= _LONGEST_SKIP:
                self._shots = self._recording.shots(index)
            shot = next((shot for shot in self._shots if shot.index >= index), None)
            if shot is None:
                # A truncated video lists frames that it does not have.
                self._count = max(1, min(self._count, index))
                self._shots = self._recording.shots(self._last.index + 1)
                raise MediaError(f"the recording ends before frame {index}")
            self._last = Still.of(shot.index, shot.frame)
        return self._last
