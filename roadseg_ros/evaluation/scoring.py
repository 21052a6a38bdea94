"""Runs episodes, and sums up their frames."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import MediaError, ModelError
from ..frame import size_of
from ..methods import predictor_for
from ..model import Model
from ..result import Result
from ..segmenter import Segmenter
from .episode import Episode
from .metrics import Scores, mean_scores, score
from .sets import LabelledSet


@dataclass(frozen=True)
class FrameScore:
    episode: int
    frame: str
    scores: Scores
    milliseconds: float
    trusted: bool


@dataclass(frozen=True, eq=False)
class Outcome:
    """One scored frame, with the images that a `FrameScore` is too long-lived to hold."""

    score: FrameScore
    result: Result
    truth: np.ndarray


def run_episodes(
    labelled: LabelledSet, episodes: Sequence[Episode], start: Model
) -> Iterator[Outcome]:
    """Teach a copy of `start` for each episode, and segment its frames with a new segmenter.

    The time covers the full-size mask and probability, but not reading the files or fitting.
    """
    for number, episode in enumerate(episodes):
        model = labelled.teach(start.copy(), episode)
        if episode.target not in model.targets or not model.state.knows(episode.target):
            raise ModelError(f"nothing teaches the target {episode.target!r} in {labelled.name}")
        predictor_for(model.state)
        segmenter = Segmenter(model)
        for name in episode.score:
            frame, truth = labelled.frame(name), labelled.truth(episode.target, name)
            if size_of(truth) != frame.size:
                sizes = "{}x{}, but its picture is {}x{}".format(*size_of(truth), *frame.size)
                raise MediaError(f"the mask {name} in {labelled.name} is {sizes}")
            started = time.perf_counter()
            result = _of_target(segmenter.segment(frame), episode.target)
            mask, probability = result.mask, result.probability
            milliseconds = 1000 * (time.perf_counter() - started)
            scores = score(mask, probability, truth)
            scored = FrameScore(number, name, scores, milliseconds, result.trusted)
            yield Outcome(scored, result, truth)


def summary(frames: Sequence[FrameScore]) -> dict[str, Any]:
    """Mean scores, and the median time."""
    return {
        "frames": len(frames),
        **mean_scores([frame.scores for frame in frames])._asdict(),
        "ms": float(np.median([frame.milliseconds for frame in frames])),
    }


def _of_target(result: Result, target: str) -> Result:
    index = result.targets.index(target)
    return replace(result, planes=result.planes[index:], targets=result.targets[index:])
