"""The time to the first mask, and of each encoding, output and service, small and large.

scripts/env python benchmarks/node_timing.py
"""

import sys
import time
from pathlib import Path

import cv2
import numpy as np
from node_feed import FULL_HD, Feed, bench, pictures, taught_model
from road_sets import print_head, print_row
from roadseg_ros.srv import AddSample, EditModel, GetModel, LoadModel, RemoveSample, SaveModel
from sensor_msgs.msg import RegionOfInterest
from speed import milliseconds

from roadseg_ros import Model
from roadseg_ros.media.encodings import decode_reduced
from roadseg_ros.nodes.harness import Graph, compressed_message, image_message

sys.path.append(str(Path(__file__).parents[1] / "test"))
from encoded import encoded

SIZES = {"640×480": (640, 480), "1080p": FULL_HD, "4K": (3840, 2160), "8K": (7680, 4320)}
ENCODINGS = (
    "bgr8",
    "rgb8",
    "bgra8",
    "rgb16",
    "bayer_rggb8",
    "bayer_rggb16",
    "yuyv",
    "nv12",
    "nv24",
)
OUTPUTS = ("status", "mask", "probability", "labels", "overlay", "overlay/compressed")


def start_up():
    print_head("Start", "Median s", "Slowest of 5")
    times = []
    for _ in range(5):
        with Graph() as graph:
            feed, started = Feed.of_flight(graph, outputs=["mask"]), time.monotonic()
            graph.start("segmenter")
            feed.connect()
            times.append(time.monotonic() - started)
    print_row("launch to the first 1080p mask", f"{np.median(times):.2f}", f"{max(times):.2f}")


def encodings():
    print_head("Decode and reduce, ms", *list(SIZES)[:3])
    images = [pictures(size)[0] for size in list(SIZES.values())[:3]]
    for name in (*ENCODINGS, "jpeg", "png"):
        messages = [
            encoded(image, name) if name in ENCODINGS else compressed_message(image, codec=name)
            for image in images
        ]
        times = (min(milliseconds(decode_reduced, m) for _ in range(3)) for m in messages)
        print_row(f"`{name}`", *(f"{each:.1f}" for each in times))


def outputs(model):
    print_head("Node's CPU ms a frame, reading only", *SIZES)
    with Graph() as graph:
        node = graph.start("segmenter", parameters={"model": model})
        for name in OUTPUTS:
            cells = []
            for size in SIZES.values():
                if size[0] > 4000 and name not in ("status", "mask"):
                    cells.append("")
                    continue
                feed = Feed(graph, [image_message(pictures(size)[0])], [name])
                feed.connect()
                before, count = node.cpu_seconds, 30 if size[0] < 3000 else 5
                feed.step(count)
                cells.append(f"{1000 * (node.cpu_seconds - before) / count:.0f}")
                feed.close()
            print_row(f"`~/{name}`", *cells)


def services(folder):
    columns = []
    for count in (8, 50, 500):
        model, image = Model.load(taught_model(folder)), pictures((640, 360))[0]
        for index in range(count - len(model.samples)):
            model.add_sample(np.roll(image, index, 0), box=(0, 0, 32, 32), positive=False)
        model.save(folder / "large.npz")
        columns.append(service_times(folder / "large.npz"))
    print_head("Service, ms", "8 samples", "50, each on its own frame", "500, likewise")
    for name in columns[0]:
        print_row(f"`~/{name}`", *(f"{np.median(column[name]):.0f}" for column in columns))


def service_times(model):
    times = {}
    with Graph() as graph:
        graph.start("segmenter", parameters={"model": str(model)})
        Feed.of_flight(graph).connect()

        def call(service, name, /, **fields):
            started = time.monotonic()
            reply = graph.call(service, f"roadseg/{name}", **fields)
            times.setdefault(name, []).append(1000 * (time.monotonic() - started))
            assert reply.success, reply.message
            return reply

        for _ in range(3):
            added = call(AddSample, "add_sample", roi=RegionOfInterest(width=90, height=90))
            call(RemoveSample, "remove_sample", id=added.id)
            call(EditModel, "undo")
            call(GetModel, "get_model")
        call(SaveModel, "save_model", name="timed")
        call(EditModel, "reset")
        call(LoadModel, "load_model", name="timed")
    return times


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with bench() as folder:
        start_up()
        encodings()
        outputs(taught_model(folder))
        services(folder)
