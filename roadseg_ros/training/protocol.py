"""Scores weights on episodes, by target and by the number of shots."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from ..evaluation import LabelledSet
from ..evaluation.scoring import Outcome


def iou_by_shots(
    labelled: LabelledSet, outcomes: Iterable[Outcome]
) -> dict[tuple[str, int], float]:
    """The mean IoU for each target and number of sample frames, over all the set's episodes."""
    scores = defaultdict(list)
    for outcome in outcomes:
        episode = labelled.episodes[outcome.score.episode]
        shots = len({mark.frame for mark in episode.samples})
        scores[episode.target, shots].append(outcome.score.scores.iou)
    return {key: fmean(values) for key, values in sorted(scores.items())}
