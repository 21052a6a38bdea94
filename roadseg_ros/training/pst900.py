"""PST900, split as in the paper: two classes to train on and two to test on."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

import numpy as np

from ..errors import MediaError
from ..evaluation import Episode, LabelledSet, Mark
from ..frame import Frame
from ..media.pictures import read_mask

TRAINING_CLASSES = {"extinguisher": 1, "backpack": 2}
TEST_CLASSES = {"drill": 3, "survivor": 4}
SHOTS = (1, 5, 10)
DRAWS = 3


def is_pst900(folder: Path) -> bool:
    return all((folder / "train" / part).is_dir() for part in ("rgb", "labels"))


class Pst900(LabelledSet):
    """One class of the set, with frames named SPLIT/NAME."""

    def __init__(self, folder: Path, target: str) -> None:
        super().__init__(folder / "train", mask_value=(TRAINING_CLASSES | TEST_CLASSES)[target])
        self.folder, self.name, self._target = folder, folder.resolve().name, target
        self._splits = {split: LabelledSet(folder / split) for split in ("train", "test")}
        self.names = [f"{key}/{name}" for key, part in self._splits.items() for name in part.names]

    @cached_property
    def episodes(self) -> list[Episode]:
        """For a training class, its frames. For a test class, seeded draws of 1, 5 and 10 shots."""
        supports = self._showing("train")
        if self._target in TRAINING_CLASSES:
            unseen = [name for name in supports if not self._shows_test_class(name)]
            return [Episode(self._target, (), tuple(unseen))]
        queries = tuple(self._showing("test"))
        if len(supports) < max(SHOTS) or not queries:
            raise MediaError(
                f"the protocol needs the {self._target} in {max(SHOTS)} frames of train/ and one of"
                f" test/, but {self.folder} has it in {len(supports)} and {len(queries)}"
            )
        episodes = []
        for draw in range(DRAWS):
            drawn = np.random.default_rng(draw).permutation(supports).tolist()
            marks = tuple(Mark(name, mask=self._labels(name)) for name in drawn)
            episodes += [Episode(self._target, marks[:shots], queries) for shots in SHOTS]
        return episodes

    def frame(self, name: str) -> Frame:
        """With the 16-bit thermal image if there is one: the 8-bit one has holes."""
        split, _, stem = name.partition("/")
        color = self._files.find(self.folder / split / "rgb", stem)
        if color is None:
            raise MediaError(f"{self.folder} has no picture named {name!r}")
        raw = self._files.find(self.folder / split / "thermal_raw", stem)
        return self._files.read(color, **({"thermal": raw} if raw else {}))

    def truth(self, target: str, name: str) -> np.ndarray:
        return read_mask(self._labels(name), self._mask_value)

    def _labels(self, name: str) -> Path:
        split, _, stem = name.partition("/")
        return self.folder / split / "labels" / f"{stem}.png"

    def _showing(self, split: str) -> list[str]:
        names = (name for name in self.names if name.startswith(f"{split}/"))
        return [name for name in names if self.truth(self._target, name).any()]

    def _shows_test_class(self, name: str) -> bool:
        return any(read_mask(self._labels(name), value).any() for value in TEST_CLASSES.values())
