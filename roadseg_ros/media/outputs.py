"""Where the results for a recording go: pictures, a video, a table or a bag."""

from __future__ import annotations

import csv
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np

from ..errors import MediaError
from ..frame import size_of
from ..result import Result
from .files import BAG_SUFFIXES, PICTURE_SUFFIXES, has_suffix
from .overlay import draw_overlay
from .pictures import write_picture
from .recording import Recording, Shot
from .video import VIDEO_CODECS, VideoWriter

Draw = Callable[[Shot, Result], np.ndarray]

_LOSSY_SUFFIXES = (".jpg", ".jpeg", *VIDEO_CODECS)
# Taken for a folder's name, these would surprise.
_UNWRITTEN_SUFFIXES = (*BAG_SUFFIXES, ".gif", ".webm", ".m4v", ".json", ".npy", ".npz", ".csv")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Output(Protocol):
    """Touches no file before its first `write`."""

    def write(self, shot: Shot, result: Result) -> None: ...

    def close(self) -> None: ...


def kind_of(path: Path) -> str:
    """What a name asks for."""
    kinds = {".csv": "csv", ".mcap": "bag", **dict.fromkeys(_LOSSY_SUFFIXES, "overlay")}
    return kinds.get(path.suffix.lower(), "mask")


def open_output(kind: str, path: Path, recording: Recording, style: str) -> Output:
    """`kind` is csv, bag, overlay, or one of the images of a `Result`."""
    if kind == "csv":
        return _Table(path)
    if kind == "bag":
        from .bag.output import BagOutput

        return BagOutput(path, style)

    def draw(shot: Shot, result: Result) -> np.ndarray:
        is_overlay = kind == "overlay"
        return (
            draw_overlay(shot.frame.color, result, style) if is_overlay else getattr(result, kind)
        )

    if kind != "overlay" and has_suffix(path, _LOSSY_SUFFIXES):
        raise MediaError(f"{path.suffix} would blur the {kind}: name a folder or a .png")
    if has_suffix(path, _UNWRITTEN_SUFFIXES):
        raise MediaError(f"cannot write {path}: name a folder, or a .png, .mp4, .csv or .mcap file")
    if has_suffix(path, VIDEO_CODECS):
        return _Video(VideoWriter(path, recording.rate), draw)
    if not has_suffix(path, PICTURE_SUFFIXES):
        suffix = ".jpg" if kind == "overlay" else ".png"
        return _Pictures(lambda shot: path / f"{shot.name}{suffix}", draw)
    if recording.count != 1:
        raise MediaError(f"{path} is one picture, but the input has several frames: name a folder")
    return _Pictures(lambda _: path, draw)


class _Pictures:
    def __init__(self, path_for: Callable[[Shot], Path], draw: Draw) -> None:
        self._path_for = path_for
        self._draw = draw

    def write(self, shot: Shot, result: Result) -> None:
        path = self._path_for(shot)
        path.parent.mkdir(exist_ok=True)
        write_picture(path, self._draw(shot, result))

    def close(self) -> None:
        pass


class _Video:
    def __init__(self, writer: VideoWriter, draw: Draw) -> None:
        self._writer = writer
        self._draw = draw

    def write(self, shot: Shot, result: Result) -> None:
        self._writer.write(self._draw(shot, result))

    def close(self) -> None:
        self._writer.close()


class _Table:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._rows: csv.DictWriter[str] | None = None

    def write(self, shot: Shot, result: Result) -> None:
        seconds, nanoseconds = divmod(shot.stamp, 10**9)
        row = {
            "frame": shot.index,
            "name": f"'{shot.name}" if shot.name.startswith(_FORMULA_STARTS) else shot.name,
            "stamp": f"{seconds}.{nanoseconds:09d}",
            "road_share": f"{result.road_share:.4f}",
            **{f"share_of_{target}": f"{share:.4f}" for target, share in _later_shares(result)},
            "familiarity": f"{result.familiarity:.3f}",
            "trusted": int(result.trusted),
            "reason": result.reason,
        }
        if self._rows is None:
            self._file = self._path.open("w", 1, "utf-8", errors="replace", newline="")
            self._rows = csv.DictWriter(self._file, list(row))
            self._rows.writeheader()
        self._rows.writerow(row)

    def close(self) -> None:
        if self._rows is not None:
            self._file.close()


def _later_shares(result: Result) -> list[tuple[str, float]]:
    small = replace(result, frame=replace(result.frame, size=size_of(result.planes[0])))
    return [
        (target, cv2.mean((small.labels == label).view(np.uint8))[0])
        for label, target in enumerate(result.targets[1:], 2)
    ]
