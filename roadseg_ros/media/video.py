"""Video files, through OpenCV's FFmpeg."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ..errors import FrameError, MediaError
from ..frame import Frame, Size, check_size, resized, size_of
from .containers import is_cut_short
from .files import has_suffix
from .recording import DEFAULT_RATE, Recording, Shot

_log = logging.getLogger(__name__)

# The encoders that both Debian's and PyPI's OpenCV have.
VIDEO_CODECS = {".mp4": "mp4v", ".mov": "mp4v", ".mkv": "mp4v", ".avi": "MJPG"}
_MAX_FAILED_READS = 100
_MAX_RATE = 1000


class VideoRecording(Recording):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        path.open("rb").close()
        self._capture = _capture(path)
        if not self._capture.isOpened():
            raise MediaError(f"cannot read {path}: {_why_unreadable(path)}")
        width, height = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT
        try:
            check_size(int(self._capture.get(width)), int(self._capture.get(height)))
        except FrameError as error:
            raise MediaError(f"cannot read {path}: {error}") from error
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        count, rate = map(self._capture.get, (cv2.CAP_PROP_FRAME_COUNT, cv2.CAP_PROP_FPS))
        self.count = int(count) if 0 < count < 2**31 else 0
        self.rate = rate if 0 < rate <= _MAX_RATE else DEFAULT_RATE
        self._next = 0
        if is_cut_short(path):
            _log.warning("%s is truncated: reading the frames that it has", path)

    def _read(self, start: int) -> Iterator[Shot]:
        if start != self._next:
            self._capture.set(cv2.CAP_PROP_POS_FRAMES, start)
            self._next = start
        stamp = -1
        while (image := self._next_image()) is not None:
            index, self._next = self._next, self._next + 1
            told = round(self._capture.get(cv2.CAP_PROP_POS_MSEC) * 1e6)
            # Older OpenCV reports 0 for the frames that the decoder gives up at the end.
            stamp = told if told > stamp else stamp + round(1e9 / self.rate)
            frame = Frame(image, stamp=stamp / 1e9)
            yield Shot(frame, index, f"{index:06d}", stamp, stamp)

    def close(self) -> None:
        self._capture.release()

    def _next_image(self) -> np.ndarray | None:
        """A damaged stretch fails some reads, and the video then goes on."""
        for failures in range(_MAX_FAILED_READS):
            found, image = self._capture.read()
            if found and failures:
                _log.warning(
                    "%s is damaged: frames are lost before frame %d", self.path, self._next
                )
            if found:
                return image
        return None


class VideoWriter:
    """The video has the size of its first BGR image, made even as the codecs need it."""

    def __init__(self, path: Path, rate: float) -> None:
        self.path = Path(path)
        if self.path.suffix.lower() not in VIDEO_CODECS:
            raise MediaError(f"a video's name must end in one of {' '.join(VIDEO_CODECS)}")
        self._rate = round(rate, 2) or DEFAULT_RATE
        self._writer: cv2.VideoWriter | None = None
        self._size: Size = (0, 0)
        self._count = 0

    def write(self, image: np.ndarray) -> None:
        if self._writer is None:
            self._writer = self._open(size_of(image))
        self._writer.write(resized(image, self._size))
        self._count += 1

    def close(self) -> None:
        if self._writer is None:
            return
        self._writer.release()
        self._writer = None
        # OpenCV's writer reports no errors, so the only evidence is the file.
        written = _capture(self.path)
        written.set(cv2.CAP_PROP_POS_FRAMES, self._count - 1)
        if not written.grab() or written.get(cv2.CAP_PROP_POS_FRAMES) < self._count:
            raise MediaError(f"{self.path} was not written whole: is the disk full?")

    def __enter__(self) -> VideoWriter:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, size: Size) -> cv2.VideoWriter:
        self._size = size[0] + size[0] % 2, size[1] + size[1] % 2
        self.path.open("wb").close()
        codec = cv2.VideoWriter_fourcc(*VIDEO_CODECS[self.path.suffix.lower()])
        name = str(self.path.absolute())
        writer = cv2.VideoWriter(name, cv2.CAP_FFMPEG, codec, self._rate, self._size)
        if not writer.isOpened():
            self.path.unlink(missing_ok=True)
            raise MediaError(f"cannot write {self.path}: its codec refuses {size[0]}x{size[1]}")
        return writer


def _capture(path: Path) -> cv2.VideoCapture:
    # FFmpeg would take a relative name with a colon, such as a time of day, for a URL.
    return cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)


def _why_unreadable(path: Path) -> str:
    with path.open("rb") as file:
        if file.read(8)[4:] == b"ftyp" and not has_suffix(path, (".heic", ".heif", ".avif")):
            return "it is truncated before its index; a tool such as untrunc can rebuild that"
    return "it is not a picture, a video or a bag"
