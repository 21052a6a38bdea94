"""Keeps one node's edits of one model on disk, and finds them again."""

from __future__ import annotations

import fcntl
import os
import secrets
import shutil
import time
from pathlib import Path

from ...errors import ModelError
from ...model import ModelState
from ...model.journal import Journal


class EditStore:
    """`folder` holds numbered journals, of which a restart resumes the highest.

    Loading another model begins the next number, so that it destroys no sample. A run that does
    not resume, or that finds another node at work here, has a folder of its own inside.

    warnings: what the operator should know about how this run began.
    """

    def __init__(self, folder: Path, *, resume: bool) -> None:
        self.warnings: list[str] = []
        self._lock: int | None = None
        if resume and not self._claim(folder):
            self.warnings.append(
                "another node of this name is running: edits are kept apart and not resumed"
            )
            resume = False
        if not resume:
            folder /= f"apart-{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
        self._folder, self._resumes = folder, resume
        self._number = max(_numbers(folder), default=1)
        self._superseded: Path | None = None

    @property
    def journal(self) -> Journal:
        return Journal(self._folder / str(self._number))

    def resume(self) -> ModelState | None:
        if not self.journal.exists():
            self._mention_other_versions()
            return None
        try:
            return self.journal.read()
        except ModelError as error:
            self.warnings.append(f"{error}; they are left as they are, and not resumed")
            self._number += 1
            return None

    def begin_anew(self, *, keep: bool) -> Path | None:
        """Write to a new journal from now on. Gives the folder of the old one, if it is kept."""
        if not self.journal.exists():
            return None
        old = self.journal.folder
        self._number += 1
        self._superseded = None if keep else old
        return old if keep else None

    def write(self, state: ModelState) -> None:
        self.journal.write(state)
        if self._superseded:
            shutil.rmtree(self._superseded, ignore_errors=True)
            self._superseded = None

    def close(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def _claim(self, folder: Path) -> bool:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._lock = os.open(folder, os.O_RDONLY)
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            return False
        except OSError:
            pass  # Each edit will report what is wrong with the disk.
        return True

    def _mention_other_versions(self) -> None:
        name = self._folder.name.rpartition("-")[0]
        if not self._resumes or not name:
            return
        for other in _children(self._folder.parent):
            if other.name.rpartition("-")[0] == name and (numbers := _numbers(other)):
                self.warnings.append(
                    f"edits of another version of {name} are not resumed;"
                    f" model:={other / str(max(numbers))} starts from them"
                )


def _numbers(folder: Path) -> list[int]:
    numbered = (child for child in _children(folder) if child.name.isdecimal())
    return [int(child.name) for child in numbered if Journal(child).exists()]


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:
        return []
