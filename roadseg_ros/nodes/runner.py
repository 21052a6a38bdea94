"""Runs a node as a program that stops quietly."""

from __future__ import annotations

import os
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import rclpy
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from ..errors import RoadsegError
from .home import ros_home
from .spinner import DedicatedGroup, Spinner
from .transport import free_abandoned_memory, use_large_image_profile

# Simulated time is read this often at most: a fast /clock would take a quarter of a core.
CLOCK_PERIOD = 0.02
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def run_node(make_node: Callable[[], Node]) -> int:
    """Spin until SIGINT or SIGTERM, and give the exit code. A `RoadsegError` at the start is 1."""
    # rclpy's own handlers end the context under running callbacks, which then raise.
    signals: SimpleQueue[int] = SimpleQueue()
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda number, frame: signals.put(number))
    free_abandoned_memory()
    use_large_image_profile()
    with ExitStack() as stack:
        try:
            rclpy.init(
                args=[*sys.argv, *_logging_arguments()],
                signal_handler_options=SignalHandlerOptions.NO,
            )
        except RuntimeError as error:
            print(f"error: cannot start ROS: {error}", file=sys.stderr)
            return 1
        stack.callback(rclpy.shutdown)
        try:
            node = make_node()
        except RoadsegError as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
        stack.callback(node.destroy_node)
        main = Spinner(node, partial(_is_ordinary, node))
        main.add_node(node)
        stack.callback(main.start().stop)
        stack.callback(Spinner(node, partial(_is_clock, node), CLOCK_PERIOD).start().stop)
        _wait_for(signals)
        # ros2 launch repeats the terminal's SIGINT, which would kill the exiting interpreter.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    return 0


def _logging_arguments() -> list[str]:
    """ROS will not start if it cannot open a log file, but a full disk must not ground a drone."""
    folder = Path(os.environ.get("ROS_LOG_DIR") or ros_home() / "log").expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder):
            return []
    except OSError as error:
        print(f"warning: cannot write a log file in {folder}: {error.strerror}", file=sys.stderr)
        return ["--ros-args", "--disable-external-lib-logs"]


def _wait_for(signals: SimpleQueue[int]) -> None:
    # A signal that another thread catches does not interrupt this one.
    while True:
        with suppress(Empty):
            signals.get(timeout=0.5)
            return


def _is_clock(node: Node, entity: Any) -> bool:
    """With its QoS events: Fast DDS wakes whoever waits on those while a tick is unread."""
    clocks = (each for each in node.subscriptions if each.msg_type.__name__ == "Clock")
    return any(entity is clock or entity in clock.event_handlers for clock in clocks)


def _is_ordinary(node: Node, entity: Any) -> bool:
    return not isinstance(entity.callback_group, DedicatedGroup) and not _is_clock(node, entity)
