"""Another node, as its clients see it."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from rclpy.node import Node

from ...errors import ModelError

Found = TypeVar("Found")

DISCOVERY_SECONDS = 10.0
_ANSWER_SECONDS = 30.0
_IMAGE_TYPES = {"sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"}


def discovered(look: Callable[[], Found]) -> Found:
    """What `look` gives once that is true, or when the time for discovery is up."""
    deadline = time.monotonic() + DISCOVERY_SECONDS
    while not (found := look()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return found


class Peer:
    """`node` is our own, and another thread spins it. `name` is the other's, in full."""

    def __init__(self, node: Node, name: str) -> None:
        self.node, self.name = node, name
        self._clients: dict[str, Any] = {}

    def expect(self, services: dict[str, Any]) -> None:
        """Make the clients early, so that each is matched before its first call."""
        for service, kind in services.items():
            self._clients[service] = self.node.create_client(kind, f"{self.name}/{service}")

    def call(self, service: str, request: Any) -> Any:
        client = self._clients[service]
        if not discovered(client.service_is_ready):
            raise ModelError(f"{self.name} is gone, so nothing was sent to it")
        answered = threading.Event()
        future = client.call_async(request)
        future.add_done_callback(lambda _: answered.set())
        if not future.done() and not answered.wait(_ANSWER_SECONDS):
            client.remove_pending_request(future)
            raise ModelError(f"{self.name} did not answer {service}; it may yet act on it")
        return future.result()

    def image_subscriptions(self) -> list[str]:
        namespace, _, name = self.name.rpartition("/")
        try:
            topics = self.node.get_subscriber_names_and_types_by_node(name, namespace or "/")
        except RuntimeError:  # Its services can be discovered before its name is.
            return []
        return [topic for topic, types in topics if _IMAGE_TYPES.intersection(types)]
