"""The lifecycle node: configuring opens the model, and activating starts the stream."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
from lifecycle_msgs.srv import ChangeState
from rclpy.clock import Clock, ClockType
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn

from ...errors import RoadsegError, SettingError
from ...model.sample import check_target
from ..parameters import Parameters
from . import diagnostics
from .allocator import keep_frame_buffers
from .clicks import Clicks
from .editor import Editor
from .folders import ModelFolders
from .history import FrameHistory
from .outputs import Outputs
from .registration import check_homography
from .services import Services
from .stream import Stream
from .table import AT_CONFIGURE, OF_MODEL, PARAMETERS, SENSORS


class SegmenterNode(LifecycleNode):
    _stream: Stream | None = None  # Kilted destroys even a node whose start has failed.

    def __init__(self) -> None:
        keep_frame_buffers()
        super().__init__("roadseg")
        self._options = Parameters(self, PARAMETERS, self._on_change)
        _check({row.name: self._options[row.name] for row in PARAMETERS})
        cv2.setNumThreads(self._options["threads"])
        self._history = FrameHistory()
        self._outputs = Outputs(self, self._options)
        self._teaching = Services(self, self._options, self._history)
        self._clicks = Clicks(self, self._options, self._history, self._teaching)
        self._clicks.switch(self._options["clicks"])
        self._diagnostics = diagnostics.Diagnostics(self)
        self._failure: Exception | None = None
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(diagnostics.PERIOD, self._tick, clock=steady)
        for service in self.services:
            if service.srv_type is ChangeState:
                service.callback = partial(self._change_state, service.callback)
        if self._options["autostart"]:
            for trigger in (self.trigger_configure, self.trigger_activate):
                trigger()
                if self._failure:
                    raise self._failure

    def on_configure(self, state: Any) -> Any:
        return self._transition(self._open_model)

    def on_activate(self, state: Any) -> Any:
        return self._transition(self._start_stream)

    def on_deactivate(self, state: Any) -> Any:
        return self._transition(self._stop_stream)

    def on_cleanup(self, state: Any) -> Any:
        return self._transition(self._close_model)

    on_shutdown = on_error = on_cleanup

    def destroy_node(self) -> None:
        self._stop_stream()
        super().destroy_node()

    def _transition(self, step: Callable[[], None]) -> Any:
        try:
            step()
        except Exception as error:  # rclpy would swallow it without a word.
            self._failure = error
            self.get_logger().error(str(error) if isinstance(error, RoadsegError) else repr(error))
            return TransitionCallbackReturn.FAILURE
        return TransitionCallbackReturn.SUCCESS

    def _change_state(self, change: Callable[[Any, Any], Any], request: Any, reply: Any) -> Any:
        try:
            return change(request, reply)
        except RuntimeError as error:  # rclpy raises for a transition that the state lacks.
            self.get_logger().warning(f"lifecycle transition refused: {error}")
            return ChangeState.Response(success=False)

    def _open_model(self) -> None:
        options = self._options
        self._teaching.editor = editor = Editor(
            ModelFolders(self.get_fully_qualified_name()),
            options["model"],
            resume=options["resume"],
            tuning={row.name: options[row.name] for row in OF_MODEL if row.name in options.given},
        )
        self._teaching.show_tuning()
        self._teaching.announce()
        model, folder = editor.model, editor.store.journal.folder
        summary = f"{editor.source!r} ({model.method}, {len(model.samples)} samples)"
        if editor.has_resumed:
            self.get_logger().info(f"resumed the edits of {summary} from {folder}")
        else:
            self.get_logger().info(f"loaded {summary}; edits are saved in {folder}")
        if model.state.is_empty:
            self.get_logger().warning("the model is empty: add a positive sample")

    def _close_model(self) -> None:
        self._stop_stream()
        if self._teaching.editor:
            self._teaching.editor.store.close()
        self._teaching.editor = None
        self._teaching.announce()

    def _start_stream(self) -> None:
        assert self._teaching.editor
        self._stream = Stream(
            self, self._options, self._teaching.editor, self._history, self._outputs
        )

    def _stop_stream(self) -> None:
        if self._stream:
            self._stream.stop()
        self._stream = None

    def _tick(self) -> None:
        editor = self._teaching.editor
        if editor and editor.retry_saving():
            self.get_logger().info("the disk has recovered, and the edits are saved")
            self._teaching.announce()
        self._diagnostics.report(editor, self._stream)

    def _on_change(self, values: dict[str, Any]) -> None:
        _check(values)
        if editor := self._teaching.editor:
            for row in AT_CONFIGURE:
                if values.get(row.name, self._options[row.name]) != self._options[row.name]:
                    hint = "; ~/load_model changes the model in flight" * (row.name == "model")
                    raise SettingError(f"{row.name} can be set only while unconfigured{hint}")
            if tuning := {row.name: values[row.name] for row in OF_MODEL if row.name in values}:
                editor.tune(tuning)
                self._teaching.announce()
        if "clicks" in values:
            self._clicks.switch(values["clicks"])


def _check(values: dict[str, Any]) -> None:
    if "click_target" in values:
        check_target(values["click_target"])
    for name in values.keys() & {f"{sensor}_homography" for sensor in SENSORS}:
        check_homography(name, values[name])
