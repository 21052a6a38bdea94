"""The example follower flies 1 km in closed loop: camera, segmenter, mapper, follower, airframe.

scripts/env python benchmarks/mapper_follow.py [--tilt 45] [--seed N] [--picture FILE]
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
import yaml
from mapper_accuracy import rms, start_segmenter
from node_feed import bench
from road_sets import print_head, print_row
from roadseg_ros.srv import SaveMap

from roadseg_ros.nodes.harness import Graph
from roadseg_ros.nodes.harness.survey import Survey
from roadseg_ros.synthetic import Flight

LENGTH, SPEED = 1000, 8.0
FOLLOWER = Path(__file__).resolve().parents[1] / "examples/follow_road.py"


def fly(flight, folder):
    """The drone's track, the invalid frames, and the saved map's YAML file."""
    with Graph() as graph:
        start_segmenter(graph, flight, folder)
        survey = Survey(graph, flight, colour=True, grid_period=60.0)
        survey.connect()
        graph.start(FOLLOWER, parameters={"speed": SPEED})
        track, invalid = [], 0
        for shot, reply in survey.follow(seconds=2 * LENGTH / SPEED):
            track.append(shot.pose.position[:2])
            invalid += not reply.road.valid
            if flight.roads.locate(*track[-1])[0] >= LENGTH:
                break
        files = graph.call(SaveMap, "road_mapper/save_map").files
    return np.array(track), invalid, next(Path(file) for file in files if file.endswith(".yaml"))


def draw(track, map_file, picture):
    """The saved map at 0.5 m a pixel, with the track that was flown."""
    meta = yaml.safe_load(map_file.read_text())
    shades = cv2.imread(str(map_file.parent / meta["image"]), cv2.IMREAD_GRAYSCALE)
    palette = np.full((256, 3), 255, np.uint8)
    palette[0], palette[254] = (178, 214, 190), (92, 84, 80)
    image = palette[shades]
    cells = (track - meta["origin"][:2]) / meta["resolution"] * (1, -1) + (0, len(image))
    cv2.polylines(image, [np.rint(cells).astype(np.int32)], False, (30, 190, 255), 6, cv2.LINE_AA)
    left, top, width, height = cv2.boundingRect((shades != 205).view(np.uint8))
    image = image[top : top + height, left : left + width]
    scale = meta["resolution"] / 0.5
    image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    image = np.pad(image, ((10, 50), (10, 10), (0, 0)), constant_values=255)
    base, ink, font = len(image) - 18, (60, 60, 60), cv2.FONT_HERSHEY_SIMPLEX
    cv2.line(image, (20, base - 8), (220, base - 8), ink, 3)
    cv2.putText(image, "100 m", (232, base), font, 0.75, ink, 2, cv2.LINE_AA)
    keys = {"road": palette[254].tolist(), "off-road": palette[0].tolist(), "flown": (30, 190, 255)}
    for index, (name, color) in enumerate(keys.items()):
        cv2.rectangle(image, (380 + 170 * index, base - 18, 24, 20), color, -1)
        cv2.putText(image, name, (412 + 170 * index, base), font, 0.75, ink, 2, cv2.LINE_AA)
    if not cv2.imwrite(str(picture), image, (cv2.IMWRITE_PNG_COMPRESSION, 9)):
        raise SystemExit(f"cannot write {picture}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tilt", type=float, default=45.0)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--picture", type=Path)
    args = parser.parse_args()
    flight = Flight(args.seed, size=(640, 360), length=LENGTH, speed=SPEED, tilt=args.tilt)
    with bench() as folder:
        track, invalid, map_file = fly(flight, folder)
        if args.picture:
            draw(track, map_file, args.picture)
    along, left = flight.roads.locate(*track.T)
    print_head(
        "View",
        "Flown, m",
        "Mean m/s",
        "Off centre, m RMS (worst)",
        "Frames off the road",
        "Invalid frames",
    )
    print_row(
        f"{args.tilt:g}°",
        f"{along[-1]:.0f}",
        f"{along[-1] / len(track) * flight.fps:.1f}",
        f"{rms(left):.2f} ({np.abs(left).max():.2f})",
        f"{np.count_nonzero(np.abs(left) > flight.roads.width / 2)} of {len(track)}",
        invalid,
    )
