import signal
from pathlib import Path

import pytest

from roadseg_ros.nodes.harness import wait_until


@pytest.mark.parametrize(
    ("name", "how"), [("segmenter", signal.SIGINT), ("mapper", signal.SIGTERM)]
)
def test_a_node_that_is_still_importing_stops_quietly(graph, name, how):
    node = graph.start(name)
    wait_until(lambda: "numpy" in Path(f"/proc/{node.process.pid}/maps").read_text())
    assert node.stop(how) == 0
