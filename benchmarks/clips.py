"""`adaptive` on the two unlabelled clips: its flicker, and overlays to look at.

scripts/env python benchmarks/clips.py FOLDER_FOR_PICTURES
"""

import sys
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from road_sets import data_folder, print_head, print_row, taught

from roadseg_ros import Model, Segmenter

# Boxes on each clip's first frame: positives, then negatives.
HIGHWAY = (
    [(1085, 600, 36, 36), (1180, 570, 30, 30), (1085, 345, 18, 18), (880, 288, 24, 8)],
    [(400, 450, 64, 64), (680, 620, 64, 64), (60, 220, 64, 64), (980, 200, 64, 64)],
)
WALKWAY = (
    [(60, 140, 64, 64), (950, 560, 64, 64), (690, 440, 64, 64), (560, 30, 48, 48)],
    [(820, 140, 64, 64), (130, 500, 64, 64), (330, 560, 64, 64), (660, 115, 40, 30)],
)
SHADOW = (560, 400, 64, 64)
CASES = {
    "highway": ("highway_oblique", HIGHWAY),
    "walkway": ("walkway_shadows", WALKWAY),
    "walkway with a shadow box": ("walkway_shadows", ([*WALKWAY[0], SHADOW], WALKWAY[1])),
}


def clip(name):
    video = cv2.VideoCapture(str(data_folder() / "clips" / f"{name}.mp4"))
    return [video.read()[1] for _ in range(int(video.get(cv2.CAP_PROP_FRAME_COUNT)))]


def examples(frame, boxes):
    positives, negatives = boxes
    return [(frame, box, True) for box in positives] + [(frame, box, False) for box in negatives]


def flicker(frames, masks):
    """The share of pixels whose label changes from a frame to the next, following optical flow."""
    size, flow, shares = (640, 360), cv2.DISOpticalFlow_create(), []
    greys = [cv2.resize(cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY), size) for frame in frames]
    masks = [cv2.resize(mask, size) for mask in masks]
    pixels = np.indices(size[::-1], np.float32)[::-1].transpose(1, 2, 0)
    for (before, after), (was, now) in zip(pairwise(greys), pairwise(masks), strict=True):
        source = pixels + flow.calc(after, before, None)
        moved = cv2.remap(was, source, None, cv2.INTER_NEAREST, now.copy(), cv2.BORDER_TRANSPARENT)
        shares.append(np.mean((moved > 127) != (now > 127)))
    return np.mean(shares)


def tinted(frame, mask):
    return np.where(mask[..., None] > 0, frame // 2 + np.uint8((0, 127, 0)), frame)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print_head("Clip", "Road share", "Flicker", "With `steadiness` 0")
    for title, (name, boxes) in CASES.items():
        frames, flickers = clip(name), []
        for model in (Model(steadiness=0), Model()):
            segmenter = Segmenter(taught(examples(frames[0], boxes), model))
            masks = [segmenter.segment(frame).mask for frame in frames]
            flickers.insert(0, f"{flicker(frames, masks):.2%}")
        print_row(title, f"{np.mean(masks) / 255:.0%}", *flickers)
        shown = [tinted(frames[index], masks[index]) for index in (0, len(frames) // 2, -1)]
        cv2.imwrite(str(Path(sys.argv[1]) / f"{title}.png"), np.vstack(shown))
