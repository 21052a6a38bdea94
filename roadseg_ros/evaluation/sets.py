"""A labelled set: color/NAME.*, perhaps thermal/ and depth/, masks/TARGET/NAME.*, episodes.json."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

import numpy as np

from ..errors import MediaError
from ..frame import Frame
from ..media.files import pictures_by_stem
from ..media.folder import FrameFiles, color_folder
from ..media.pictures import read_mask
from ..model import Model
from .episode import Episode, Mark, read_episodes

EPISODES = "episodes.json"


class LabelledSet:
    """Pictures may also lie in `folder` itself or in images/, and masks in masks/ or in `masks`."""

    def __init__(self, folder: Path, masks: Path | None = None, mask_value: int | None = None):
        self.folder = folder
        self.name = folder.resolve().name
        self._masks = masks or folder / "masks"
        self._mask_value = mask_value
        self._files = FrameFiles()
        self._pictures = pictures_by_stem(color_folder(folder)) or pictures_by_stem(
            folder / "images"
        )
        self.names = list(self._pictures)
        if not self.names:
            raise MediaError(f"{folder} is not a labelled set: it holds no pictures")

    @cached_property
    def episodes(self) -> list[Episode]:
        """Empty if the set has no episodes.json."""
        path = self.folder / EPISODES
        return read_episodes(path) if path.exists() else []

    def whole_episode(self, target: str, shots: int) -> Episode:
        """Learn from the first `shots` masks that show the target, and score all other frames."""
        folder = self._mask_folder(target)
        labelled = [name for name in self.names if self._files.find(folder, name)]
        if not labelled:
            raise MediaError(f"no mask in {folder} has the name of a picture in {self.folder}")
        taught: list[str] = []
        for name in labelled:
            if len(taught) < shots and self.truth(target, name).any():
                taught.append(name)
        marks = tuple(Mark(name, mask=self._files.find(folder, name)) for name in taught)
        return Episode(target, marks, tuple(name for name in labelled if name not in taught))

    def frame(self, name: str) -> Frame:
        if name not in self._pictures:
            raise MediaError(f"{self.folder} has no picture named {name!r}")
        return self._files.read(self._pictures[name])

    def truth(self, target: str, name: str) -> np.ndarray:
        """(H, W) bool."""
        folder = self._mask_folder(target)
        path = self._files.find(folder, name)
        if path is None:
            raise MediaError(f"{folder} has no mask named {name!r}")
        return read_mask(path, self._mask_value)

    def teach(self, model: Model, episode: Episode) -> Model:
        """Add the episode's samples to `model`, and return it."""
        frames = {name: self.frame(name) for name in {mark.frame for mark in episode.samples}}
        for mark in episode.samples:
            frame, target = frames[mark.frame], episode.target
            if mark.mask is None:
                model.add_sample(frame, box=mark.box, positive=mark.positive, target=target)
                continue
            inside = read_mask(mark.mask, self._mask_value)
            for positive, mask in ((True, inside), (False, ~inside)):
                if mask.any():
                    model.add_sample(frame, mask=mask, positive=positive, target=target)
        return model

    def _mask_folder(self, target: str) -> Path:
        return self._masks / target if (self._masks / target).is_dir() else self._masks


def set_folders(folder: Path) -> list[Path]:
    """The sets directly inside `folder`, or else `folder` itself."""
    return sorted(path.parent for path in folder.glob(f"*/{EPISODES}")) or [folder]
