"""What each part of `adaptive` contributes: mean IoU with that one part switched off.

scripts/env python benchmarks/parts.py
"""

import math
from contextlib import ExitStack
from unittest.mock import patch

import cv2
from road_sets import ROADS, mean_iou, ours, print_scores, print_scores_head

WITHOUT = {
    "nothing": {},
    "erasing markings": {"features.MARKING_WIDTH": 1},
    "the grain axis": {"grid.GRAIN_BIN": math.inf},
    "the tint penalty": {"learning.TINT": 0},
    "the roughness penalty": {"learning.ROUGH": 0},
    "learning from the unmarked rest": {"learning.MIX": 0, "learning.LOOSE": 0},
    "the height in the frame": {"learning.ROWS": 0},
    "smoothing along a surface": {"smoothing.REACH": 0.3, "smoothing._WALL": 0},
    "the wide surroundings": {"surface.WIDE": 0},
    "snapping to edges": {"surface.FLOOD": 0},
    "thin roads": {"thin.WIDE_LEVEL": 99},
    "pins": {"pins.NEEDED": -math.inf},
    "undoing the light": {"light._WORTH_STARTING": math.inf},
}

if __name__ == "__main__":
    cv2.setNumThreads(1)
    print_scores_head("Without")
    for title, constants in WITHOUT.items():
        with ExitStack() as stack:
            for name, value in constants.items():
                stack.enter_context(patch(f"roadseg_ros.methods.adaptive.{name}", value))
            print_scores(title, [mean_iou(ours(), name) for name in ROADS])
