import os
import signal
from pathlib import Path


def aged_segments(node):
    """The node's shared memory, made to look as if it had been there for long."""
    opened = (link.resolve() for link in Path(f"/proc/{node.process.pid}/fd").iterdir())
    locks = [path for path in opened if path.name.endswith("_el") and "port" not in path.name]
    for lock in locks:
        os.utime(lock, (0, 0))
    assert locks
    return [lock.with_name(lock.name.removesuffix("_el")) for lock in locks]


def test_a_restart_frees_the_memory_of_a_killed_node_and_of_no_other(graph):
    def start(name):
        node = graph.start("segmenter", remap={"__node": name})
        graph.get_parameter(name, "model")
        return node

    killed, living = start("killed"), start("living")
    abandoned, in_use = aged_segments(killed), aged_segments(living)
    assert all(segment.exists() for segment in abandoned)
    killed.stop(signal.SIGKILL)
    start("restarted")
    assert not any(segment.exists() for segment in abandoned)
    assert all(segment.exists() for segment in in_use)
