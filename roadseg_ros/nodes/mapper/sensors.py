"""The small, fast topics. They wait in the middleware's queues until a frame needs them.

To wake an executor for each pose at 100 Hz would cost more than all the mapping.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from geometry_msgs.msg import PoseStamped, QuaternionStamped, Vector3Stamped
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CameraInfo, NavSatFix, Range

from ...errors import RoadsegError
from ...ground import Mapper
from ...msg import Status
from ..spinner import DedicatedGroup

# topic: its type, the length of its queue, and who takes its messages
TOPICS: dict[str, tuple[Any, int, Callable[[Mapper, Any], None]]] = {
    "roadseg/status": (Status, 30, Mapper.add_status),
    "odom": (Odometry, 200, Mapper.add_pose),
    "pose": (PoseStamped, 200, Mapper.add_pose),
    "camera_info": (CameraInfo, 1, Mapper.add_camera_info),
    "gimbal": (QuaternionStamped, 200, Mapper.add_gimbal),
    "gimbal_angles": (Vector3Stamped, 200, Mapper.add_gimbal),
    "ground_range": (Range, 20, Mapper.add_range),
    "fix": (NavSatFix, 10, Mapper.add_fix),
}
_RELIABILITY = {True: ReliabilityPolicy.RELIABLE, False: ReliabilityPolicy.BEST_EFFORT}


class Sensors:
    """Best effort hears both kinds of publisher, and a lost pose is interpolated over.

    Only the status is reliable, since the large image behind it could crowd it out.
    """

    def __init__(self, node: Node, mapper: Mapper) -> None:
        self._log, self._mapper = node.get_logger(), mapper
        unserved = DedicatedGroup()
        self._subscriptions = {
            topic: node.create_subscription(
                message_type,
                topic,
                lambda message: None,
                QoSProfile(depth=depth, reliability=_RELIABILITY[message_type is Status]),
                callback_group=unserved,
            )
            for topic, (message_type, depth, _) in TOPICS.items()
        }
        self._sources: dict[object, str] = {}

    def drain(self) -> None:
        """Give the mapper all that has arrived."""
        for topic, (_, depth, add) in TOPICS.items():
            for message in _queued(self._subscriptions[topic], depth):
                # Two topics may disagree, so the one that is heard first is kept.
                if (source := self._sources.setdefault(add, topic)) != topic:
                    self._complain(f"{topic} is ignored, because {source} is in use")
                    continue
                try:
                    add(self._mapper, message)
                except RoadsegError as error:
                    self._complain(f"a message on {topic} is ignored: {error}")

    def _complain(self, message: str) -> None:
        self._log.warning(message, throttle_duration_sec=10)


def _queued(subscription: Any, most: int) -> Iterator[Any]:
    for _ in range(most):
        with subscription.handle:
            taken = subscription.handle.take_message(subscription.msg_type, False)
        if taken is None:
            return
        yield taken[0]
