"""The model file: one .npz archive."""

from __future__ import annotations

import lzma
import zipfile
import zlib
from pathlib import Path

import numpy as np

from ..atomic import atomic_write
from ..errors import ModelError
from .format import MANIFEST, MAX_ENTRY_BYTES, decode, encode
from .state import ModelState

# Frames are stored raw and do not shrink much, so only a forged archive expands further than this.
_MAX_EXPANSION = 20
_ARCHIVE_ERRORS = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)


def write_model(state: ModelState, path: Path) -> None:
    manifest, arrays = encode(state)
    try:
        with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
            # A bare ZipInfo has a fixed date, so equal models give equal files.
            archive.writestr(zipfile.ZipInfo(MANIFEST), manifest)
            for name, array in arrays.items():
                with archive.open(zipfile.ZipInfo(name), "w") as entry:
                    np.save(entry, array, allow_pickle=False)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ModelError(f"cannot write the model {path}: {cause}") from error


def read_model(path: Path) -> ModelState:
    try:
        with zipfile.ZipFile(path) as archive:
            if MANIFEST not in archive.namelist():
                raise ModelError("it is not a roadseg model")
            sizes = [entry.file_size for entry in archive.infolist()]
            allowed = MAX_ENTRY_BYTES + _MAX_EXPANSION * path.stat().st_size
            if max(sizes) > MAX_ENTRY_BYTES or sum(sizes) > allowed:
                raise ModelError("it claims to hold more than a model of its size can")

            def read(name: str) -> bytes:
                with archive.open(name) as entry:
                    return entry.read(MAX_ENTRY_BYTES)

            return decode(read)
    except (ModelError, *_ARCHIVE_ERRORS) as error:
        raise ModelError(f"cannot read the model {path}: {error}") from error
