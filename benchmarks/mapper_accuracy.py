"""Centre line, width and grid against the truth, on generated flights at 20 m, over real topics.

scripts/env python benchmarks/mapper_accuracy.py [--seed N]
"""

import argparse

import numpy as np
from node_feed import bench
from road_sets import print_head, print_row

from roadseg_ros import Model
from roadseg_ros.nodes.harness import Graph
from roadseg_ros.nodes.harness.survey import Survey, grid_iou
from roadseg_ros.synthetic import Flight, pick_boxes


def start_segmenter(graph, flight, folder):
    """Taught before take-off: four boxes of road and four of background, and two of a roof."""
    model, first, hamlet = Model(), flight[0], flight.shot(flight.pose(140 / flight.speed))
    marks = [(first, first.road, 4, True), (first, first.road == 0, 4, False)]
    for shot, area, count, positive in [*marks, (hamlet, hamlet.roofs, 2, False)]:
        for box in pick_boxes(area, count):
            model.add_sample(shot.color, box=box, positive=positive)
    model.save(folder / "flight.npz")
    graph.start("segmenter", parameters={"model": str(folder / "flight.npz")})


def rms(errors):
    return float(np.sqrt(np.mean(np.square(errors))))


def measure(flight, folder, colour):
    with Graph() as graph:
        if colour:
            start_segmenter(graph, flight, folder)
        survey = Survey(graph, flight, colour=colour, grid_size=600.0, grid_period=2.0)
        survey.connect()
        line, offsets, widths = [], [], []
        for shot in flight:
            reply = survey.show(shot)
            if reply.road.valid:
                line += flight.roads.locate(*reply.points.T)[1].tolist()
                left = flight.roads.locate(*shot.pose.position[:2])[1]
                offsets.append(reply.road.lateral_offset + left)
                widths.append(reply.road.width / flight.roads.width - 1)
        return (
            f"{len(widths)} of {len(flight)}",
            f"{rms(line):.2f} ({np.abs(line).max():.2f})",
            f"{rms(offsets):.2f}",
            f"{100 * rms(widths):.1f} ({100 * np.abs(widths).max():.1f})",
            grid_iou(survey.grid(shot.stamp), flight),
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    print_head(
        "Input",
        "View",
        "Valid frames",
        "Centre line, m RMS (worst)",
        "Offset, m RMS",
        "Width, % RMS (worst)",
        "Grid IoU",
    )
    with bench() as folder:
        for source, colour in (("true masks", False), ("the segmenter", True)):
            for view, tilt in (("nadir", 90.0), ("45°", 45.0)):
                flight = Flight(seed, size=(960, 540), tilt=tilt)
                print_row(source, view, *measure(flight, folder, colour))
