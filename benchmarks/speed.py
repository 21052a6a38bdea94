"""The library's time a frame on one thread, beside its peers; and the time that an edit takes.

scripts/env python benchmarks/speed.py
"""

import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from peers import opencv_recipe, road_paper
from road_sets import examples_of, print_head, print_row, road_set, taught

from roadseg_ros import Model, Segmenter

CASES = (
    ("adaptive", (640, 480), "OpenCV recipe", opencv_recipe),
    ("adaptive", (1280, 720), "OpenCV recipe", opencv_recipe),
    ("adaptive", (1920, 1080), "OpenCV recipe", opencv_recipe),
    ("adaptive", (3840, 2160), "OpenCV recipe", opencv_recipe),
    ("adaptive", (7680, 4320), "OpenCV recipe", opencv_recipe),
    ("hs", (1024, 1024), "road paper, full size", road_paper),
    ("hs", (1920, 1080), "road paper, full size", road_paper),
)


def footage(size):
    """The first episode of uav_rural at `size`: its examples, and twelve frames."""
    labelled = road_set("uav_rural")
    episode = labelled.episodes[0]
    scale = np.tile(np.divide(size, labelled.frame(episode.score[0]).size), 2)
    examples = [
        (cv2.resize(image, size), tuple(box * scale), positive)
        for image, box, positive in examples_of(labelled, episode)
    ]
    return examples, [cv2.resize(labelled.frame(name).color, size) for name in episode.score[:12]]


def milliseconds(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - started)


def median_times(segmenters, frames, rounds=3):
    """The segmenters take turns, so that a busy moment costs each of them alike."""
    times = [[] for _ in segmenters]
    for _ in range(rounds):
        for segment, own in zip(segmenters, times, strict=True):
            own += [milliseconds(segment, frame) for frame in frames]
    return [np.median(own) for own in times]


def both_outputs(model):
    segmenter = Segmenter(model)

    def segment(image):
        result = segmenter.segment(image)
        return result.mask, result.probability

    return segment


def print_frame_times():
    print_head("Method", "Size", "ms", "Peer", "Its ms", "Ratio")
    for method, size, title, peer in CASES:
        examples, frames = footage(size)
        segmenters = [both_outputs(taught(examples, Model(method))), peer(examples)]
        own, other = median_times(segmenters, frames, rounds=5 if size[0] < 4000 else 2)
        cells = f"{own:.1f}", title, f"{other:.1f}", f"{other / own:.1f}×"
        print_row(f"`{method}`", "{}×{}".format(*size), *cells)


def print_edit_times(folder):
    print_head("Method", "Samples", "Their frames", "Edit to new mask, ms", "Save, ms", "Load, ms")
    examples, frames = footage((1920, 1080))
    for method in ("adaptive", "hs"):
        for count, per_frame in ((8, 4), (50, 1), (500, 1)):
            model = Model(method)
            for index in range(count):
                image, box, positive = examples[index % len(examples)]
                image[:3, :3] = (*divmod(index // per_frame, 256), 0)  # another frame
                model.add_sample(image, box=box, positive=positive)
            segment = both_outputs(model)
            segment(frames[0])

            def edit(image, model=model, segment=segment):
                model.add_sample(image, box=(1700, 500, 96, 96), positive=False)
                segment(image)
                model.undo()

            edit_time = np.median([milliseconds(edit, frame) for frame in frames])
            path = folder / "model.npz"
            file_times = milliseconds(model.save, path), milliseconds(Model.load, path)
            stored = len({sample.frame for sample in model.samples})
            print_row(f"`{method}`", count, stored, *map(round, (edit_time, *file_times)))


if __name__ == "__main__":
    cv2.setNumThreads(1)
    print_frame_times()
    with tempfile.TemporaryDirectory() as scratch:
        print_edit_times(Path(scratch))
