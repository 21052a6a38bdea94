"""Tells /diagnostics how the node is doing, and the log whenever a problem appears."""

from __future__ import annotations

import time
from collections.abc import Iterator
from statistics import fmean

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from .editor import Editor
from .health import Period
from .stream import Stream

PERIOD = 1.0
_SILENCE_SECONDS = 1.5
_OLD_FRAME_SECONDS = 1.0
# Whatever its text, a lasting problem is logged no more often than this.
_LOG_PERIOD = 10.0

Problem = tuple[str, bytes, str]  # kind, level, text
OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR


class Diagnostics:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._logged: dict[str, tuple[str, float]] = {}

    def report(self, editor: Editor | None, stream: Stream | None) -> None:
        problems: list[Problem] = []
        values: dict[str, object] = {}
        if stream and editor:
            period = stream.health.end_period()
            problems += [*_stream_problems(stream, period), *_sensor_problems(stream, editor)]
            values |= _stream_values(stream, period)
        else:
            problems.append(("state", WARN, "the node is not active"))
        if editor:
            problems += _model_problems(editor)
            model = editor.model
            values |= {
                "model": editor.source,
                "method": model.method,
                "samples": len(model.samples),
            }
        self._log(problems)
        name = self._node.get_fully_qualified_name()
        message = DiagnosticArray()
        message.header.stamp = self._node.get_clock().now().to_msg()
        message.status = [
            DiagnosticStatus(
                level=max((level for _, level, _ in problems), default=OK),
                name=f"{name}: segmentation",
                hardware_id=name,
                message="; ".join(dict.fromkeys(text for _, _, text in problems)) or "segmenting",
                values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
            )
        ]
        self._publisher.publish(message)

    def _log(self, problems: list[Problem]) -> None:
        now = time.monotonic()
        lasting = {}
        for kind, _, text in problems:
            lasting[kind] = earlier, when = self._logged.get(kind, ("", now - _LOG_PERIOD))
            if text != earlier and now - when >= _LOG_PERIOD:
                self._node.get_logger().warning(text)
                lasting[kind] = text, now
        self._logged = lasting


def _stream_problems(stream: Stream, period: Period) -> Iterator[Problem]:
    if time.monotonic() - stream.health.last_arrival > _SILENCE_SECONDS:
        yield "silence", ERROR, stream.intake.subscriptions["image"].explain_silence()
    if time.monotonic() - stream.health.busy_since > _SILENCE_SECONDS:
        yield "stall", ERROR, f"a frame is still being segmented after {_SILENCE_SECONDS} s"
    for kind, text in period.problems.items():
        yield kind, ERROR if kind == "image" else WARN, text
    if period.ages and abs(fmean(period.ages)) > _OLD_FRAME_SECONDS:
        yield "age", WARN, "stamps are far from the node's time: frames are late, or clocks differ"


def _sensor_problems(stream: Stream, editor: Editor) -> Iterator[Problem]:
    taught = {name for sample in editor.model.samples for name in sample.frame.images}
    for sensor, pairing in stream.intake.pairings.items():
        subscription = stream.intake.subscriptions[sensor]
        is_expected = pairing.has_been_heard or subscription.has_publisher or sensor in taught
        if pairing.is_missing and is_expected:
            cause = (
                "its stamps are not within sensor_tolerance of the colour's"
                if pairing.is_out_of_step
                else subscription.explain_silence()
            )
            yield f"no {sensor}", WARN, f"going on without {sensor}: {cause}"


def _model_problems(editor: Editor) -> Iterator[Problem]:
    if editor.unsaved:
        yield "disk", WARN, f"a restart would lose edits: {editor.unsaved}"
    for number, warning in enumerate(editor.store.warnings):
        yield f"start {number}", WARN, warning


def _stream_values(stream: Stream, period: Period) -> dict[str, object]:
    seconds = max(time.monotonic() - period.started, 1e-3)
    totals = stream.health.totals
    values: dict[str, object] = {
        "input rate (Hz)": round(period.counts["received"] / seconds, 1),
        "output rate (Hz)": round(period.counts["segmented"] / seconds, 1),
        **{f"frames {event}": totals[event] for event in ("received", "dropped", "refused")},
    }
    if period.ages:
        values["frame age (ms)"] = round(1000 * fmean(period.ages), 1)
        values["greatest frame age (ms)"] = round(1000 * max(period.ages), 1)
    if period.durations:
        values["time a frame (ms)"] = round(1000 * fmean(period.durations), 1)
        values["road share"] = round(fmean(period.road_shares), 3)
    return values
