"""The thread that takes the segmenter's frames, and answers each."""

from __future__ import annotations

import threading
import time

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from sensor_msgs.msg import Image

from ...errors import FrameError
from ...ground import Answer, Mapper
from ..parameters import Parameters
from ..segmenter.wire import parse_image
from ..spinner import DedicatedGroup, Spinner
from ..subscription import MatchingSubscription
from .outputs import Outputs
from .sensors import Sensors

_RETRY_SECONDS = 0.01
_WATCH_SECONDS = 0.1


class Frames:
    """`lock` guards the mapper."""

    def __init__(
        self,
        node: Node,
        parameters: Parameters,
        mapper: Mapper,
        lock: threading.Lock,
        outputs: Outputs,
    ) -> None:
        self._node, self._parameters, self._outputs = node, parameters, outputs
        self._mapper, self._lock = mapper, lock
        self._sensors = Sensors(node, mapper)
        self._last_word = time.monotonic()
        group, steady = DedicatedGroup(), Clock(clock_type=ClockType.STEADY_TIME)
        self._images = MatchingSubscription(
            node, Image, "roadseg/probability", self._on_image, depth=2, raw=True, group=group
        )
        self._retry = node.create_timer(_RETRY_SECONDS, self._answer, group, steady)
        self._retry.cancel()
        node.create_timer(_WATCH_SECONDS, self._watch, group, steady)
        self._spinner = Spinner(node, lambda entity: entity.callback_group is group).start()

    def stop(self) -> None:
        self._spinner.stop()

    def _on_image(self, serialised: bytes) -> None:
        try:
            message = parse_image(serialised, compressed=False)
        except FrameError as error:
            self._publish_now(str(error))
            return
        with self._lock:
            self._mapper.add_probability(
                message.header.nanoseconds, message.image, time.monotonic()
            )
        self._answer()

    def _answer(self) -> None:
        with self._lock:
            self._sensors.drain()
            for answer in self._mapper.answers(time.monotonic()):
                self._publish(answer)
            if self._mapper.is_waiting:
                self._retry.reset()
            else:
                self._retry.cancel()

    def _watch(self) -> None:
        """Silence must not look like a road that stays where it was."""
        is_late = time.monotonic() - self._last_word > self._parameters["frame_timeout"]
        if is_late and not self._mapper.is_waiting:
            self._answer()
            self._publish_now(f"no frames: {self._images.explain_silence()}")

    def _publish_now(self, reason: str) -> None:
        self._publish(Answer(self._node.get_clock().now().nanoseconds, reason))

    def _publish(self, answer: Answer) -> None:
        self._outputs.publish_answer(answer)
        self._last_word = time.monotonic()
        if answer.reason and not answer.place:
            self._node.get_logger().warning(answer.reason, throttle_duration_sec=10)
