"""One way to read frames from a picture, a folder, a video or a bag."""

from __future__ import annotations

import logging
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import MediaError, RoadsegError
from ..frame import Frame
from .files import BAG_SUFFIXES, PICTURE_SUFFIXES, files_in, has_suffix

_log = logging.getLogger(__name__)

DEFAULT_RATE = 10.0
_MAX_WARNINGS = 10


@dataclass(frozen=True, eq=False)
class Shot:
    """A frame and its place in a recording.

    index: from 0. A picture or a message that cannot be read leaves a gap.
    name: unique in the recording, and fit for a file's name.
    stamp, recorded: nanoseconds. A bag's header stamp and its time of recording; otherwise both
        count from the recording's start.
    """

    frame: Frame
    index: int
    name: str
    stamp: int
    recorded: int
    frame_id: str = "camera"


class Recording(ABC):
    """Iterating gives the frames one at a time. Damage is logged as a warning and passed over.

    count: how many frames the file says it has; 0 if it does not say.
    rate: frames a second.
    """

    count: int
    rate: float = DEFAULT_RATE

    def __init__(self, path: Path) -> None:
        self.path = path
        self._skipped: dict[int, str] = {}

    @property
    def places(self) -> list[Path]:
        """The files and folders that writing to would harm."""
        return [self.path] if self.path.is_dir() else [self.path, self.path.parent]

    def shots(self, start: int = 0) -> Iterator[Shot]:
        """The shots from the index `start`. Use one such iterator at a time."""
        shot = None
        for shot in self._read(start):
            yield shot
        if shot is None and start == 0:
            cause = next(iter(self._skipped.values()), "it is empty or damaged")
            raise MediaError(f"no frame of {self.path} can be read: {cause}")

    def __iter__(self) -> Iterator[Frame]:
        return (shot.frame for shot in self.shots())

    def close(self) -> None:  # noqa: B027
        """Release the file, if one is held open."""

    def __enter__(self) -> Recording:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def _read(self, start: int) -> Iterator[Shot]: ...

    def _skip(self, index: int, error: RoadsegError) -> None:
        if index in self._skipped or len(self._skipped) > _MAX_WARNINGS:
            return
        self._skipped[index] = str(error)
        if len(self._skipped) > _MAX_WARNINGS:
            _log.warning("more frames of %s are skipped, and are not listed", self.path)
        elif self.count > 1:
            _log.warning("frame %d is skipped: %s", index, error)


def open_recording(path: Path | str, topic: str | None = None) -> Recording:
    """`topic` chooses among a bag's image topics. Each kind imports only its own libraries."""
    path = Path(path).expanduser()
    if not path.exists():
        raise MediaError(f"there is no file or folder {path}")
    if path.name == "metadata.yaml":
        path = path.parent
    if _is_bag(path):
        from .bag.recording import BagRecording

        return BagRecording(path, topic)
    if topic is not None:
        raise MediaError(f"{path} is not a bag, so it has no topic {topic}")
    if path.is_dir() or has_suffix(path, PICTURE_SUFFIXES):
        from .folder import PictureRecording

        return PictureRecording(path)
    from .video import VideoRecording

    return VideoRecording(path)


def _is_bag(path: Path) -> bool:
    """A bag's folder can hold a stray screenshot, and a folder of pictures a stray bag."""
    if not path.is_dir():
        return has_suffix(path, BAG_SUFFIXES)
    bags = files_in(path, BAG_SUFFIXES)
    if bags and not (path / "metadata.yaml").exists() and len(files_in(path)) > len(bags):
        _log.warning("reading the pictures in %s; to read %s, name that file", path, bags[0].name)
        return False
    return bool(bags)
