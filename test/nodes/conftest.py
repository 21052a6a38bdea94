from contextlib import contextmanager

import pytest

pytest.importorskip("rclpy", reason="the nodes' tests need ROS 2: run them with scripts/test")

from diagnostic_msgs.msg import DiagnosticArray

from roadseg_ros.nodes.harness import Graph, stay_on_loopback, wait_until

stay_on_loopback()


@contextmanager
def checked_graph():
    with Graph() as graph:
        yield graph
    for process in graph.processes:
        print(process.output)
        assert "Traceback" not in process.output


@pytest.fixture
def graph():
    """A real graph in a namespace of its own. A failed test shows what its nodes printed."""
    with checked_graph() as graph:
        yield graph


@pytest.fixture(scope="module")
def module_graph():
    """For a node that the tests of one file share."""
    with checked_graph() as graph:
        yield graph


@pytest.fixture
def diagnosis():
    """Waits for a new report of the graph's segmenter that has `text`, doing `meanwhile`."""

    def wait(graph, text, meanwhile=lambda: None):
        reports = graph.listen(DiagnosticArray, "/diagnostics")

        def found():
            meanwhile()
            statuses = (status for report in list(reports) for status in report.status)
            own = (status for status in statuses if status.hardware_id.startswith(graph.namespace))
            return next((status for status in own if text in status.message), None)

        return wait_until(found, f"diagnostics that say {text!r}")

    return wait
