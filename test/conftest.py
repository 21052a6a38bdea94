import os
from pathlib import Path

import pytest

# Before any test starts a node: ROS traffic stays on loopback, in a domain of this run's own.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["ROS_LOCALHOST_ONLY"] = "1" if os.environ.get("ROS_DISTRO") == "humble" else "0"
os.environ["ROS_DOMAIN_ID"] = str(1 + os.getpid() % 100)


@pytest.fixture(autouse=True)
def ros_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("ros_home")
    monkeypatch.setenv("ROS_HOME", str(home))
    return home


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("ROADSEG_DATA"):
        pytest.skip("ROADSEG_DATA does not name the folder of labelled sets")
    return Path(os.environ["ROADSEG_DATA"])
