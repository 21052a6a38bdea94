"""Runs some of a node's callbacks on a thread of their own.

rclpy's multi-threaded executor is slow, and every executor rebuilds its whole wait set twice for
each message. So a busy topic gets a single-threaded executor that waits on nothing else.
"""

from __future__ import annotations

import threading
import traceback
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

_PAUSE_AFTER_FAULT = 0.05


class DedicatedGroup(MutuallyExclusiveCallbackGroup):
    """Callbacks that the node's main spinner leaves to another."""


class Spinner(SingleThreadedExecutor):
    """Serves the entities that `accepts` picks, from `start` until `stop`.

    pause: seconds to rest after each callback.
    """

    def __init__(
        self, node: Node, accepts: Callable[[Any], bool] = lambda entity: True, pause: float = 0.0
    ) -> None:
        super().__init__(context=node.context)
        self._served, self._accepts, self._pause = node, accepts, pause
        self._stopping = threading.Event()
        self._spinning_thread = threading.Thread(target=self._run, daemon=True)

    def get_nodes(self) -> list[Node]:
        return [self._served]

    def can_execute(self, entity: Any) -> bool:
        return self._accepts(entity) and super().can_execute(entity)

    def start(self) -> Spinner:
        self._spinning_thread.start()
        return self

    def stop(self) -> None:
        self._stopping.set()
        self.create_task(lambda: None)  # Unlike `wake`, a task ends `spin_once`.
        self._spinning_thread.join()
        self.shutdown()

    def _run(self) -> None:
        while not self._stopping.is_set() and self.context.ok():
            try:
                # The timeout finds entities that other threads have made, and ends the loop.
                self.spin_once(timeout_sec=0.25)
            except Exception:
                # One bad message must not end a flight.
                self._served.get_logger().error(traceback.format_exc(), throttle_duration_sec=5)
                self._stopping.wait(_PAUSE_AFTER_FAULT)
            if self._pause:
                self._stopping.wait(self._pause)
