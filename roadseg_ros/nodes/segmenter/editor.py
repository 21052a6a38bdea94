"""The node's model: an edit is fitted, then put to use, then saved."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ...errors import ModelError
from ...methods import predictor_for
from ...model import Model, ModelState
from .folders import EMPTY, ModelFolders, read_source
from .store import EditStore

T = TypeVar("T")


class Editor:
    """`model` is replaced and never changed, so another thread may read it. One thread edits.

    tuning: the method and settings that parameters impose. They are not saved among the edits,
        so a run never inherits another run's parameters.
    unsaved: why the model is not on disk; empty if it is.
    """

    model: Model

    def __init__(
        self, folders: ModelFolders, source: str, *, resume: bool, tuning: Mapping[str, Any]
    ) -> None:
        self.source = source or EMPTY
        self.unsaved = ""
        self._folders, self._tuning = folders, dict(tuning)
        path = folders.find_at_start(source)
        self._loaded_files = [path]
        state = read_source(path)
        self.store = EditStore(folders.for_edits(path, state), resume=resume)
        try:
            resumed = self.store.resume()
            self.has_resumed = self._has_edits = resumed is not None
            self._adopt(resumed or state)
        except BaseException:
            self.store.close()
            raise

    def edit(self, change: Callable[[Model], T]) -> T:
        """If `change` or the fit raises, nothing has changed."""
        model = self.model.copy()
        outcome = change(model)
        self.model = _fitted(model)
        self._has_edits = True
        self._save_edits()
        return outcome

    def tune(self, values: Mapping[str, Any]) -> None:
        model = self.model.copy()
        model.configure(**values)
        self.model = _fitted(model, is_new=model.method != self.model.method)
        self._tuning |= values

    def load(self, name: str) -> Path | None:
        """Replace the model. Gives the folder in which the edits of the old one stay."""
        path = self._folders.find(name)
        state, old = read_source(path), self.model.state
        # Clients tell models apart by revision, and samples by id.
        self._adopt(
            replace(
                state,
                revision=max(state.revision, old.revision + 1),
                next_id=max(state.next_id, old.next_id),
            )
        )
        self.source, self._loaded_files[1:] = name, [path]
        kept = self.store.begin_anew(keep=self._has_edits)
        self._has_edits = False
        self._save_edits()
        return kept

    def save(self, name: str, *, overwrite: bool) -> Path:
        name = name or f"{time.strftime('%Y%m%d-%H%M%S')}-r{self.model.revision}"
        path = self._folders.for_saving(name)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.resolve() in [file.resolve() for file in self._loaded_files if file]:
                raise ModelError(f"{name!r} is the file that was loaded: choose another name")
            if path.exists() and not overwrite:
                raise ModelError(
                    f"the model {name!r} exists: set overwrite, or choose another name"
                )
        except OSError as error:
            raise ModelError(f"cannot write the model {path}: {error.strerror}") from error
        self.model.save(path)
        return path

    def retry_saving(self) -> bool:
        """Whether a disk that had refused has now taken the edits."""
        if not self.unsaved:
            return False
        self._save_edits()
        return not self.unsaved

    def _adopt(self, state: ModelState) -> None:
        model = Model.from_state(state)
        if self._tuning:
            model.configure(**self._tuning)
        self.model = _fitted(model, is_new=True)
        self._untuned = state.method, state.settings

    def _save_edits(self) -> None:
        method, settings = self._untuned
        try:
            self.store.write(replace(self.model.state, method=method, settings=settings))
            self.unsaved = ""
        except ModelError as error:
            self.unsaved = str(error)


def _fitted(model: Model, *, is_new: bool = False) -> Model:
    if not model.state.is_empty:
        predictor_for(model.state)
    elif is_new:
        # A method that is not installed should say so now, and not at the first sample in flight.
        trial = Model(model.method, **model.state.settings)
        trial.add_sample(np.zeros((64, 64, 3), np.uint8))
        predictor_for(trial.state)
    return model
