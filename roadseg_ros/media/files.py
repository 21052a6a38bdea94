"""Tells a folder's pictures, videos and bags from the stray files beside them."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from natsort import natsorted, ns

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".ppm", ".pgm")
BAG_SUFFIXES = (".mcap", ".db3", ".bag", ".mcap.zstd", ".db3.zstd", ".bag.active")


def has_suffix(path: Path, suffixes: Collection[str]) -> bool:
    return path.name.lower().endswith(tuple(suffixes))


def files_in(folder: Path, suffixes: Collection[str] = PICTURE_SUFFIXES) -> list[Path]:
    """In natural order, 2 before 10. Hidden files, such as macOS's `._` ones, are left out."""
    files = (path for path in folder.iterdir() if has_suffix(path, suffixes))
    visible = sorted(path for path in files if not path.name.startswith(".") and not path.is_dir())
    return natsorted(visible, key=lambda path: path.stem, alg=ns.IGNORECASE)


def pictures_by_stem(folder: Path) -> dict[str, Path]:
    """Empty if there is no such folder."""
    return {path.stem: path for path in files_in(folder)} if folder.is_dir() else {}
