"""Metrics, labelled sets and parameter search."""

from .metrics import Scores, distinction, iou, mean_scores, score
from .sets import Episode, LabelledSet, Mark

__all__ = [
    "Episode",
    "LabelledSet",
    "Mark",
    "Scores",
    "distinction",
    "iou",
    "mean_scores",
    "score",
]
