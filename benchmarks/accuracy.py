"""Every method and peer on the road sets, with its time a frame at 1080p on one thread.

scripts/env --with peers --with neural python benchmarks/accuracy.py [PART_OF_A_NAME...]
"""

import sys

import cv2
import torch
from peers import PEERS
from road_sets import ROADS, mean_iou, ours, print_scores, print_scores_head
from speed import footage, median_times
from threadpoolctl import threadpool_limits

from roadseg_ros import Model

METHODS = PEERS | {"`hs`": ours(lambda: Model("hs")), "`adaptive`": ours()}

if __name__ == "__main__":
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    threadpool_limits(1)
    examples, frames = footage((1920, 1080))
    print_scores_head("Method", "ms at 1080p")
    for title, learn in METHODS.items():
        if any(part in title for part in sys.argv[1:] or [""]):
            (milliseconds,) = median_times([learn(examples)], frames)
            print_scores(title, [mean_iou(learn, name) for name in ROADS], f"{milliseconds:.1f}")
