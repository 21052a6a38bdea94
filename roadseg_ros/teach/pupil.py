"""What the page teaches: a model file here, or a node's model in nodes/teach/."""

from __future__ import annotations

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ..errors import ModelError
from ..methods import predictor_for
from ..model import Model, ModelState
from ..model.format import MANIFEST
from ..model.journal import Journal
from .feed import Still

_log = logging.getLogger(__name__)


class Pupil(Protocol):
    """Any thread may read `state` and call `describe`. One thread makes the other calls."""

    @property
    def state(self) -> ModelState: ...

    def describe(self) -> dict[str, Any]:
        """`name`; `kept`, whether a crash would spare the edits; `saved`, whether Save is idle."""

    def add(self, still: Still, mask: np.ndarray, positive: bool, target: str) -> None:
        """`mask` has the size of the reduced frame."""

    def remove(self, sample_id: int) -> None: ...

    def undo(self) -> None: ...

    def save(self) -> str:
        """Says where the model now is."""


class ModelFile:
    """Each edit goes to a folder beside the file before it is answered. Saving writes the file,
    and so does closing. After a crash, the folder is resumed."""

    def __init__(self, path: Path, model: Model, *, is_saved: bool) -> None:
        self.path = path
        self._model = model
        self._saved = model.state if is_saved else None
        self._kept = True
        self._journal = Journal(path.with_name(f"{path.name}.edits"))
        self._journal.folder.mkdir(exist_ok=True)
        self._lock = (self._journal.folder / "lock").open("w")
        try:
            self._claim()
            self._resume()
        except BaseException:
            self._lock.close()
            raise

    @property
    def model(self) -> Model:
        return self._model

    @property
    def state(self) -> ModelState:
        return self._model.state

    def describe(self) -> dict[str, Any]:
        return {"name": self.path.name, "kept": self._kept, "saved": self.state is self._saved}

    def add(self, still: Still, mask: np.ndarray, positive: bool, target: str) -> None:
        with self._editing() as model:
            model.add_sample(still.frame, mask=mask, positive=positive, target=target)

    def remove(self, sample_id: int) -> None:
        with self._editing() as model:
            model.remove_sample(sample_id)

    def undo(self) -> None:
        with self._editing() as model:
            model.undo()

    def save(self) -> str:
        self._model.save(self.path)
        self._saved, self._kept = self.state, True
        (self._journal.folder / MANIFEST).unlink(missing_ok=True)
        return f"Saved {self.path}"

    def close(self) -> None:
        with self._lock:
            if self._journal.exists() or not self._kept:
                self.save()
        shutil.rmtree(self._journal.folder, ignore_errors=True)

    @contextmanager
    def _editing(self) -> Iterator[Model]:
        """An edit that the method cannot fit is not made."""
        model = self._model.copy()
        yield model
        if not model.state.is_empty:
            predictor_for(model.state)
        self._model = model
        try:
            self._journal.write(model.state)
            self._kept = True
        except ModelError as error:
            self._kept = False
            _log.warning("%s", error)

    def _claim(self) -> None:
        if os.name == "posix":
            import fcntl

            try:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError as error:
                raise ModelError(f"another roadseg teach is editing {self.path}") from error

    def _resume(self) -> None:
        if not self._journal.exists():
            return
        folder = self._journal.folder
        if self.path.exists() and self.path.stat().st_mtime > (folder / MANIFEST).stat().st_mtime:
            raise ModelError(
                f"{self.path} has changed since the unsaved edits in {folder}:"
                " move away the one that you do not want"
            )
        self._model = Model.from_state(self._journal.read())
        _log.warning("resumed the edits that were not yet saved to %s", self.path)
