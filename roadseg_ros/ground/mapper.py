"""Joins each frame with its status and its pose, and answers it: once, and in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import RoadsegError
from ..frame import Size, size_of
from . import messages
from .camera import Camera
from .error import GroundError
from .in_image import trace_in_image
from .rig import Placement, Rig
from .road_map import RoadMap
from .settings import MapSettings
from .tracer import Trace, Tracer
from .track import JUMP

NO_ROAD = "no road is in view"
_MAX_WAITING = 16
_MAX_STATUSES = 64


@dataclass(frozen=True, eq=False)
class Answer:
    """What one frame shows. `reason` says why there is no `road`, and is empty if there is.

    stamp: the frame's, in nanoseconds.
    in_image: the road in the image's terms, only where the frame could not be placed.
    """

    stamp: int
    reason: str = ""
    road: Trace | None = None
    place: Placement | None = None
    in_image: Trace | None = None


@dataclass(frozen=True, eq=False)
class _Waiting:
    stamp: int
    probability: np.ndarray | RoadsegError
    since: float


class Mapper:
    """The `add_` methods take ROS messages, and raise a `RoadsegError` for one that is unusable.

    retire: is given the old map when time goes back or the pose's frame changes.
    `now` is in seconds on any steady clock. `settings` may be replaced between calls.
    """

    def __init__(
        self, settings: MapSettings, retire: Callable[[RoadMap], None] = lambda old: None
    ) -> None:
        self.settings, self._retire = settings, retire
        self.map = RoadMap(settings.resolution)
        self._rig, self._image_tracer = Rig(), Tracer(steady=False)
        self._info: Any = None
        self._waiting: deque[_Waiting] = deque()
        self._distrust: dict[int, str] = {}

    def add_pose(self, message: Any) -> None:
        # Nav2 refuses a grid that names no frame.
        frame_id = message.header.frame_id or "map"
        self._rig.add_pose(messages.seconds(message.header), frame_id, messages.read_pose(message))

    def add_gimbal(self, message: Any) -> None:
        self._rig.gimbal.add(messages.seconds(message.header), messages.read_attitude(message))

    def add_range(self, message: Any) -> None:
        self._rig.ranges.append((messages.seconds(message.header), messages.read_range(message)))

    def add_fix(self, message: Any) -> None:
        if degrees := messages.read_fix(message):
            self._rig.fixes.append((messages.seconds(message.header), degrees))

    def add_camera_info(self, message: Any) -> None:
        self._info = message

    def add_status(self, message: Any) -> None:
        reason = "" if message.trusted else f"the segmenter is not trusted: {message.reason}"
        stamp = messages.nanoseconds(message.header)
        self._distrust.pop(stamp, None)
        self._distrust[stamp] = reason
        if len(self._distrust) > _MAX_STATUSES:
            del self._distrust[next(iter(self._distrust))]

    def add_probability(self, stamp: int, image: Any, now: float) -> None:
        """`stamp` is in nanoseconds. An image that cannot be read is answered too."""
        try:
            self._waiting.append(_Waiting(stamp, messages.read_probability(image), now))
        except RoadsegError as error:
            self._waiting.append(_Waiting(stamp, error, now))

    def answers(self, now: float) -> Iterator[Answer]:
        """Those of the frames that have all they need, or have waited long enough."""
        while self._waiting:
            frame = self._waiting[0]
            patient = now - frame.since < self.settings.max_wait
            if patient and len(self._waiting) <= _MAX_WAITING and self._lacks_something(frame):
                return
            yield self._answer(self._waiting.popleft())

    @property
    def is_waiting(self) -> bool:
        return bool(self._waiting)

    def clear(self) -> None:
        self._retire(self.map)
        self.map = RoadMap(self.settings.resolution)

    def _lacks_something(self, frame: _Waiting) -> bool:
        if self.settings.use_status and frame.stamp not in self._distrust:
            return True
        return self._rig.is_behind(frame.stamp / 10**9 - self.settings.image_delay, self.settings)

    def _answer(self, frame: _Waiting) -> Answer:
        settings, stamp = self.settings, frame.stamp
        distrust = self._take_distrust(stamp)
        if isinstance(frame.probability, RoadsegError):
            return Answer(stamp, str(frame.probability))
        if distrust and settings.use_status:
            return Answer(stamp, distrust)
        try:
            place = self._rig.place(stamp / 10**9 - settings.image_delay, settings)
            camera = self._camera(size_of(frame.probability))
            self._check_continuity(place)
            road = self.map.update(frame.probability, camera, place, settings)
        except GroundError as error:
            found = trace_in_image(self._image_tracer, frame.probability, settings.threshold)
            return Answer(stamp, str(error), in_image=found)
        return Answer(stamp, "" if road else NO_ROAD, road, place)

    def _take_distrust(self, stamp: int) -> str:
        """The statuses of dropped frames go too: in a looping bag their stamps would come again."""
        reason = "no status came with the frame"
        while stamp in self._distrust:
            reason = self._distrust.pop(next(iter(self._distrust)))
        return reason

    def _camera(self, size: Size) -> Camera:
        if degrees := self.settings.field_of_view:
            return messages.fitted_camera(Camera.from_field_of_view(size, degrees), size)
        if self._info is None:
            raise GroundError("no CameraInfo has arrived: remap camera_info, or set field_of_view")
        return messages.read_camera(self._info, size, rectified=self.settings.rectified)

    def _check_continuity(self, place: Placement) -> None:
        last = self.map.latest
        if last is None:
            return
        # One late frame is no new flight: the poses must have gone back with it.
        if place.frame_id != last.frame_id or self._rig.poses.newest < last.stamp - JUMP:
            self.clear()
        elif place.stamp <= last.stamp:
            raise GroundError("the frame's stamp repeats or goes back")
