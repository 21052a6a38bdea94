"""Joins the graph, and finds the segmenter in it."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager

import rclpy
from rclpy.node import Node

from ...errors import ModelError
from ..spinner import Spinner
from .feed import LiveFeed
from .peer import DISCOVERY_SECONDS, Peer, discovered
from .pupil import NodePupil

_SERVICE, _SERVICE_TYPE = "/add_sample", "roadseg_ros/srv/AddSample"
# With no name to look for, other drones get this long to show themselves.
_SETTLING_SECONDS = 1.5


@contextmanager
def connect(name: str, topics: Mapping[str, str]) -> Iterator[tuple[LiveFeed, NodePupil]]:
    """`name` is empty for the only segmenter. `topics` can name its color, thermal and depth."""
    with ExitStack() as stack:
        context = rclpy.Context()
        try:
            context.init([])
        except RuntimeError as error:
            raise ModelError(f"cannot start ROS: {error}") from error
        stack.callback(context.shutdown)
        node = rclpy.create_node(
            f"roadseg_teach_{os.getpid()}", context=context, start_parameter_services=False
        )
        stack.callback(node.destroy_node)
        stack.callback(Spinner(node).start().stop)
        peer = Peer(node, _find_segmenter(node, name))
        pupil = stack.enter_context(closing(NodePupil(peer)))
        yield LiveFeed(peer, topics), pupil


def _find_segmenter(node: Node, name: str) -> str:
    def segmenters() -> list[str]:
        services = node.get_service_names_and_types()
        return sorted(s.removesuffix(_SERVICE) for s, types in services if _SERVICE_TYPE in types)

    if name:
        wanted = f"/{name.strip('/')}"
        if discovered(lambda: wanted in segmenters()):
            return wanted
    elif discovered(segmenters):
        time.sleep(_SETTLING_SECONDS)
    found = segmenters()
    if not found:
        raise ModelError(
            f"no segmenter was found within {DISCOVERY_SECONDS:g} s:"
            " is it running, and with this ROS_DOMAIN_ID?"
        )
    if name or len(found) > 1:
        raise ModelError(f"give --live one of the segmenters that are running: {', '.join(found)}")
    return found[0]
