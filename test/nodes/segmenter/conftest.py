import pytest
from roadseg_ros.srv import LoadModel
from scenes import GRASS_BOX, ROAD_BOX, scene

from roadseg_ros.nodes.harness import Drone


@pytest.fixture(scope="module")
def shared_drone(module_graph, tmp_path_factory):
    home = {"ROS_HOME": str(tmp_path_factory.mktemp("shared_home"))}
    outputs = ("mask", "probability", "labels")
    return Drone(module_graph, outputs, parameters={"model": "empty"}, environment=home)


@pytest.fixture
def drone(shared_drone):
    """A running node with an empty model, whose latest frame is the plain scene."""
    shared_drone.show(scene())
    assert shared_drone.call(LoadModel, "load_model", name="empty").success
    return shared_drone


@pytest.fixture
def taught_drone(drone):
    assert drone.teach(ROAD_BOX).success
    assert drone.teach(GRASS_BOX, positive=False).success
    return drone
