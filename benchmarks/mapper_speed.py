"""The mapper's time for a 1080p frame, and its memory, at the start and the end of a long flight.

scripts/env python benchmarks/mapper_speed.py [--km 10]
"""

import argparse
import time

import cv2
from node_feed import bench
from road_sets import print_head, print_row
from roadseg_ros.srv import SaveMap

from roadseg_ros.ground import MapSettings
from roadseg_ros.ground.rig import Placement
from roadseg_ros.ground.road_map import RoadMap
from roadseg_ros.nodes.harness import Graph
from roadseg_ros.nodes.harness.survey import Survey
from roadseg_ros.nodes.segmenter.allocator import keep_frame_buffers
from roadseg_ros.synthetic import Flight

TIMED = 240  # metres at each end of the flight, at 1080p and 0.8 m a frame
HASTE = 8  # between them, every eighth frame at a quarter of the size, which maps as much ground


def fly(survey, road_map, flight, indices):
    """Milliseconds a frame for the mapping alone and for the whole node, and the node's heap."""
    survey.flight, settings, mapping = flight, MapSettings(), 0.0
    before = survey.process.cpu_seconds
    for shot in map(flight.__getitem__, indices):
        road, place = shot.road, Placement(shot.stamp, "map", shot.pose, shot.eye, 0.0)
        started = time.thread_time()
        road_map.update(road, flight.camera, place, settings)
        mapping += time.thread_time() - started
        survey.show(shot)
    node = survey.process.cpu_seconds - before
    count = max(len(indices), 1)
    return 1000 * mapping / count, 1000 * node / count, survey.process.megabytes("RssAnon")


def measure(length, tilt):
    large, small = (Flight(size=(16 * n, 9 * n), length=length, tilt=tilt) for n in (120, 30))
    count, timed = len(large), round(TIMED / large.speed * large.fps)
    with Graph() as graph:
        survey = Survey(graph, large, grid_period=1.0, autosave=False)
        survey.connect()
        road_map = RoadMap(MapSettings().resolution)
        first = fly(survey, road_map, large, range(timed))
        fly(survey, road_map, small, range(timed, count - timed, HASTE))
        last = fly(survey, road_map, large, range(count - timed, count))
        started = time.monotonic()
        assert graph.call(SaveMap, "road_mapper/save_map").success
        saving = time.monotonic() - started
    return *(f"{a:.1f} → {b:.1f}" for a, b in zip(first, last, strict=True)), f"{saving:.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--km", type=float, default=10)
    length = max(1000 * parser.parse_args().km, 2 * TIMED)
    cv2.setNumThreads(1)
    keep_frame_buffers()
    print_head("View", "Mapping, ms a frame", "Whole node, CPU ms a frame", "Heap, MB", "Saving, s")
    with bench():
        for name, tilt in (("nadir", 90.0), ("45°", 45.0)):
            print_row(name, *measure(length, tilt))
