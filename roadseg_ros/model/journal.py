"""Keeps a model on disk while it is being edited, at a cost that does not grow with the model."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ..atomic import atomic_write
from ..errors import ModelError
from .format import MANIFEST, MAX_ENTRY_BYTES, decode, encode
from .state import ModelState


class Journal:
    """A folder with a model file's entries. New arrays are appended, then the manifest replaced.

    A kill at any moment leaves the model of the last completed `write`, or of the one under way.
    The folder belongs to one journal at a time.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def exists(self) -> bool:
        return (self.folder / MANIFEST).is_file()

    def read(self) -> ModelState:
        try:
            entries = {path.name: path for path in self.folder.iterdir()}
            return decode(lambda name: _read_entry(entries[name]))
        except (OSError, ModelError) as error:
            raise ModelError(f"cannot read the edits in {self.folder}: {error}") from error

    def write(self, state: ModelState) -> None:
        manifest, arrays = encode(state)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            present = {path.name for path in self.folder.iterdir()}
            for name in arrays.keys() - present:
                with atomic_write(self.folder / name) as file:
                    np.save(file, arrays[name], allow_pickle=False)
            with atomic_write(self.folder / MANIFEST) as file:
                file.write(manifest)
            for name in present - arrays.keys():
                if name.endswith((".npy", ".partial")):
                    (self.folder / name).unlink()
        except OSError as error:
            cause = error.strerror or error
            raise ModelError(f"cannot save the edits in {self.folder}: {cause}") from error


def _read_entry(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_ENTRY_BYTES)
