"""Mean IoU on the three flights, with every frame and sample going through a real node.

scripts/env python benchmarks/node_accuracy.py
"""

import itertools

import numpy as np
from node_feed import bench
from peers import opencv_recipe
from road_sets import FLIGHTS, mean_iou, print_head, print_row, road_set
from roadseg_ros.srv import LoadModel

from roadseg_ros.evaluation import iou
from roadseg_ros.nodes.harness import Drone, Graph

CASES = (
    ("adaptive", "empty", True),
    ("adaptive", "general", True),
    ("adaptive", "general", False),
    ("hs", "empty", True),
    ("hs", "general", True),
    ("hs", "general", False),
)


def score(drone, name, model, is_taught):
    labelled, scores = road_set(name), []
    for episode in labelled.episodes:
        assert drone.call(LoadModel, "load_model", name=model).success
        for mark in episode.samples if is_taught else ():
            drone.show(labelled.frame(mark.frame).color, next(STAMPS))
            assert drone.teach(mark.box, mark.positive).success
        for frame in episode.score:
            mask = drone.show(labelled.frame(frame).color, next(STAMPS))["mask"]
            scores.append(iou(mask, labelled.truth("road", frame)))
    return float(np.mean(scores))


# The sets' frames lie some way apart.
STAMPS = itertools.count(1)

if __name__ == "__main__":
    with bench(), Graph() as graph:
        drone = Drone(graph)
        print_head("Method", "Starting model", "Boxes", "rural", "brick", "crossing", "Mean")
        for method, model, is_taught in CASES:
            assert graph.set_parameter("roadseg", "method", method).successful
            scores = [score(drone, name, model, is_taught) for name in FLIGHTS]
            print_row(f"`{method}`", f"`{model}`", 8 * is_taught, *scores, np.mean(scores))
        scores = [mean_iou(opencv_recipe, name) for name in FLIGHTS]
        print_row("OpenCV recipe, no node", "", 1, *scores, np.mean(scores))
