"""A bag's image topic as frames."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from itertools import islice
from pathlib import Path

from ...errors import RoadsegError
from ...frame import Frame
from ..encodings import decode_color
from ..recording import DEFAULT_RATE, Recording, Shot
from .reader import BagMessage, BagReader

IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")
_FRAMES_FOR_RATE = 30


class BagRecording(Recording):
    def __init__(self, path: Path, topic: str | None) -> None:
        super().__init__(path)
        with ExitStack() as stack:
            self._bag = stack.enter_context(BagReader(path))
            self.topic = self._bag.choose_topic(IMAGE_TYPES, topic, "--topic")
            stack.pop_all()
        self.count = self._bag.topics[self.topic].count
        # A bag is entered by time, so this keeps the times of the frames that have been passed.
        self._times = array("q")

    @cached_property
    def rate(self) -> float:  # type: ignore[override]
        times = [entry.time for _, entry in islice(self._messages(0), _FRAMES_FOR_RATE)]
        rate = (len(times) - 1) / max(1, times[-1] - times[0]) * 1e9 if times else 0
        return rate if 0.01 < rate < 1000 else DEFAULT_RATE

    def close(self) -> None:
        self._bag.close()

    def _read(self, start: int) -> Iterator[Shot]:
        for index, entry in self._messages(start):
            try:
                message = entry.message
                stamp = message.header.stamp.sec * 10**9 + message.header.stamp.nanosec
                frame = Frame(decode_color(message), stamp=stamp / 1e9)
            except RoadsegError as error:
                self._skip(index, error)
                continue
            yield Shot(frame, index, f"{index:06d}", stamp, entry.time, message.header.frame_id)

    def _messages(self, start: int) -> Iterator[tuple[int, BagMessage]]:
        time = self._times[min(start, len(self._times) - 1)] if start and self._times else 0
        entries = self._bag.messages([self.topic], time)
        for index, entry in enumerate(entries, bisect_left(self._times, time)):
            if index == len(self._times):
                self._times.append(entry.time)
            if index >= start:
                yield index, entry
