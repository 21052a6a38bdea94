"""How `adaptive` holds up: fewer boxes, corrections, changed light, obstacles, calibration, drift.

scripts/env python benchmarks/robustness.py [SECTION...]
"""

import sys
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from matplotlib.figure import Figure
from road_sets import (
    FLIGHTS,
    ROADS,
    examples_of,
    mean_iou,
    ours,
    print_head,
    print_row,
    print_scores,
    print_scores_head,
    road_set,
    taught,
)

from roadseg_ros import Model, Segmenter
from roadseg_ros.evaluation import iou

GAINS = {  # blue, green, red
    "exposure −30%": (0.7, 0.7, 0.7),
    "exposure +30%": (1.3, 1.3, 1.3),
    "red +10%, blue −10%": (0.9, 1, 1.1),
    "red −10%, blue +10%": (1.1, 1, 0.9),
    "red +10%": (1, 1, 1.1),
    "green −10%": (1, 0.9, 1),
}
PLOT = Path(__file__).parents[1] / "docs/images/reliability.png"


def episodes(name):
    labelled = road_set(name)
    for episode in labelled.episodes:
        yield labelled, episode, taught(examples_of(labelled, episode), Model())


def results(labelled, episode, model):
    segmenter = Segmenter(model)
    for frame in episode.score:
        yield frame, segmenter.segment(labelled.frame(frame)), labelled.truth("road", frame)


def budgets():
    print_scores_head("Taught with")
    general = ours(lambda: Model.load("general"))
    for title, learn, budget in (
        ("4 positive and 4 negative boxes", ours(), (4, 4)),
        ("3 positive, 1 negative", ours(), (3, 1)),
        ("4 positive", ours(), (4, 0)),
        ("1 positive", ours(), (1, 0)),
        ("`general`, 4 and 4", general, (4, 4)),
        ("`general`, untaught", general, (0, 0)),
    ):
        print_scores(title, [mean_iou(learn, name, budget=budget) for name in ROADS])


def light():
    print_scores_head("Light after teaching")
    for title, gain in GAINS.items():
        change = partial(cv2.multiply, src2=(*gain, 0))
        print_scores(title, [mean_iou(ours(), name, change=change) for name in ROADS])


