"""The age of 1080p frames under too much input, a stalled subscriber, edits and a fast /clock.

scripts/env python benchmarks/node_overload.py
"""

import signal
import threading
import time
from pathlib import Path

from node_feed import FULL_HD, Feed, bench, pictures, taught_model
from road_sets import print_head, print_row
from roadseg_ros.srv import AddSample
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import RegionOfInterest

from roadseg_ros.nodes.harness import Graph, compressed_message, wait_until
from roadseg_ros.nodes.stamps import to_stamp

SECONDS = 6


def report(title, feed, rate):
    count = round(SECONDS * rate)
    reached = feed.play(count, rate)
    ages = (f"{age:.0f}" for age in feed.milliseconds(50, 99, 100))
    print_row(title, f"{reached:.0f}", f"{feed.answered} of {count}", *ages)


def overload(title, feed):
    """The node's capacity is the rate at which it answers, one frame after another."""
    feed.connect()
    feed.step(60)
    capacity = 1000 / feed.milliseconds(50)[0]
    report(f"{title}, at 3 × {capacity:.0f} fps", feed, 3 * capacity)


def stalled_subscriber(graph, feed):
    viewer = graph.start(
        Path(__file__).resolve().with_name("node_peer.py"),
        remap={"__node": "viewer", "image": "roadseg/mask"},
    )
    wait_until(lambda: graph.node.count_subscribers("roadseg/mask") == 2)
    time.sleep(1)
    viewer.process.send_signal(signal.SIGSTOP)
    report("a reliable subscriber is frozen", feed, 30)
    viewer.stop()


def edits(graph, feed):
    def teach():
        for second in range(SECONDS):
            time.sleep(1)
            roi = RegionOfInterest(x_offset=100 * second, width=90, height=90)
            assert graph.call(AddSample, "roadseg/add_sample", roi=roi).saved

    teacher = threading.Thread(target=teach)
    teacher.start()
    report("a sample is added each second", feed, 30)
    teacher.join()


def idle_share(model, clock_rate):
    with Graph() as graph:
        node = graph.start("segmenter", parameters={"model": model, "use_sim_time": True})
        clock = graph.publisher(Clock, "/clock", reliable=False)
        wait_until(lambda: graph.node.count_subscribers("image"))
        before, started = node.cpu_seconds, time.monotonic()
        while (elapsed := time.monotonic() - started) < SECONDS:
            clock.publish(Clock(clock=to_stamp(elapsed)))
            time.sleep(1 / clock_rate)
        return f"{100 * (node.cpu_seconds - before) / elapsed:.1f}"


if __name__ == "__main__":
    with bench() as folder:
        model = taught_model(folder)
        print_head("Case", "Sent, fps", "Answered", "Median age, ms", "99th percentile", "Greatest")
        with Graph() as graph:
            graph.start("segmenter", parameters={"model": model, "resume": False})
            feed = Feed.of_flight(graph)
            overload("raw", feed)
            stalled_subscriber(graph, feed)
            edits(graph, feed)
        with Graph() as graph:
            graph.start("segmenter", parameters={"model": model})
            overload("JPEG", Feed(graph, [compressed_message(p) for p in pictures(FULL_HD)]))
        print_head("/clock, Hz", "CPU of an idle node, % of a core")
        for clock_rate in (1, 1000):
            print_row(clock_rate, idle_share(model, clock_rate))
