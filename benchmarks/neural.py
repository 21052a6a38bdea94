"""The neural method's mean IoU, each set scored by weights that were trained without it.

    scripts/env --with neural python benchmarks/neural.py FOLDER [TABLE]...

FOLDER holds the weights that neural_train.sh makes: `light` for folds a, b and c, and each of the
other variants for fold b. The tables are fast, fine, seen, sensors, marks and recipes.
"""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import cv2
import numpy as np
from road_sets import FLIGHTS, STREETS, print_head, print_row, road_set

from roadseg_ros import Frame, Model, Segmenter
from roadseg_ros.evaluation import iou
from roadseg_ros.media.pictures import read_mask
from roadseg_ros.methods.neural.backbone import Backbone
from roadseg_ros.methods.neural.engine import SHIPPED_WEIGHTS, using_weights

VDT = ("vdt_fold0", "vdt_fold1", "vdt_fold3")
FOLDS = {
    "a": ("vdt_fold0", "uav_rural", "street_day"),
    "b": ("vdt_fold1", "uav_brick", "thermal_street"),
    "c": ("vdt_fold3", "uav_crossing", "street_dusk"),
}
ALL_SENSORS = ("color", "thermal", "depth")
OBJECT_TITLES = ("VDT", "Street, 1 shot", "5 shots", "10 shots")
FAILURES = ("False alarms", "VDT objects missed")
FAST, FINE = 300, 768
RECIPES = ("untrained", "short", "plain", "cross-entropy", "bootstrapped", "dice", "resnet-50")


def remembering(forward):
    """The backbone is frozen, so its tokens of a picture serve all weights."""
    known = {}

    def remembered(backbone, rgb):
        key = backbone.token_shape, hash(rgb.numpy().tobytes())
        if key not in known:
            known[key] = forward(backbone, rgb)
        return known[key]

    return remembered


def outline(mask):
    return [{"mask": mask}, {"mask": ~mask, "positive": False}]


def lone_outline(mask):
    return [{"mask": mask}]


def boxes_around(mask):
    stats = cv2.connectedComponentsWithStats(mask.astype(np.uint8))[2]
    return [{"box": tuple(row[:4])} for row in stats[1:]]


def episode_masks(labelled, episode, frames, *, tokens=FAST, marks=outline, **sensors):
    """The masks of `frames`. `taught` and `seen` name the sensors of the samples and the frames."""

    def frame(name, role):
        kept = sensors.get(role, ALL_SENSORS)
        return Frame(**{key: i for key, i in labelled.frame(name).images.items() if key in kept})

    model = Model("neural", tokens=tokens)
    for mark in episode.samples:
        box = [{"box": mark.box, "positive": mark.positive}]
        for region in marks(read_mask(mark.mask)) if mark.mask else box:
            model.add_sample(frame(mark.frame, "taught"), target=episode.target, **region)
    segmenter = Segmenter(model)
    return [segmenter.segment(frame(name, "seen")).mask for name in frames]


def weights_for(variant, name):
    if variant == "shipped":
        return using_weights(SHIPPED_WEIGHTS)
    fold = next(fold for fold, names in FOLDS.items() if name in names)
    return using_weights(Path(sys.argv[1]) / f"{variant}-{fold}.safetensors")


@cache
def scores(name, variant="light", shots=None, negatives=True, **options):
    labelled, found = road_set(name), []
    with weights_for(variant, name):
        for episode in labelled.episodes:
            if shots in (None, len(episode.samples)):
                kept = tuple(mark for mark in episode.samples if negatives or mark.positive)
                masks = episode_masks(
                    labelled, replace(episode, samples=kept), episode.score, **options
                )
                truths = (labelled.truth(episode.target, frame) for frame in episode.score)
                found += map(iou, masks, truths)
    return found


def object_scores(**options):
    vdt = fmean(score for name in VDT for score in scores(name, **options))
    return vdt, *(fmean(scores("thermal_street", shots=n, **options)) for n in (1, 5, 10))


def road_scores(**options):
    groups = (FLIGHTS, STREETS)
    return [fmean(fmean(scores(name, **options)) for name in names) for names in groups]


def false_alarms(variant="light", **options):
    """Of thermal_street's frames without the target, the share with over 0.1% marked; 5 shots."""
    labelled, alarms = road_set("thermal_street"), []
    with weights_for(variant, labelled.name):
        for episode in (each for each in labelled.episodes if len(each.samples) == 5):
            empty = [n for n in labelled.names if not labelled.truth(episode.target, n).any()]
            masks = episode_masks(labelled, episode, empty, **options)
            alarms += [(mask > 0).mean() > 0.001 for mask in masks]
    return f"{sum(alarms)} of {len(alarms)}"


def print_overall(title, **options):
    print_head("", *OBJECT_TITLES, "Flights", "Streets", *FLIGHTS, *STREETS, *FAILURES)
    each = [fmean(scores(name, **options)) for name in FLIGHTS + STREETS]
    means = *object_scores(**options), *road_scores(**options)
    missed = [score < 0.01 for name in VDT for score in scores(name, **options)]
    print_row(title, *means, *each, false_alarms(**options), f"{sum(missed)} of {len(missed)}")


def print_sensors():
    print_head("Samples", "Frames", *OBJECT_TITLES)
    color, both = ALL_SENSORS[:1], ALL_SENSORS[:2]
    for taught, seen in ((color, color), (both, both), (ALL_SENSORS, color)):
        print_row(", ".join(taught), ", ".join(seen), *object_scores(taught=taught, seen=seen))


def print_marks():
    print_head("Marks", *OBJECT_TITLES, "Flights", "Streets")
    print_row("positives alone", *object_scores(marks=lone_outline), *road_scores(negatives=False))
    print_row("a box around each object", *object_scores(marks=boxes_around), "", "")


def print_recipes():
    objects, flight, street = FOLDS["b"]
    print_head("Variant", objects, "Street, 5 shots", flight)
    for variant in (*RECIPES, "light"):
        columns = scores(objects, variant), scores(street, variant, 5), scores(flight, variant)
        print_row(variant, *map(fmean, columns))


TABLES = {
    "fast": lambda: print_overall(f"{FAST} tokens"),
    "fine": lambda: print_overall(f"{FINE} tokens", tokens=FINE),
    "seen": lambda: print_overall("the shipped weights, on their own data", variant="shipped"),
    "sensors": print_sensors,
    "marks": print_marks,
    "recipes": print_recipes,
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(TABLES):
        sys.exit(__doc__)
    with patch.object(Backbone, "forward", remembering(Backbone.forward)):
        for table in sys.argv[2:] or TABLES:
            TABLES[table]()
