"""Searches for settings: the road paper's procedure for `hs`, and its like for other methods."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from ..frame import Frame, resized, size_of
from ..methods.hs.histogram import back_project, learn
from ..methods.hs.predictor import working_hsv
from ..model import Model
from ..segmenter import Segmenter
from .episode import Episode
from .metrics import distinction, iou
from .sets import LabelledSet


@dataclass(frozen=True, eq=False)
class Trial:
    """A taught model and the frames to score it on, with their truths, all at the reduced size."""

    model: Model
    frames: list[tuple[Frame, np.ndarray]]


@dataclass(frozen=True)
class Stage:
    """One grid of settings, and the measure that picks its best point."""

    measure: str
    axes: Mapping[str, Sequence[float]]


@dataclass(frozen=True, eq=False)
class Sweep:
    """`scores` has one axis for each of the stage's."""

    stage: Stage
    scores: np.ndarray

    @property
    def best(self) -> dict[str, float]:
        point = np.unravel_index(self.scores.argmax(), self.scores.shape)
        return {
            name: values[int(i)]
            for (name, values), i in zip(self.stage.axes.items(), point, strict=True)
        }


_THRESHOLDS = Stage("IoU", {"threshold": [step / 10 for step in range(1, 10)]})
STAGES = {
    "hs": (
        Stage("DT", {"hue_bins": (20, 40, 80, 100, 200), "saturation_bins": (10, 20, 40, 80, 100)}),
        Stage("IoU", {"beta": [step / 20 for step in range(21)]}),
    ),
    "adaptive": (
        Stage("IoU", {"tolerance": (0.6, 0.8, 1.0, 1.3, 1.7), "context": (0.0, 0.5, 1.0, 1.5)}),
        _THRESHOLDS,
    ),
    "neural": (_THRESHOLDS,),
}


def make_trial(labelled: LabelledSet, episode: Episode, start: Model, most: int) -> Trial:
    """A trial on at most `most` of the episode's frames, evenly spread."""
    frames = []
    for name in episode.score[:: -(-len(episode.score) // most)]:
        frame = labelled.frame(name).reduced()
        size = size_of(frame.color)
        truth = resized(labelled.truth(episode.target, name).view(np.uint8), size)
        frames.append((Frame(**frame.images, stamp=None, size=size), truth))
    return Trial(labelled.teach(start.copy(), episode), frames)


def mean_iou(trials: Sequence[Trial], settings: Mapping[str, float]) -> float:
    scores = []
    for trial in trials:
        segmenter = Segmenter(_configured(trial.model, settings))
        scores += [iou(segmenter.segment(frame).mask, truth) for frame, truth in trial.frames]
    return float(np.mean(scores))


def mean_distinction(trials: Sequence[Trial], settings: Mapping[str, float]) -> float:
    """DT of the bare back-projection, which is what the paper chooses M and N by."""
    bins = int(settings["hue_bins"]), int(settings["saturation_bins"])
    scores = []
    for trial in trials:
        state, target = trial.model.state, trial.model.targets[0]
        table = learn(state.samples_for(target), bins, state.prior_for(target))
        for frame, truth in trial.frames:
            projection = back_project(working_hsv(frame), table)
            small_truth = resized(truth, size_of(projection), cv2.INTER_NEAREST)
            scores.append(distinction(projection, small_truth))
    return float(np.mean(scores))


def search(
    trials: Sequence[Trial], watch: Callable[[list[dict[str, float]]], Iterable[dict[str, float]]]
) -> list[Sweep]:
    """Sweep each stage with the best settings of those before it. `watch` can show progress."""
    chosen: dict[str, float] = {}
    sweeps = []
    for stage in STAGES[trials[0].model.method]:
        measure = mean_distinction if stage.measure == "DT" else mean_iou
        points = [dict(zip(stage.axes, p, strict=True)) for p in product(*stage.axes.values())]
        scores = [measure(trials, chosen | point) for point in watch(points)]
        sweeps.append(Sweep(stage, np.reshape(scores, [len(v) for v in stage.axes.values()])))
        chosen |= sweeps[-1].best
    return sweeps


def _configured(model: Model, settings: Mapping[str, float]) -> Model:
    model = model.copy()
    model.configure(method=None, **settings)
    return model
