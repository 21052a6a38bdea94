"""Metrics, labelled sets and parameter search."""

from .episode import Episode, Mark
from .metrics import Scores, distinction, iou, mean_scores, score
from .scoring import run_episodes
from .sets import LabelledSet

__all__ = [
    "Episode",
    "LabelledSet",
    "Mark",
    "Scores",
    "distinction",
    "iou",
    "mean_scores",
    "run_episodes",
    "score",
]
