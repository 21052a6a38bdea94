"""Tells whether a video file is shorter than it says. A frame count cannot: trimmed videos, and
those with a longer sound track, also list more frames than they have."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

_HEADER_BYTES = 16
_MAX_PARTS = 100_000


def is_cut_short(path: Path) -> bool:
    """Follows the outermost parts of an MP4, AVI or Matroska file. False for other formats."""
    size, offset = path.stat().st_size, 0
    with path.open("rb") as file:
        length_of = _measure_for(file.read(_HEADER_BYTES))
        if length_of is None:
            return False
        for _ in range(_MAX_PARTS):
            file.seek(offset)
            header = file.read(_HEADER_BYTES)
            if len(header) < 8 or not (length := length_of(header)):
                break
            if (offset := offset + length) > size:
                return True
    return False


def _measure_for(header: bytes) -> Callable[[bytes], int] | None:
    """What gives a part's length from its header, or 0 for "to the end" and for a trailer."""
    if header[4:8] == b"ftyp":
        return _mp4_box
    return {b"RIFF": _riff_chunk, b"\x1aE\xdf\xa3": _matroska_element}.get(header[:4])


def _mp4_box(header: bytes) -> int:
    length = int.from_bytes(header[:4], "big") if header[4:8].isalpha() else 0
    return int.from_bytes(header[8:], "big") if length == 1 else length


def _riff_chunk(header: bytes) -> int:
    return 8 + int.from_bytes(header[4:8], "little") if header.startswith(b"RIFF") else 0


def _matroska_element(header: bytes) -> int:
    """A recorder that never finished leaves the greatest length, which counts as cut short."""
    width = 9 - header[4].bit_length()
    return 4 + width + int.from_bytes(header[4 : 4 + width], "big") % 2 ** (7 * width)
