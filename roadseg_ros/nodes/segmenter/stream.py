"""Segments the newest frame, over and over, while the node is active."""

from __future__ import annotations

import math
import threading
import time
import traceback

import numpy as np
from rclpy.node import Node

from ...errors import FrameError, RoadsegError
from ...frame import Frame, Size, size_of
from ...media.encodings import decode_color, decode_reduced
from ...segmenter import Segmenter
from ..parameters import Parameters
from .editor import Editor
from .health import Health
from .history import FrameHistory
from .intake import Arrival, Intake
from .outputs import Outputs
from .registration import registered

REFUSAL = "frame refused"
# With no reader, a frame is still segmented this often, to keep the diagnostics true.
_UNREAD_PERIOD = 0.5


class Stream:
    def __init__(
        self,
        node: Node,
        parameters: Parameters,
        editor: Editor,
        history: FrameHistory,
        outputs: Outputs,
    ) -> None:
        self._node, self._parameters, self._editor = node, parameters, editor
        self._history, self._outputs = history, outputs
        self._segmenter = Segmenter(editor.model)
        self._last_segmented = -math.inf
        self.health = Health()
        self.intake = Intake(node, parameters, self.health)
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self.intake.stop()
        self._thread.join()
        self._history.clear()

    def _run(self) -> None:
        while arrival := self.intake.mailbox.take():
            self.health.busy_since = time.monotonic()
            try:
                self._process(arrival)
            except RoadsegError as error:
                self._refuse(arrival, f"{REFUSAL}: {error}")
            except Exception as error:
                self._node.get_logger().error(traceback.format_exc(), throttle_duration_sec=5)
                self._refuse(arrival, f"{REFUSAL}: {error!r:.200}")
            self.health.busy_since = math.inf
            del arrival  # The next message can then reuse this one's memory.

    def _refuse(self, arrival: Arrival, reason: str) -> None:
        self.health.count("refused")
        self.health.record_problem("image", reason)
        self._outputs.publish_refusal(arrival.message.header, reason, self._editor.model.revision)

    def _process(self, arrival: Arrival) -> None:
        started = time.monotonic()
        header, image = arrival.message.header, arrival.message.image
        wants_overlay = self._outputs.is_overlay_due(under_load=False)
        if wants_overlay:
            color = decode_color(image)
            size = size_of(color)
        else:
            color, size = decode_reduced(image)
        sensors = self._paired_sensors(arrival, size)
        frame = Frame(color, **sensors, stamp=header.nanoseconds / 1e9, size=size).reduced()
        self._history.add(header.nanoseconds, frame)
        if not self._outputs.are_read and started - self._last_segmented < _UNREAD_PERIOD:
            self._segmenter.reset()
            return
        self._last_segmented = started
        self._segmenter.model = self._editor.model
        result = self._segmenter.segment(frame)
        road_share = result.road_share
        self._outputs.publish_result(header, result, road_share)
        now = self._node.get_clock().now().nanoseconds
        if wants_overlay and self._outputs.is_overlay_due(under_load=self.intake.mailbox.is_full):
            self._outputs.publish_overlay(header, color, result)
        if result.reason:
            self.health.record_problem("trust", result.reason)
        self.health.record_result(
            age=(now - header.nanoseconds) / 1e9 if now and header.nanoseconds else None,
            duration=time.monotonic() - started,
            road_share=road_share,
        )

    def _paired_sensors(self, arrival: Arrival, size: Size) -> dict[str, np.ndarray]:
        images = {}
        parameters, stamp = self._parameters, arrival.message.header.nanoseconds
        for sensor, pairing in self.intake.pairings.items():
            wait = arrival.time + parameters["sensor_wait"] - time.monotonic()
            if not self.intake.subscriptions[sensor].has_publisher:
                wait = 0
            if partner := pairing.pair(stamp, parameters["sensor_tolerance"], wait):
                try:
                    homography = parameters[f"{sensor}_homography"]
                    images[sensor] = registered(sensor, partner.image, homography, size)
                except FrameError as error:
                    self.health.record_problem(sensor, f"going on without {sensor}: {error}")
        return images
