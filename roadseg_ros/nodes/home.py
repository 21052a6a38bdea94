"""Where ROS keeps a user's files."""

import os
from pathlib import Path


def ros_home() -> Path:
    return Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser().absolute()
