"""Takes image messages off the middleware, on a thread that does nothing else."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image

from ...errors import FrameError
from ..parameters import Parameters
from ..spinner import DedicatedGroup, Spinner
from ..subscription import MatchingSubscription, Source
from .health import Health
from .mailbox import Mailbox
from .pairing import Pairing
from .table import SENSORS
from .wire import WireImage, parse_image

_COMPRESSED_SUFFIXES = ("/compressed", "/compressedDepth")


class Arrival(NamedTuple):
    message: WireImage
    time: float  # monotonic


class Intake:
    def __init__(self, node: Node, parameters: Parameters, health: Health) -> None:
        self.mailbox: Mailbox[Arrival] = Mailbox()
        self.pairings = {sensor: Pairing() for sensor in SENSORS}
        self.subscriptions: dict[str, MatchingSubscription] = {}
        self._health = health
        group = DedicatedGroup()

        def subscribe(name: str, transport: str, deliver: Callable[[WireImage], None]) -> None:
            first, *others = _sources(node, name, transport)
            self.subscriptions[name] = MatchingSubscription(
                node,
                *first,
                partial(self._receive, name, deliver),
                depth=1 if name == "image" else 3,
                raw=True,
                reliability=parameters["reliability"],
                alternatives=others,
                group=group,
            )

        subscribe("image", parameters["transport"], self._deliver)
        for sensor, pairing in self.pairings.items():
            subscribe(sensor, "auto", pairing.add)
        self._spinner = Spinner(node, lambda entity: entity.callback_group is group).start()

    def stop(self) -> None:
        self._spinner.stop()
        self.mailbox.close()
        for subscription in self.subscriptions.values():
            subscription.destroy()

    def _receive(self, name: str, deliver: Callable[[WireImage], None], serialised: bytes) -> None:
        compressed = self.subscriptions[name].source[0] is CompressedImage
        try:
            deliver(parse_image(serialised, compressed=compressed))
        except FrameError as error:
            self._health.record_problem(name, f"bad {name} message: {error}")

    def _deliver(self, message: WireImage) -> None:
        self._health.record_arrival()
        if self.mailbox.put(Arrival(message, time.monotonic())):
            self._health.count("dropped")


def _sources(node: Node, name: str, transport: str) -> list[Source]:
    # Resolved first, so that remapping `image` moves `image/compressed` with it.
    resolved = node.resolve_topic_name(name)
    if resolved.endswith(_COMPRESSED_SUFFIXES):
        return [(CompressedImage, name)]
    raw = [(Image, name)]
    suffix = "compressedDepth" if name == "depth" else "compressed"
    compressed = [(CompressedImage, f"{resolved}/{suffix}")]
    return {"raw": raw, "compressed": compressed, "auto": raw + compressed}[transport]
