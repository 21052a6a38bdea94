"""Centre lines on the real flights. They have no poses, so the lines are in image terms.

scripts/env python benchmarks/mapper_real.py [PICTURE]
"""

import sys

import cv2
import numpy as np
from road_sets import FLIGHTS, examples_of, print_head, print_row, road_set, taught

from roadseg_ros import Model, Segmenter
from roadseg_ros.ground.in_image import trace_in_image
from roadseg_ros.ground.tracer import Tracer


def line_in(probability):
    """Each frame stands alone, because these are far apart."""
    return trace_in_image(Tracer(steady=False), probability, 0.5)


def drawn(color, trace):
    picture = cv2.resize(color, (320, 180), interpolation=cv2.INTER_AREA)
    if trace:
        pixels = np.rint(trace.line.points * (320, -320) + (0, 180)).astype(np.int32)
        cv2.polylines(picture, [pixels], False, (0, 255, 255), 2, cv2.LINE_AA)
    return picture


def measure(name):
    labelled, found, errors, pictures = road_set(name), [], [], []
    episode = labelled.episodes[0]
    segmenter = Segmenter(taught(examples_of(labelled, episode), Model()))
    for frame in episode.score:
        color = labelled.frame(frame).color
        ours = line_in(segmenter.segment(color).probability)
        true = line_in((labelled.truth("road", frame) > 0) * np.uint8(255))
        found.append((bool(true), bool(ours), bool(true and ours)))
        if ours and true:
            aside = [abs(true.line.locate(point)[1]) for point in ours.line.points]
            errors.append(100 * np.mean(aside) / true.bearing.width)
        pictures.append(drawn(color, ours))
    spread = f"{np.median(errors):.1f} ({max(errors):.1f})" if errors else ""
    print_row(name, len(found), *np.sum(found, 0), spread)
    chosen = [pictures[index] for index in np.linspace(0, len(pictures) - 1, 12).astype(int)]
    return np.vstack([np.hstack(chosen[:6]), np.hstack(chosen[6:])])


if __name__ == "__main__":
    print_head(
        "Flight",
        "Frames",
        "With a line in the labels",
        "In the segmenter's output",
        "In both",
        "Apart, % of the width: median (worst)",
    )
    sheet = np.vstack([measure(name) for name in FLIGHTS])
    if sys.argv[1:]:
        cv2.imwrite(sys.argv[1], sheet)
