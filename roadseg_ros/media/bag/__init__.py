"""ROS 1 and ROS 2 bags, by way of the rosbags library."""

from .reader import BagMessage, BagReader
from .storage import Topic
from .writer import BagWriter

__all__ = ["BagMessage", "BagReader", "BagWriter", "Topic"]
