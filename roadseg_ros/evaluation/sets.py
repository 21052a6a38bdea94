"""A labelled set: color/NAME.*, perhaps thermal/ and depth/, masks/TARGET/NAME.*, episodes.json."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ..frame import Frame
from ..model import Model


@dataclass(frozen=True)
class Mark:
    """A box with a sign, or a mask file that is positive inside and negative outside."""

    frame: str
    positive: bool = True
    box: tuple[int, int, int, int] | None = None
    mask: Path | None = None


@dataclass(frozen=True)
class Episode:
    """Learn `target` from `samples`, then segment the frames of `score` in order."""

    target: str
    samples: tuple[Mark, ...]
    score: tuple[str, ...]


class LabelledSet:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.resolve().name
        self.names = sorted(path.stem for path in (folder / "color").iterdir())
        self.episodes = [
            Episode(
                entry["target"],
                tuple(
                    Mark(s["frame"], s["label"] == "positive", box=tuple(s["box"]))
                    if "box" in s
                    else Mark(s["frame"], mask=folder / s["mask"])
                    for s in entry["samples"]
                ),
                tuple(entry["score"]),
            )
            for entry in json.loads((folder / "episodes.json").read_bytes())
        ]

    def frame(self, name: str) -> Frame:
        def read(kind: str, flags: int) -> np.ndarray:
            paths = list((self.folder / kind).glob(f"{name}.*"))
            return cv2.imread(str(paths[0]), flags) if paths else None

        return Frame(
            read("color", cv2.IMREAD_COLOR),
            read("thermal", cv2.IMREAD_ANYDEPTH),
            read("depth", cv2.IMREAD_ANYDEPTH),
        )

    def truth(self, target: str, name: str) -> np.ndarray:
        """(H, W) bool."""
        return cv2.imread(str(self.folder / "masks" / target / f"{name}.png"), 0) > 0

    def teach(self, model: Model, episode: Episode) -> Model:
        """Add the episode's samples to `model`, and return it."""
        for mark in episode.samples:
            frame, target = self.frame(mark.frame), episode.target
            if mark.mask is None:
                model.add_sample(frame, box=mark.box, positive=mark.positive, target=target)
                continue
            inside = cv2.imread(str(mark.mask), 0) > 0
            for positive, mask in ((True, inside), (False, ~inside)):
                if mask.any():
                    model.add_sample(frame, mask=mask, positive=positive, target=target)
        return model
