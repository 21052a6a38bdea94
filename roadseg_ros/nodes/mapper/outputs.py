"""Publishes answers and the map."""

from __future__ import annotations

import math
import struct
from array import array

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point
from nav_msgs.msg import OccupancyGrid, Path
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from ...ground import Answer
from ...ground.line import Bearing
from ...ground.rig import Placement
from ...ground.road_map import occupancy, outlines
from ...ground.trail import SPACING
from ...ground.view import Patch
from ...msg import RoadState
from ..stamps import to_stamp

_UNKNOWN = Bearing(*[math.nan] * 5)
_MAX_PATH_POSES = 100
_LITTLE_ENDIAN_CDR = b"\0\1\0\0"


class Outputs:
    def __init__(self, node: Node) -> None:
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._road = node.create_publisher(RoadState, "~/road", 10)
        self._centerline = node.create_publisher(Path, "~/centerline", 10)
        self._grid = node.create_publisher(OccupancyGrid, "~/grid", latched)
        self._outline = node.create_publisher(MarkerArray, "~/outline", latched)
        self._frame_id = "map"

    def publish_answer(self, answer: Answer) -> None:
        if answer.place:
            self._frame_id = answer.place.frame_id
        sec, nanosec = divmod(answer.stamp, 10**9)
        stamp = Time(sec=sec, nanosec=nanosec) if abs(sec) < 2**31 else Time()
        header = Header(stamp=stamp, frame_id=self._frame_id)
        self._road.publish(_road_state(header, answer))
        if self._centerline.get_subscription_count():
            self._centerline.publish(_path(header, answer))

    def publish_map(self, window: Patch, place: Placement) -> None:
        header = Header(stamp=to_stamp(place.stamp), frame_id=place.frame_id)
        grid = OccupancyGrid(header=header, data=array("b", occupancy(window).tobytes()))
        grid.info.map_load_time, grid.info.resolution = header.stamp, window.resolution
        grid.info.height, grid.info.width = window.cells.shape
        x, y = (window.corner * window.resolution).tolist()
        grid.info.origin.position = Point(x=x, y=y, z=place.ground)
        self._grid.publish(grid)
        markers = [Marker(header=header, action=Marker.DELETEALL)]
        for number, polygon in enumerate(outlines(window), start=1):
            markers.append(_outline(header, number, polygon, place.ground))
        self._outline.publish(MarkerArray(markers=markers))


def _road_state(header: Header, answer: Answer) -> RoadState:
    ground, image = (
        found.bearing if found else _UNKNOWN for found in (answer.road, answer.in_image)
    )
    trace = answer.road or answer.in_image
    return RoadState(
        header=header,
        valid=answer.road is not None,
        reason=answer.reason,
        lateral_offset=ground.offset,
        heading_error=ground.heading_error,
        width=ground.width,
        curvature=ground.curvature,
        reach=ground.reach,
        image_valid=answer.in_image is not None,
        image_offset=image.offset,
        image_heading_error=image.heading_error,
        image_width=image.width,
        image_curvature=image.curvature,
        confidence=trace.confidence if trace else 0.0,
    )


def _path(header: Header, answer: Answer) -> bytes:
    """A Path, empty if there is no road. rclpy would take longer over it than the mapping takes."""
    poses = np.zeros((0, 7))
    if answer.road and answer.place:
        spacing = max(SPACING, answer.road.bearing.reach / _MAX_PATH_POSES)
        line = answer.road.line.ahead_of(answer.place.drone.position[:2], spacing)
        poses = np.zeros((len(line.points), 7))
        poses[:, :2], poses[:, 2] = line.points, answer.place.ground
        poses[:, 5], poses[:, 6] = np.sin(line.headings / 2), np.cos(line.headings / 2)
    name = header.frame_id.encode() + b"\0"
    head = struct.pack("<iII", header.stamp.sec, header.stamp.nanosec, len(name)) + name
    # CDR aligns each number to its own size.
    body = bytearray(head + bytes(-len(head) % 4) + struct.pack("<I", len(poses)))
    for pose in poses.astype("<f8"):
        body += head + bytes(-(len(body) + len(head)) % 8) + pose.tobytes()
    return _LITTLE_ENDIAN_CDR + body


def _outline(header: Header, number: int, polygon: np.ndarray, ground: float) -> Marker:
    corners = polygon.tolist()
    marker = Marker(
        header=header,
        ns="road",
        id=number,
        type=Marker.LINE_STRIP,
        color=ColorRGBA(r=1.0, g=0.8, b=0.1, a=1.0),
        points=[Point(x=x, y=y, z=ground) for x, y in (*corners, corners[0])],
    )
    marker.scale.x = 0.2
    return marker
