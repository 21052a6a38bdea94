import pytest

pytest.importorskip("rclpy", reason="the nodes' tests need ROS 2: run them with scripts/test")

from roadseg_ros.nodes.harness import Graph


@pytest.fixture
def graph():
    """A real graph in a namespace of its own. A failed test shows what its nodes printed."""
    with Graph() as graph:
        yield graph
    for process in graph.processes:
        print(process.output)
        assert "Traceback" not in process.output
