"""The node at 1080p and 30 fps, with mask and probability read, beside a plain cv_bridge node.

scripts/env python benchmarks/node_load.py [--default-transport]
"""

import sys
from pathlib import Path

from node_feed import Feed, bench, taught_model
from road_sets import print_head, print_row

from roadseg_ros.nodes.harness import Graph

FRAMES, RATE = 450, 30


def measure(title, executable, reliable=True, **parameters):
    with Graph() as graph:
        feed = Feed.of_flight(graph, reliable=reliable)
        node = graph.start(executable, parameters=parameters)
        feed.connect()
        feed.play(RATE, RATE)
        before = node.cpu_seconds
        feed.play(FRAMES, RATE)
        print_row(
            title,
            f"{FRAMES - feed.answered} of {FRAMES}",
            f"{1000 * (node.cpu_seconds - before) / max(1, feed.answered):.1f}",
            *(f"{age:.0f}" for age in feed.milliseconds(50, 99)),
            *(f"{node.megabytes(field):.0f}" for field in ("VmHWM", "RssAnon")),
        )


if __name__ == "__main__":
    has_profile = "--default-transport" not in sys.argv
    with bench(profile=has_profile) as folder:
        print_head(
            "Node",
            "Dropped",
            "CPU ms a frame",
            "Median age, ms",
            "99th percentile",
            "Peak resident MB",
            "Of which heap",
        )
        model = taught_model(folder)
        measure(
            "plain cv_bridge node, OpenCV recipe",
            Path(__file__).resolve().with_name("node_peer.py"),
        )
        measure("segmenter, `adaptive`", "segmenter", model=model)
        measure("segmenter, `hs`", "segmenter", model=model, method="hs")
        if has_profile:
            measure("segmenter, `adaptive`, best-effort camera", "segmenter", False, model=model)
