import re
import runpy
from pathlib import Path

from roadseg_ros.frame import MAX_PIXELS, MAX_SIDE
from roadseg_ros.model.model import UNDO_DEPTH
from roadseg_ros.model.region import MAX_CORNERS
from roadseg_ros.model.sample import MAX_TARGET_LENGTH
from roadseg_ros.model.state import MAX_SAMPLES, MAX_TARGETS
from roadseg_ros.nodes.harness import wait_until
from roadseg_ros.nodes.segmenter.folders import MAX_NAME_BYTES
from roadseg_ros.nodes.segmenter.history import MAX_FRAMES

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/reference.md").read_text()
WRITER = runpy.run_path(str(ROOT / "scripts/write_reference.py"))
OF_ANY_NODE = ("rcl_interfaces", "lifecycle_msgs", "type_description_interfaces")


def section(title):
    return PAGE.partition(f"## {title}\n")[2].partition("\n## ")[0]


def test_the_parameter_tables_are_up_to_date():
    assert WRITER["reference"]() == PAGE, "run scripts/env python scripts/write_reference.py"
    assert WRITER["config"]() == WRITER["CONFIG"].read_text()


def test_the_topics_and_services_are_those_of_the_running_node(graph, tmp_path):
    every_line = tmp_path / "uncommented.yaml"
    every_line.write_text(
        WRITER["config"]().replace("    # ", "    ").replace("clicks: false", "clicks: true")
    )
    graph.start("segmenter", parameter_file=every_line)
    wait_until(lambda: graph.node.count_subscribers("depth"), "the node")
    for title, ask in {
        "Subscribed topics": graph.node.get_subscriber_names_and_types_by_node,
        "Published topics": graph.node.get_publisher_names_and_types_by_node,
        "Services": graph.node.get_service_names_and_types_by_node,
    }.items():
        rows = re.findall(r"^\| `(\S+)` \| (\S+) \|", section(title), re.MULTILINE)
        listed = {(graph.node.resolve_topic_name(n.replace("~", "roadseg")), t) for n, t in rows}

        def actual(ask=ask):
            if ("roadseg", graph.namespace) not in graph.node.get_node_names_and_namespaces():
                return None
            found = [(name, types[0]) for name, types in ask("roadseg", graph.namespace)]
            own = [(name, kind) for name, kind in found if not kind.startswith(OF_ANY_NODE)]
            return {(name, re.sub("/(msg|srv)/", "/", kind)) for name, kind in own}

        assert wait_until(lambda: actual() == listed, f"{title} to be {listed}")  # noqa: B023


def test_the_limits_are_those_of_the_code():
    stated = [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", section("Limits"))]
    images, models = [MAX_SIDE, MAX_PIXELS // 10**6], [MAX_SAMPLES, MAX_TARGETS]
    names = [MAX_TARGET_LENGTH, MAX_NAME_BYTES]
    assert stated == [*images, *models, MAX_CORNERS, *names, 10, MAX_FRAMES, UNDO_DEPTH]


def test_every_launch_argument_is_listed():
    for file in (ROOT / "launch").glob("*.launch.py"):
        row = next(line for line in section("Launch arguments").splitlines() if file.name in line)
        declared = re.findall(r'^    "(\w+)": \(', file.read_text(), re.MULTILINE)
        assert re.findall(r"`(\w+)`", row.partition("and those")[0]) == declared
