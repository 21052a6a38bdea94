import math

import pytest
import rclpy
from rclpy.parameter import Parameter as Value

from roadseg_ros import SettingError
from roadseg_ros.nodes.parameter_table import Parameter
from roadseg_ros.nodes.parameters import Parameters

TABLE = (
    Parameter("height", 20.0, "Metres.", (1, 100)),
    Parameter("count", 3, "How many.", (0, 9)),
    Parameter("style", "tint", "A look.", choices=("tint", "outline")),
    Parameter("offset", (0.0, 0.0), "Pixels."),
    Parameter("resume", True, "Go on.", live=False),
)


@pytest.fixture
def make_node(graph):
    def make(**given):
        values = [Value(name, value=value) for name, value in given.items()]
        return rclpy.create_node("tuned", context=graph.node.context, parameter_overrides=values)

    return make


def test_whole_numbers_do_for_floats_and_given_values_are_told_apart(make_node):
    node = make_node(height=30, offset=[1, 2], resume=True)
    parameters = Parameters(node, TABLE)
    assert repr([parameters[row.name] for row in TABLE]) == "[30.0, 3, 'tint', (1.0, 2.0), True]"
    assert parameters.given == {"height", "offset", "resume"}
    assert node.describe_parameter("height").floating_point_range[0].to_value == 100
    assert node.set_parameters([Value("height", value=40)])[0].successful
    assert parameters["height"] == 40


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("height", 0),
        ("height", math.nan),
        ("count", 1.5),
        ("style", "fancy"),
        ("offset", [1.0]),
        ("offset", "ab"),
        ("resume", "no"),
    ],
)
def test_a_bad_value_is_refused_by_name(make_node, name, value):
    with pytest.raises(SettingError, match=name):
        Parameters(make_node(**{name: value}), TABLE)
    node = make_node()
    parameters = Parameters(node, TABLE)
    assert not node.set_parameters([Value(name, value=value)])[0].successful
    assert not parameters.given


def test_the_node_may_refuse_a_change_but_is_not_asked_about_its_own(make_node):
    def refuse(values):
        raise SettingError("not now")

    node = make_node()
    parameters = Parameters(node, TABLE, refuse)
    assert node.set_parameters([Value("count", value=4)])[0].reason == "not now"
    parameters.show({"count": 5})
    assert parameters["count"] == node.get_parameter("count").value == 5
    assert not parameters.given
