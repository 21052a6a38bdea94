"""A long flight of 320x180 frames, with a sample added or removed every second.

scripts/env python benchmarks/node_soak.py [FRAMES]
"""

import sys
import threading
import time

import numpy as np
from node_feed import Feed, bench, taught_model
from road_sets import print_head, print_row
from roadseg_ros.srv import AddSample, RemoveSample
from sensor_msgs.msg import RegionOfInterest

from roadseg_ros.nodes.harness import Graph

STRETCHES = 5


def edit_every_second(graph, ended, calls):
    """calls: grows by each call's seconds, and whether it was answered and saved."""
    random, added = np.random.default_rng(0), None
    while not ended.wait(1):
        started = time.monotonic()
        try:
            if added:
                reply, added = graph.call(RemoveSample, "roadseg/remove_sample", id=added), None
            else:
                x, y = random.integers(0, 150, 2).tolist()
                roi = RegionOfInterest(x_offset=x, y_offset=y, width=20, height=20)
                reply = graph.call(AddSample, "roadseg/add_sample", roi=roi)
                added = reply.id
            calls.append((time.monotonic() - started, reply.saved))
        except TimeoutError:
            calls.append((time.monotonic() - started, False))


if __name__ == "__main__":
    frames = int(sys.argv[1]) if sys.argv[1:] else 100_000
    with bench() as folder, Graph() as graph:
        node = graph.start("segmenter", parameters={"model": taught_model(folder)})
        feed = Feed.of_flight(graph, (320, 180))
        feed.connect()
        ended, calls = threading.Event(), []
        editor = threading.Thread(target=edit_every_second, args=(graph, ended, calls))
        editor.start()
        print_head(
            "Frames",
            "Resident MB",
            "CPU ms a frame",
            "Median age, ms",
            "Edits saved",
            "Median edit, ms",
        )
        try:
            for stretch in range(1, STRETCHES + 1):
                before, first = node.cpu_seconds, len(calls)
                feed.step(frames // STRETCHES)
                seconds, saved = zip(*calls[first:], strict=True)
                print_row(
                    f"{stretch * frames // STRETCHES:,}",
                    f"{node.megabytes():.1f}",
                    f"{1000 * (node.cpu_seconds - before) / feed.answered:.1f}",
                    f"{feed.milliseconds(50)[0]:.1f}",
                    f"{sum(saved)} of {len(saved)}",
                    f"{1000 * np.median(seconds):.0f}",
                )
        finally:
            ended.set()
            editor.join()
