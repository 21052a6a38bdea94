"""docs/mapper-reference.md and config/mapper.yaml against the running node."""

import re
from pathlib import Path

import yaml
from rcl_interfaces.srv import ListParameters
from roadseg_ros.msg import RoadState

from roadseg_ros.nodes.harness import wait_until
from roadseg_ros.nodes.mapper.table import PARAMETERS

ROOT = Path(__file__).parents[3]
OF_ROS = re.compile(r"rosout|parameter|type_description|use_sim_time")


def rows(title):
    section = (ROOT / "docs/mapper-reference.md").read_text().split(f"## {title}\n")[1]
    lines = re.findall(r"^\| `.*", section.split("\n## ")[0], re.MULTILINE)
    return [[cell.strip().strip("`") for cell in line.split("|")[1:-1]] for line in lines]


def test_the_page_lists_what_the_node_has(graph):
    example = (ROOT / "config/mapper.yaml").read_text().replace("    # ", "    ")
    values = yaml.safe_load(example)["/**/road_mapper"]["ros__parameters"]
    graph.start("mapper", parameters=values)
    names = graph.call(ListParameters, "road_mapper/list_parameters").result.names
    assert {name for name in names if not OF_ROS.search(name)} == {row.name for row in PARAMETERS}
    assert all(graph.get_parameter("road_mapper", name) == values[name] for name in values)

    def found(query):
        prefix = f"{graph.namespace}/"
        return {
            (name.removeprefix(prefix).replace("road_mapper/", "~/"), re.sub("/msg|/srv", "", kind))
            for name, (kind,) in query("road_mapper", graph.namespace)
            if not OF_ROS.search(name)
        }

    for title, query in {
        "Subscribed topics": graph.node.get_subscriber_names_and_types_by_node,
        "Published topics": graph.node.get_publisher_names_and_types_by_node,
        "Services": graph.node.get_service_names_and_types_by_node,
    }.items():
        listed = {(name, kind) for name, kind, _ in rows(title)}
        wait_until(lambda query=query, listed=listed: found(query) == listed, title)


def test_the_page_gives_each_parameter_as_it_is():
    defaults = {row.name: str(row.default).lower().replace("nan", "unset") for row in PARAMETERS}
    assert rows("Parameters") == [
        [
            row.name,
            defaults[row.name],
            row.allowed,
            row.description + " Set at the start." * (not row.live),
        ]
        for row in PARAMETERS
    ]


def test_the_page_names_each_field_of_the_road():
    listed = [name for row in rows("RoadState") for name in row[0].split("`, `")]
    assert listed == list(RoadState.get_fields_and_field_types())
