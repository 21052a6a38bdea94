"""A mapper node with a generated flight in front of it and readers behind it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, PoseStamped, Quaternion, TwistStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from ...ground import Camera, Pose
from ...msg import RoadState, Status
from ...synthetic import Flight, Shot
from ...synthetic.airframe import Airframe
from ..stamps import to_stamp
from .graph import Graph
from .messages import image_message
from .waiting import wait_until

EPOCH = 1_800_000_000.0  # the stamp of a flight's start
_POSE_TIMES = (-0.007, 0.026)  # seconds from a frame; no pose has the frame's own stamp


@dataclass(frozen=True)
class Reply:
    road: RoadState
    path: Path

    @property
    def points(self) -> np.ndarray:
        places = (stamped.pose.position for stamped in self.path.poses)
        return np.array([(place.x, place.y) for place in places]).reshape(-1, 2)


class Survey:
    """Starts the node, and flies in step with it: each frame is answered before the next is sent.

    colour: send the colour images to a segmenter, rather than the true masks in its place.
    """

    def __init__(
        self,
        graph: Graph,
        flight: Flight,
        *,
        colour: bool = False,
        pose_type: Any = Odometry,
        **parameters: Any,
    ) -> None:
        self.graph, self.flight, self._colour = graph, flight, colour
        # A busy machine may stall for longer than a real flight should.
        patient = {"max_wait": 2.0, "frame_timeout": 600.0, "grid_period": 0.2}
        parameters = {"mount_pitch": flight.tilt, **patient, **parameters}
        self.process = graph.start("mapper", parameters=parameters)
        self.roads = graph.listen(RoadState, "road_mapper/road")
        self._paths = graph.listen(Path, "road_mapper/centerline")
        self._pose_type = pose_type
        self._hover_stamps = iter(np.arange(-100, 0, 0.1).tolist())
        self.poses = graph.publisher(
            pose_type, "odom" if pose_type is Odometry else "pose", reliable=pose_type is Odometry
        )
        self.infos = graph.publisher(CameraInfo, "camera_info")
        self.images = graph.publisher(Image, "image" if colour else "roadseg/probability")
        self.statuses = None if colour else graph.publisher(Status, "roadseg/status")

    def connect(self, commands: list[Any] | None = None) -> None:
        """Hover before the start until a frame is placed, which proves that every topic works.

        commands: a follower's, which must answer that frame too.
        """
        first = self.flight[0]

        def is_placed() -> bool:
            with suppress(TimeoutError):
                shot = replace(first, stamp=next(self._hover_stamps))
                road = self.show(shot, [(time, first.pose) for time in _POSE_TIMES], 1).road
                if commands is not None:
                    _stamped(commands, road.header.stamp, 1)
                return bool(road.valid)
            return False

        wait_until(is_placed, f"the mapper's first road ({self.process.output})")

    def show(
        self, shot: Shot, poses: Sequence[tuple[float, Pose]] | None = None, timeout: float = 30
    ) -> Reply:
        """`poses` are by seconds from the shot; by default, the flight's own."""
        if poses is None:
            poses = [(time, self.flight.pose(shot.stamp + time)) for time in _POSE_TIMES]
        image = image_message(shot.color if self._colour else shot.road, EPOCH + shot.stamp)
        self.infos.publish(camera_info(self.flight.camera))
        for time, pose in poses:
            self.poses.publish(pose_message(self._pose_type, pose, EPOCH + shot.stamp + time))
        return self.ask(image, timeout=timeout)

    def ask(self, image: Image, *, distrust: str = "", timeout: float = 30) -> Reply:
        self.roads.clear()
        self._paths.clear()
        if self.statuses:
            self.statuses.publish(
                Status(header=image.header, trusted=not distrust, reason=distrust)
            )
        self.images.publish(image)
        answers = (self.roads, self._paths)
        return Reply(*(_stamped(heard, image.header.stamp, timeout) for heard in answers))

    def grid(self, stamp: float) -> OccupancyGrid:
        """The latched grid, once it has the shot of this `stamp`."""
        grids = self.graph.listen(OccupancyGrid, "road_mapper/grid", latched=True, depth=1)
        return _stamped(grids, to_stamp(EPOCH + stamp), 30)

    def follow(self, seconds: float) -> Iterator[tuple[Shot, Reply]]:
        """Fly on a follower's `cmd_vel`, each command taking effect one frame late."""
        commands = self.graph.listen(TwistStamped, "cmd_vel")
        self.connect(commands)
        airframe, period = Airframe(self.flight.pose(0)), 1 / self.flight.fps
        twist = TwistStamped().twist
        for index in range(math.ceil(seconds / period)):
            shot = self.flight.shot(airframe.pose, index * period)
            commands.clear()
            reply = self.show(shot, [(0.0, shot.pose)])
            yield shot, reply
            airframe.step(twist.linear.x, twist.linear.y, twist.angular.z, period)
            twist = _stamped(commands, reply.road.header.stamp, 30).twist


def camera_info(camera: Camera) -> CameraInfo:
    (fx, fy), (cx, cy) = camera.focal, camera.centre
    return CameraInfo(
        width=camera.size[0],
        height=camera.size[1],
        distortion_model=camera.model,
        d=list(camera.distortion),
        k=[fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0],
    )


def pose_message(pose_type: Any, pose: Pose, stamp: float) -> Any:
    message = pose_type(header=Header(stamp=to_stamp(stamp), frame_id="odom"))
    inner = message.pose if pose_type is PoseStamped else message.pose.pose
    inner.position = Point(**dict(zip("xyz", pose.position.tolist(), strict=True)))
    inner.orientation = Quaternion(**dict(zip("xyzw", pose.quaternion, strict=True)))
    return message


def grid_iou(grid: OccupancyGrid, flight: Flight) -> float:
    """Of the free cells with the true road, among the cells that the grid has seen."""
    info = grid.info
    cells = np.asarray(grid.data).reshape(info.height, info.width)
    rows, columns = np.nonzero(cells != -1)
    x = info.origin.position.x + (columns + 0.5) * info.resolution
    y = info.origin.position.y + (rows + 0.5) * info.resolution
    free, road = cells[rows, columns] == 0, flight.roads.outside(x, y) < 0
    return float((free & road).sum() / (free | road).sum())


def _stamped(messages: list[Any], stamp: Any, timeout: float) -> Any:
    def found() -> Any:
        return next((message for message in list(messages) if message.header.stamp == stamp), None)

    return wait_until(found, "the answer to a frame", timeout)
