"""The mapper's time for a 1080p frame, and its memory, at the start and the end of a long flight.

scripts/env python benchmarks/mapper_speed.py [--km 10]
"""

import argparse
import time

import cv2
import numpy as np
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

SIZE = (1920, 1080)
TIMED = 240  # metres at each end of the flight, flown at 0.8 m a frame
HASTE = 5  # between them, only every fifth frame is sent


def stretches(flight: Flight) -> tuple[range, range, range]:
    count, frames = len(flight), round(TIMED / flight.speed * flight.fps)
    return range(frames), range(frames, count - frames, HASTE), range(count - frames, count)


def time_library(flight: Flight) -> list[float]:
    road_map, settings, means = RoadMap(MapSettings().resolution), MapSettings(), []
    for stretch in stretches(flight):
        spent = []
        for shot in map(flight.__getitem__, stretch):
            road, place = shot.road, Placement(shot.stamp, "map", shot.pose, shot.eye, 0.0)
            started = time.thread_time()
            road_map.update(road, flight.camera, place, settings)
            spent.append(time.thread_time() - started)
        means.append(1000 * float(np.mean(spent or [0])))
    return means[::2]


def time_node(flight: Flight) -> tuple[list[float], list[float], float]:
    with Graph() as graph:
        survey = Survey(graph, flight, grid_period=1.0, autosave=False)
        survey.connect()
        means, megabytes = [], []
        for stretch in stretches(flight):
            started = survey.process.cpu_seconds
            for index in stretch:
                survey.show(flight[index])
            means.append(1000 * (survey.process.cpu_seconds - started) / max(len(stretch), 1))
            megabytes.append(survey.process.megabytes("RssAnon"))
        started = time.monotonic()
        assert graph.call(SaveMap, "road_mapper/save_map").success
        return means[::2], megabytes[::2], time.monotonic() - started


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--km", type=float, default=10)
    length = max(1000 * parser.parse_args().km, 2 * TIMED)
    cv2.setNumThreads(1)
    keep_frame_buffers()
    print_head("View", "Mapping, ms a frame", "Whole node, CPU ms a frame", "Heap, MB", "Saving, s")
    with bench():
        for name, tilt in (("nadir", 90.0), ("45°", 45.0)):
            flight = Flight(size=SIZE, length=length, tilt=tilt)
            library, (node, memory, saving) = time_library(flight), time_node(flight)
            changes = ("{:.1f} → {:.1f}".format(*pair) for pair in (library, node, memory))
            print_row(name, *changes, f"{saving:.1f}")
