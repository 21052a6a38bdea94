"""Drives real nodes over a real graph, for the demo, the tests and the benchmarks."""

from .drone import Drone
from .graph import Graph
from .loopback import stay_on_loopback
from .messages import compressed_message, image_message, raw_message
from .process import NodeProcess
from .waiting import wait_until

__all__ = [
    "Drone",
    "Graph",
    "NodeProcess",
    "compressed_message",
    "image_message",
    "raw_message",
    "stay_on_loopback",
    "wait_until",
]
