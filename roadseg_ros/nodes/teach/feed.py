"""The frames that a segmenter is being sent, taken from the same topics."""

from __future__ import annotations

import logging
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from rcl_interfaces.srv import GetParameters
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import CompressedImage, Image

from ...errors import FrameError
from ...frame import Frame, size_of
from ...media.encodings import decode_color, decode_depth, decode_thermal
from ...msg import Status
from ...teach.feed import Still
from ..harness.messages import image_message
from ..segmenter.pairing import Pairing
from ..segmenter.registration import registered
from ..segmenter.table import SENSORS
from ..segmenter.wire import WireImage, parse_image
from ..subscription import MatchingSubscription
from .peer import Peer
from .topics import COMPRESSED_SUFFIXES, choose_topics

_log = logging.getLogger(__name__)

_SILENCE_SECONDS = 2.0
_DECODERS = {"thermal": decode_thermal, "depth": decode_depth}


@dataclass(frozen=True, eq=False)
class LiveStill(Still):
    """Keeps the messages themselves, so that the node needs no memory of the frame."""

    serialised: bytes
    kind: Any
    sensors: Mapping[str, WireImage]

    def images(self) -> dict[str, Any]:
        """The fields of an AddSample request."""
        field = "image" if self.kind is Image else "compressed_image"
        planes = {name: _DECODERS[name](wire.image) for name, wire in self.sensors.items()}
        messages = {name: image_message(plane) for name, plane in planes.items()}
        return {field: deserialize_message(self.serialised, self.kind), **messages}


class LiveFeed:
    def __init__(self, peer: Peer, chosen: Mapping[str, str]) -> None:
        self._peer = peer
        self._topics = choose_topics(peer, chosen)
        self._newest: tuple[int, bytes, Any] | None = None
        self._status = Status()
        self._heard = {"color": time.monotonic(), "status": -math.inf}
        self._pairings = {sensor: Pairing() for sensor in SENSORS if sensor in self._topics}
        self._subscriptions: dict[str, MatchingSubscription] = {}
        peer.expect({"get_parameters": GetParameters})
        self._read_parameters()
        for role, topic in self._topics.items():
            self._subscribe(role, topic)
        MatchingSubscription(peer.node, Status, f"{peer.name}/status", self._hear_status)

    def describe(self) -> dict[str, Any]:
        camera = self._subscriptions["color"]
        return {
            "name": camera.source[1],
            "live": True,
            "silence": camera.explain_silence() if self._is_silent("color") else "",
            "reason": "it publishes no results"
            if self._is_silent("status")
            else self._status.reason,
        }

    def still(self, index: int) -> Still | None:
        if self._newest is None or self._newest[0] == index:
            return None
        index, serialised, kind = self._newest
        message = parse_image(serialised, compressed=kind is CompressedImage)
        color, stamp = decode_color(message.image), message.header.nanoseconds
        sensors, planes = {}, {}
        for sensor, pairing in self._pairings.items():
            if self._subscriptions[sensor].has_publisher and (
                partner := pairing.pair(stamp, self._tolerance, self._wait)
            ):
                homography = self._homographies[sensor]
                planes[sensor] = registered(sensor, partner.image, homography, size_of(color))
                sensors[sensor] = partner
        plain = Still.of(index, Frame(color, **planes, stamp=stamp / 1e9))  # type: ignore[arg-type]
        return LiveStill(index, plain.picture, plain.frame, serialised, kind, sensors)

    def _read_parameters(self) -> None:
        names = ["sensor_tolerance", "sensor_wait", *(f"{s}_homography" for s in SENSORS)]
        reply = self._peer.call("get_parameters", GetParameters.Request(names=names))
        tolerance, wait, *matrices = reply.values
        self._tolerance, self._wait = tolerance.double_value, wait.double_value
        self._homographies = dict(
            zip(SENSORS, (m.double_array_value for m in matrices), strict=True)
        )

    def _subscribe(self, role: str, topic: str) -> None:
        """A raw topic gives way to its compressed one while it has no publisher, as in the node."""
        suffix = COMPRESSED_SUFFIXES[role == "depth"]
        is_raw = not topic.endswith(COMPRESSED_SUFFIXES)
        self._subscriptions[role] = MatchingSubscription(
            self._peer.node,
            Image if is_raw else CompressedImage,
            topic,
            partial(self._hear_image, role),
            raw=True,
            alternatives=[(CompressedImage, topic + suffix)] if is_raw else [],
        )

    def _hear_image(self, role: str, serialised: bytes) -> None:
        if role not in self._subscriptions:
            return
        kind = self._subscriptions[role].source[0]
        if role == "color":
            self._newest = (self._newest[0] + 1 if self._newest else 1), serialised, kind
            self._heard["color"] = time.monotonic()
            return
        try:
            self._pairings[role].add(parse_image(serialised, compressed=kind is CompressedImage))
        except FrameError as error:
            _log.warning("bad %s message: %s", role, error)

    def _hear_status(self, status: Status) -> None:
        self._status, self._heard["status"] = status, time.monotonic()

    def _is_silent(self, what: str) -> bool:
        return time.monotonic() - self._heard[what] > _SILENCE_SECONDS
