"""Where a node's models live under ROS_HOME, and which names may reach them."""

from __future__ import annotations

import hashlib
import os
from pathlib import Path

from ...errors import ModelError
from ...model import Model, ModelState
from ...model.file import read_model
from ...model.format import encode
from ...model.journal import Journal
from ...model.shipped import find_model, shipped_models
from ..home import ros_home

EMPTY = "empty"
MAX_NAME_BYTES = 120


class ModelFolders:
    """A node saves in its own folder. It also loads from one that all nodes share."""

    def __init__(self, full_node_name: str) -> None:
        home = ros_home() / "roadseg"
        # No ROS name has a dot, so two nodes never get the same folder.
        self._node = home / "nodes" / full_node_name.strip("/").replace("/", ".")
        self._own = self._node / "models"
        self._shared = home / "models"

    def find(self, name: str) -> Path | None:
        """The file of a saved or shipped model, and None for the empty model."""
        stem = _stem(name)
        named = self._by_name()
        if stem not in named:
            raise ModelError(f"there is no model {name!r}: choose from {', '.join(sorted(named))}")
        return named[stem]

    def find_at_start(self, source: str) -> Path | None:
        """Unlike a request, the `model` parameter may be a path: of a file or a folder of edits."""
        named = self._by_name()
        if not source or source in named:
            return named[source or EMPTY]
        folder = Path(os.path.expanduser(source))  # noqa: PTH111 - Path's raises for unknown users
        if os.path.isdir(folder) and Journal(folder).exists():  # noqa: PTH112
            return folder
        try:
            return find_model(source)
        except ModelError:
            if source.removesuffix(".npz") in named:
                return self.find(source)
            raise

    def for_saving(self, name: str) -> Path:
        stem = _stem(name)
        if stem == EMPTY or stem in shipped_models():
            raise ModelError(f"{stem!r} is the name of a shipped model: choose another")
        return self._own / f"{stem}.npz"

    def for_edits(self, path: Path | None, state: ModelState) -> Path:
        """Named by content too, so that old edits never hide a file that has been replaced."""
        version = hashlib.sha256(encode(state)[0]).hexdigest()[:12]
        return self._node / "edits" / (f"{path.stem[:50]}-{version}" if path else EMPTY)

    def _by_name(self) -> dict[str, Path | None]:
        files = [*self._shared.glob("*.npz"), *self._own.glob("*.npz")]
        return {**{file.stem: file for file in files}, **shipped_models(), EMPTY: None}


def read_source(path: Path | None) -> ModelState:
    if path is None:
        return Model().state
    return Journal(path).read() if path.is_dir() else read_model(path)


def _stem(name: str) -> str:
    stem = name.removesuffix(".npz")
    is_plain = stem.isprintable() and not stem.startswith((".", "~")) and not set(stem) & set("/\\")
    if not stem.strip() or not is_plain or len(stem.encode()) > MAX_NAME_BYTES:
        raise ModelError(
            f"a model's name is a plain file name of at most {MAX_NAME_BYTES} bytes,"
            f" not a path: {name!r:.80} will not do"
        )
    return stem
