"""Kills the node at random moments during edits and saves, and checks what each restart resumes.

scripts/env python benchmarks/node_kills.py [KILLS]
"""

import random
import signal
import sys
import threading
from collections import Counter
from contextlib import suppress
from multiprocessing import Pool

import numpy as np
from node_feed import bench
from road_sets import print_head, print_row
from roadseg_ros.srv import AddSample, RemoveSample, SaveModel

from roadseg_ros import Model, ModelError
from roadseg_ros.nodes.harness import Graph, image_message

SAMPLES = 6


def picture(seed):
    return np.random.default_rng(seed).integers(0, 256, (180, 320, 3), np.uint8)


def edit_until_killed(graph, node, kept, present, counts):
    """kept: for each sample that was reported as saved, its picture's seed."""

    def call(service, name, /, **fields):
        reply = graph.call(service, f"roadseg/{name}", timeout=1, **fields)
        assert reply.success, reply.message
        counts["calls"] += 1
        return reply

    threading.Timer(random.uniform(0, 0.4), node.process.kill).start()
    with suppress(TimeoutError):
        while node.process.poll() is None:
            seed = random.getrandbits(32)
            added = call(AddSample, "add_sample", positive=True, image=image_message(picture(seed)))
            assert added.saved
            kept[added.id] = seed
            present.append(added.id)
            while len(present) > SAMPLES:
                kept.pop(oldest := present.pop(0), None)
                call(RemoveSample, "remove_sample", id=oldest)
            call(SaveModel, "save_model", name="site", overwrite=True)
    assert node.process.wait(30) == -signal.SIGKILL


def restart(folder, kept, *, then_kill):
    """Start the node and check it against `kept`. Gives the new `kept`, and counts."""
    graph, counts = Graph("/drone"), Counter(checked=len(kept))
    node = graph.start("segmenter", parameters={"model": "empty"})
    try:
        found = {sample.id: sample.frame.color for sample in graph.fetch_model().samples}
        counts["lost"] = sum(not np.array_equal(found.get(n), picture(kept[n])) for n in kept)
        counts["corrupt"] = int("not resumed" in node.output)
        for file in folder.rglob("*.npz"):
            try:
                Model.load(file)
            except ModelError:
                counts["corrupt"] += 1
        if then_kill:
            edit_until_killed(graph, node, kept, list(found), counts)
    finally:
        node.stop()
    return kept, counts


if __name__ == "__main__":
    kills, kept, totals = int(sys.argv[1]) if sys.argv[1:] else 200, {}, Counter()
    # A process for each graph, which ends with it: Fast DDS now and then crashes in taking down a
    # node whose peer has just been killed.
    with bench() as folder, Pool(1, maxtasksperchild=1) as pool:
        for number in range(kills + 1):
            kept, counts = pool.apply(restart, (folder, kept), {"then_kill": number < kills})
            totals.update(counts)
    print_head("Kills", "Calls answered", "Saved samples checked", "Lost", "Corrupt files")
    print_row(kills, *(totals[name] for name in ("calls", "checked", "lost", "corrupt")))
