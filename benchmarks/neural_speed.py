"""The neural method's time on two threads at 640x480, beside the DINOv2 peer.

scripts/env --with neural --with peers python benchmarks/neural_speed.py
"""

import cv2
import numpy as np
import torch
from peers import dinov2
from road_sets import print_head, print_row, road_set
from speed import both_outputs, median_times, milliseconds

from roadseg_ros import Model

SIZES = (300, 768)
BOX, OTHER_BOX = (300, 200, 64, 64), (40, 380, 64, 64)


def peer_on_both(frame):
    """The peer makes one pass for each modality. Its classifier's time is negligible."""
    segment = dinov2([(frame.color, BOX, True), (frame.color, OTHER_BOX, False)])
    return lambda each: (segment(each.color), segment(cv2.merge([each.thermal] * 3)))


def edit_time(model, frames):
    """From a sample on a new frame to the mask that follows it."""
    segment = both_outputs(model)
    segment(frames[0])

    def edit(frame):
        model.add_sample(frame, box=OTHER_BOX, positive=False, target=model.targets[0])
        segment(frame)
        model.undo()

    return np.median([milliseconds(edit, frame) for frame in frames[:3]])


def crowded(model, samples):
    """`model` with more boxes on the frames that it has."""
    model, random = model.copy(), np.random.default_rng(0)
    while len(model.samples) < samples:
        frame = model.samples[len(model.samples) % 20].frame
        box = (*random.integers(0, 400, 2), 32, 32)
        model.add_sample(frame, box=box, positive=False, target=model.targets[0])
    return model


def main():
    street = road_set("thermal_street")
    episode = next(episode for episode in street.episodes if len(episode.samples) == 10)
    frames = [street.frame(name) for name in episode.score[:8]]
    models = [street.teach(Model("neural", tokens=tokens), episode) for tokens in SIZES]
    segmenters = [*map(both_outputs, models), peer_on_both(frames[0])]
    for segment in segmenters:
        segment(frames[0])
    *own_times, peer_time = median_times(segmenters, frames)
    print_head("Method", "ms", "fps", "Against the peer", "New sample, ms", "At 500 samples")
    for tokens, model, time in zip(SIZES, models, own_times, strict=True):
        edits = (round(edit_time(each, frames)) for each in (model, crowded(model, 500)))
        speeds = round(time), f"{1000 / time:.1f}", f"{peer_time / time:.1f}×"
        print_row(f"`neural`, {tokens} tokens", *speeds, *edits)
    print_row("DINOv2 peer", round(peer_time), f"{1000 / peer_time:.1f}", "", "", "")


if __name__ == "__main__":
    torch.set_num_threads(2)
    main()
