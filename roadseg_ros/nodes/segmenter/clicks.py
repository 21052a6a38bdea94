"""Turns clicks in an image viewer into samples."""

from __future__ import annotations

from functools import partial
from typing import Any

from geometry_msgs.msg import Point, PointStamped
from rclpy.node import Node
from sensor_msgs.msg import RegionOfInterest

from ...errors import SampleError
from ...frame import Size
from ...srv import AddSample
from ..parameters import Parameters
from ..stamps import exact_stamp, to_nanoseconds
from ..subscription import MatchingSubscription
from .history import FrameHistory
from .outputs import overlay_size
from .services import Services

_TOPICS = {"~/click_positive": True, "~/click_negative": False}


class Clicks:
    """Each topic takes its publisher's type: rqt_image_view's Point or Foxglove's PointStamped."""

    def __init__(
        self, node: Node, parameters: Parameters, history: FrameHistory, services: Services
    ) -> None:
        self._node, self._parameters = node, parameters
        self._history, self._services = history, services
        self._subscriptions: list[MatchingSubscription] = []

    def switch(self, on: bool) -> None:
        while self._subscriptions and not on:
            self._subscriptions.pop().destroy()
        if on and not self._subscriptions:
            self._subscriptions = [
                MatchingSubscription(
                    self._node,
                    Point,
                    topic,
                    partial(self._teach, positive),
                    depth=10,
                    alternatives=[(PointStamped, topic)],
                )
                for topic, positive in _TOPICS.items()
            ]

    def _teach(self, positive: bool, click: Any) -> None:
        is_stamped = isinstance(click, PointStamped)
        try:
            stamp, frame = self._history.find()
            # A viewer may stamp a click with its own time, which is later than any frame's.
            if is_stamped and to_nanoseconds(click.header.stamp) < stamp:
                stamp, frame = self._history.find(to_nanoseconds(click.header.stamp))
            roi = self._square(click.point if is_stamped else click, frame.size)
        except SampleError as error:
            self._node.get_logger().warning(f"click refused: {error}")
            return
        target = self._parameters["click_target"]
        self._services.add_sample(
            AddSample.Request(positive=positive, target=target, roi=roi, stamp=exact_stamp(stamp))
        )

    def _square(self, point: Point, size: Size) -> RegionOfInterest:
        width, height = overlay_size(size, self._parameters["overlay_width"])
        # rqt_image_view can report the width itself as x.
        if not (0 <= point.x <= width and 0 <= point.y <= height):
            raise SampleError(f"({point.x:g}, {point.y:g}) is outside the {width}x{height} image")
        x, y = point.x * size[0] / width, point.y * size[1] / height
        reach = max(1.0, self._parameters["click_size"] * max(size) / 2)
        left, top = max(0, round(x - reach)), max(0, round(y - reach))
        return RegionOfInterest(
            x_offset=left,
            y_offset=top,
            width=round(x + reach) - left,
            height=round(y + reach) - top,
        )
