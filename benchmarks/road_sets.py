"""The five road sets under ROADSEG_DATA, held in memory, and what their benchmarks share."""

import os
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from roadseg_ros import Model, Segmenter
from roadseg_ros.evaluation import LabelledSet, iou

FLIGHTS = ("uav_rural", "uav_brick", "uav_crossing")
STREETS = ("street_day", "street_dusk")
ROADS = FLIGHTS + STREETS


class CachedSet(LabelledSet):
    frame = cache(LabelledSet.frame)
    truth = cache(LabelledSet.truth)


def data_folder():
    if not os.environ.get("ROADSEG_DATA"):
        sys.exit("set ROADSEG_DATA to the folder of labelled sets")
    return Path(os.environ["ROADSEG_DATA"])


@cache
def road_set(name):
    return CachedSet(data_folder() / name)


def examples_of(labelled, episode):
    return [(labelled.frame(m.frame).color, m.box, m.positive) for m in episode.samples]


def with_budget(episode, positives, negatives):
    """The episode with only its first few boxes of each sign."""
    kept = [mark for mark in episode.samples if mark.positive][:positives]
    kept += [mark for mark in episode.samples if not mark.positive][:negatives]
    return replace(episode, samples=tuple(kept))


def taught(examples, model):
    for image, box, positive in examples:
        model.add_sample(image, box=box, positive=positive)
    return model


def ours(make_model=Model):
    """One of our methods, in the form of a peer."""

    def learn(examples):
        segmenter = Segmenter(taught(examples, make_model()))

        def segment(image):
            return segmenter.segment(image).mask

        return segment

    return learn


def mean_iou(learn, name, *, budget=(4, 4), change=lambda image: image):
    labelled, scores = road_set(name), []
    for episode in labelled.episodes:
        segment = learn(examples_of(labelled, with_budget(episode, *budget)))
        for frame in episode.score:
            found = segment(change(labelled.frame(frame).color))
            scores.append(iou(found, labelled.truth("road", frame)))
    return float(np.mean(scores))


def print_head(*titles):
    print("\n| " + " | ".join(titles) + " |\n" + "|---" * len(titles) + "|")


def print_row(*cells):
    text = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("| " + " | ".join(text) + " |", flush=True)


def print_scores_head(title, *more):
    print_head(title, "rural", "brick", "crossing", "flights", "day", "dusk", "streets", *more)


def print_scores(title, scores, *more):
    flights, streets = scores[:3], scores[3:]
    print_row(title, *flights, np.mean(flights), *streets, np.mean(streets), *more)
