"""The labelled frames that episodes are drawn from, held on the training device."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor

from ..errors import MediaError
from ..evaluation import LabelledSet
from ..frame import Frame, resized
from ..media.files import pictures_by_stem
from ..methods.neural.inputs import live_modalities, normalised, raw_images

STORED_SIZE = 640, 480

_LEAST_PIXELS = 30
_LARGEST_THING = 0.12


@dataclass(frozen=True, eq=False)
class Task:
    """The frames that show one class. Tasks of the same `kind` may show the same class.

    origin: the set's name. views: indices into the corpus's masks.
    is_thing: an object, and not a surface such as a road.
    """

    kind: str
    origin: str
    views: list[int]
    is_thing: bool


class Corpus:
    """pictures: (frames, 5, H, W) uint8: RGB, thermal, depth. masks: (views, 1, H, W) uint8.

    By view: `frame_of`, `centres` (x, y from -1 to 1), `aspects`, and `sensors` (thermal, depth).
    """

    def __init__(self, sets: Sequence[LabelledSet], device: torch.device) -> None:
        self.tasks: list[Task] = []
        self._frames: dict[tuple[LabelledSet, str], int] = {}
        self._pictures: list[Tensor] = []
        self._facts: list[tuple[float, bool, bool]] = []
        self._views: list[tuple[int, np.ndarray]] = []
        chances = []
        for labelled in sets:
            tasks = self._read(labelled)
            if not tasks:
                raise MediaError(f"{labelled.folder} has no target that is masked in two frames")
            self.tasks += tasks
            # A large set counts for more than a small one, but must not drown it.
            chances += [sum(len(task.views) for task in tasks) ** 0.5 / len(tasks)] * len(tasks)
        self.chances = np.array(chances)
        self.frame_of = np.array([frame for frame, _ in self._views])
        masks = [mask for _, mask in self._views]
        facts = np.array(self._facts)[self.frame_of]
        self.aspects, self.sensors = facts[:, 0], facts[:, 1:]
        self.centres = np.array([_centre(mask) for mask in masks])
        self.pictures = torch.stack(self._pictures).to(device)
        self.masks = torch.from_numpy(np.stack(masks))[:, None].to(device)
        del self._pictures, self._views

    def _read(self, labelled: LabelledSet) -> list[Task]:
        pools = _pools(labelled)
        uses = Counter(target for target, _ in pools)
        tasks = []
        for target, names in pools:
            masks = {name: _stored_mask(labelled.truth(target, name)) for name in sorted(names)}
            masks = {n: mask for n, mask in masks.items() if cv2.countNonZero(mask) > _LEAST_PIXELS}
            if len(masks) < 2:
                continue
            is_thing = np.median([mask.mean() / 255 for mask in masks.values()]) < _LARGEST_THING
            kind = target if is_thing and uses[target] == 1 else f"{labelled.name}/{target}"
            first = len(self._views)
            self._views += [(self._frame(labelled, name), mask) for name, mask in masks.items()]
            views = list(range(first, len(self._views)))
            tasks.append(Task(kind, labelled.name, views, bool(is_thing)))
        return tasks

    def _frame(self, labelled: LabelledSet, name: str) -> int:
        if (labelled, name) not in self._frames:
            frame = labelled.frame(name).reduced()
            live = live_modalities(frame)
            self._frames[labelled, name] = len(self._pictures)
            self._pictures.append(_stored_picture(frame, live))
            self._facts.append((frame.size[0] / frame.size[1], "thermal" in live, "depth" in live))
        return self._frames[labelled, name]


def _pools(labelled: LabelledSet) -> list[tuple[str, set[str]]]:
    """Targets, each with frames in which it means one class.

    Episodes that share no frame may be about different classes under one name, as in VDT.
    """
    pools: list[tuple[str, set[str]]] = []
    for episode in labelled.episodes:
        names = {mark.frame for mark in episode.samples} | set(episode.score)
        joined = [pool for pool in pools if pool[0] == episode.target and pool[1] & names]
        pools = [pool for pool in pools if pool not in joined]
        pools.append((episode.target, names.union(*(pool[1] for pool in joined))))
    in_episodes = {target for target, _ in pools}
    for folder in sorted(labelled.folder.glob("masks/*")):
        if folder.name not in in_episodes:
            pools.append((folder.name, set(pictures_by_stem(folder)) & set(labelled.names)))
    return pools


def _stored_mask(truth: np.ndarray) -> np.ndarray:
    return resized(truth.astype(np.uint8) * 255, STORED_SIZE, cv2.INTER_AREA)


def _stored_picture(frame: Frame, modalities: tuple[str, ...]) -> Tensor:
    raw = raw_images(frame, STORED_SIZE, modalities)
    thermal = depth = torch.zeros_like(raw["color"][:, :1])
    if "thermal" in raw:
        thermal = normalised({"thermal": raw["thermal"]})["thermal"]
    if "depth" in raw:
        depth = (raw["depth"] / raw["depth"].max().clamp(min=1e-3) * 255).ceil() / 255
    return (torch.cat([raw["color"], thermal, depth], 1)[0] * 255).round().byte().contiguous()


def _centre(mask: np.ndarray) -> np.ndarray:
    """The point deepest inside the mask. The centroid of two objects may lie on neither."""
    deepest = cv2.minMaxLoc(cv2.distanceTransform(mask, cv2.DIST_L1, 3))[3]
    return np.array(deepest) / STORED_SIZE * 2 - 1
