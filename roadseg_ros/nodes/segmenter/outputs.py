"""Publishes each result, computing only what someone reads."""

from __future__ import annotations

import math
import time
from functools import cached_property
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.node import Node
from rclpy.qos_overriding_options import QoSOverridingOptions
from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from ...frame import Size, resized, size_of
from ...media.overlay import draw_caption, draw_overlay
from ...msg import Status
from ...result import Result
from ..parameters import Parameters
from .wire import WireHeader, serialise_plane

_PLANES = ("mask", "probability", "labels")
# While frames queue up, a viewer gets an overlay this often, and the masks get the rest.
_OVERLAY_PERIOD_UNDER_LOAD = 0.5


class Outputs:
    def __init__(self, node: Node, parameters: Parameters) -> None:
        def advertise(message_type: Any, name: str, depth: int = 2) -> Any:
            overridable = QoSOverridingOptions.with_default_policies()
            return node.create_publisher(
                message_type, f"~/{name}", depth, qos_overriding_options=overridable
            )

        self._parameters = parameters
        self._status = advertise(Status, "status", 10)
        self._planes = {name: advertise(Image, name) for name in _PLANES}
        self._overlay = advertise(Image, "overlay")
        self._compressed = advertise(CompressedImage, "overlay/compressed")
        self._last_overlay = -math.inf

    @property
    def are_read(self) -> bool:
        return _is_read(self._status, *self._planes.values(), self._overlay, self._compressed)

    def is_overlay_due(self, *, under_load: bool) -> bool:
        rate = self._parameters["overlay_rate"]
        period = max(1 / rate if rate else 0, _OVERLAY_PERIOD_UNDER_LOAD if under_load else 0)
        is_time = time.monotonic() - self._last_overlay >= period
        return is_time and _is_read(self._overlay, self._compressed)

    def publish_result(self, header: WireHeader, result: Result, road_share: float) -> None:
        # The status goes first, so that a reader can know of a mask whether to trust it.
        self._publish_status(
            header,
            trusted=result.trusted,
            reason=result.reason,
            familiarity=float(result.familiarity),
            road_share=road_share,
            revision=result.revision,
        )
        for name, publisher in self._planes.items():
            if _is_read(publisher):
                plane = getattr(result, name)
                if name == "probability" and self._parameters["probability_encoding"] == "32FC1":
                    plane = plane / np.float32(255)
                publisher.publish(serialise_plane(header, plane))

    def publish_refusal(self, header: WireHeader, reason: str, revision: int) -> None:
        self._publish_status(header, trusted=False, reason=reason, revision=revision)

    def publish_overlay(self, header: WireHeader, bgr: np.ndarray, result: Result) -> None:
        self._last_overlay = time.monotonic()
        size = overlay_size(size_of(bgr), self._parameters["overlay_width"])
        style = self._parameters["overlay_style"]
        picture = draw_overlay(resized(bgr, size), result, style)
        if result.reason and style != "cutout":
            draw_caption(picture, f"UNTRUSTED: {result.reason}")
        if _is_read(self._compressed):
            message = self._bridge.cv2_to_compressed_imgmsg(picture, "jpeg")
            message.header, message.format = _ros_header(header), "bgr8; jpeg compressed bgr8"
            self._compressed.publish(message)
        if _is_read(self._overlay):
            # Naming the encoding would call cv_bridge's compiled part, which NumPy 2 breaks.
            message = self._bridge.cv2_to_imgmsg(picture)
            message.header, message.encoding = _ros_header(header), "bgr8"
            self._overlay.publish(message)

    @cached_property
    def _bridge(self) -> Any:
        from cv_bridge import CvBridge  # It takes memory that only a viewer should cost.

        return CvBridge()

    def _publish_status(self, header: WireHeader, **fields: Any) -> None:
        if _is_read(self._status):
            self._status.publish(Status(header=_ros_header(header), **fields))


def overlay_size(size: Size, widest: int) -> Size:
    width, height = size
    return (widest, max(1, round(height * widest / width))) if 0 < widest < width else size


def _is_read(*publishers: Any) -> bool:
    return any(publisher.get_subscription_count() for publisher in publishers)


def _ros_header(header: WireHeader) -> Header:
    return Header(stamp=Time(sec=header.sec, nanosec=header.nanosec), frame_id=header.frame_id)