def largest_error(labelled, episode, model):
    """A box on the largest error: of the episode's size, or less if the error is narrower."""
    worst = (0,)
    for frame, result, truth in results(labelled, episode, model):
        for positive in (True, False):
            error = ((result.mask > 0) != truth) & (truth == positive)
            count, labels, stats, _ = cv2.connectedComponentsWithStats(error.view(np.uint8))
            if count > 1 and (area := stats[1:, cv2.CC_STAT_AREA]).max() > worst[0]:
                worst = area.max(), frame, positive, labels == 1 + area.argmax()
    _, frame, positive, error = worst
    room = cv2.distanceTransform(np.pad(error, 1).view(np.uint8), cv2.DIST_C, 3)[1:-1, 1:-1]
    y, x = np.unravel_index(room.argmax(), room.shape)
    half = min(episode.samples[0].box[2] // 2, int(room.max()))
    return labelled.frame(frame).color, (x - half, y - half, 2 * half, 2 * half), positive


def corrections():
    before, after = [], []
    for name in ROADS:
        first, last = [], []
        for labelled, episode, model in episodes(name):
            first += [iou(r.mask, truth) for _, r, truth in results(labelled, episode, model)]
            for _ in range(4):
                taught([largest_error(labelled, episode, model)], model)
            last += [iou(r.mask, truth) for _, r, truth in results(labelled, episode, model)]
        before.append(np.mean(first))
        after.append(np.mean(last))
    print_scores_head("Corrections")
    print_scores("before", before)
    print_scores("after four more boxes", after)
    groups = [0], [1], [2], [0, 1, 2], [3], [4], [3, 4]
    errors = [[1 - np.take(scores, group).mean() for scores in (before, after)] for group in groups]
    print_row("error gone", *(f"{1 - left / error:.0%}" for error, left in errors))


def roadless_crops(labelled, frame):
    """Crops of half the width and height, on a 5×5 grid, that hold no road."""
    image, truth = labelled.frame(frame).color, labelled.truth("road", frame)
    height, width = truth.shape[0] // 2, truth.shape[1] // 2
    for y in range(0, height + 1, height // 4):
        for x in range(0, width + 1, width // 4):
            if not truth[y : y + height, x : x + width].any():
                yield image[y : y + height, x : x + width]


def small_crops(labelled, frame):
    """The sixteenths of the frame that hold no road."""
    image, truth = labelled.frame(frame).color, labelled.truth("road", frame)
    for rows, true_rows in zip(np.vsplit(image, 4), np.vsplit(truth, 4), strict=True):
        for crop, road in zip(np.hsplit(rows, 4), np.hsplit(true_rows, 4), strict=True):
            if not road.any():
                yield crop


def false_road():
    print_head("Marked as road", "Roadless quarters", "Roadless sixteenths", "Obstacle pixels")
    for name in FLIGHTS:
        shares = {roadless_crops: [], small_crops: []}
        marked = area = 0
        for labelled, episode, model in episodes(name):
            for frame, result, _ in results(labelled, episode, model):
                obstacles = labelled.truth("obstacle", frame)
                marked += np.count_nonzero(result.mask[obstacles])
                area += np.count_nonzero(obstacles)
                for cut, own in shares.items():
                    own += [Segmenter(model).segment(c).road_share for c in cut(labelled, frame)]
        crops = (f"{np.mean(own):.1%} of {len(own)}" if own else "none" for own in shares.values())
        print_row(name, *crops, f"{marked / area:.0%}")


def familiarity():
    print_head("Frames trusted: taught on, shown", *ROADS)
    for name in ROADS:
        trusted = {other: [] for other in ROADS}
        for _, _, model in episodes(name):
            for other, own in trusted.items():
                shown = road_set(other)
                own += [r.trusted for _, r, _ in results(shown, shown.episodes[0], model)]
        print_row(name, *(f"{np.mean(own):.0%}" for own in trusted.values()))


def calibration():
    figure = Figure(figsize=(5, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linewidth=1)
    print_head("Set", "Expected calibration error")
    for name in ROADS:
        counts, roads = np.zeros((2, 256))
        for taught_episode in episodes(name):
            for _, result, truth in results(*taught_episode):
                levels = result.probability[::4, ::4].ravel()
                counts += np.bincount(levels, minlength=256)
                roads += np.bincount(levels, truth[::4, ::4].ravel(), 256)
        binned = np.stack([counts, counts * np.arange(256) / 255, roads]).reshape(3, 8, 32).sum(2)
        count, said, seen = binned
        axes.plot(said / count, seen / count, marker="o", label=name)
        print_row(name, np.abs(said - seen).sum() / count.sum())
    axes.set(xlabel="probability given", ylabel="share that is road")
    axes.legend()
    figure.savefig(PLOT, dpi=100)


def drift():
    labelled, episode, model = next(episodes("uav_rural"))
    segmenter = Segmenter(model)
    frames = [labelled.frame(name).color for name in episode.score]
    roadless = [cv2.resize(frame[:, 900:], (1280, 720)) for frame in frames]
    elsewhere = [road_set("uav_brick").frame(name).color for name in road_set("uav_brick").names]

    def score():
        truths = (labelled.truth("road", name) for name in episode.score)
        return np.mean([iou(segmenter.segment(f).mask, next(truths)) for f in frames])

    before, stream = score(), frames + 3 * roadless + elsewhere
    for index in range(10_000):
        segmenter.segment(stream[index % len(stream)])
    print_head("IoU at first", "The same frames after 10,000 others")
    print_row(before, score())


SECTIONS = (budgets, corrections, light, false_road, familiarity, calibration, drift)

if __name__ == "__main__":
    cv2.setNumThreads(1)
    for section in SECTIONS:
        if section.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            section()
