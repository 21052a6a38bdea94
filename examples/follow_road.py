#!/usr/bin/env python3
"""Follows a road, reading nothing but the mapper's `~/road`.

It publishes `cmd_vel` in the drone's own axes (x forward, y left), and stops when it has no road.
It has only flown in simulation, and it avoids no obstacles.
"""

import math
import sys
import time

from geometry_msgs.msg import TwistStamped
from rclpy.node import Node
from roadseg_ros.msg import RoadState

from roadseg_ros.nodes.runner import run_node

OFFSET_GAIN = 0.8  # m/s sideways for each metre off the centre line
HEADING_GAIN = 1.2  # rad/s for each radian of heading error
MAX_SIDEWAYS = 2.0  # m/s
MAX_TURN = 0.8  # rad/s
BRAKING = 4.0  # m/s²; the drone must be able to stop within the road that is known
MARGIN = 2.0  # m of that road which it keeps in hand
PATIENCE = 0.5  # s of silence from the mapper before it stops


class RoadFollower(Node):
    def __init__(self) -> None:
        super().__init__("road_follower")
        self.speed = self.declare_parameter("speed", 6.0).value
        self.heard = -math.inf
        self.commands = self.create_publisher(TwistStamped, "cmd_vel", 1)
        self.create_subscription(RoadState, "road_mapper/road", self.steer, 1)
        self.create_timer(0.1, self.stop_if_deaf)

    def steer(self, road: RoadState) -> None:
        self.heard = time.monotonic()
        command = TwistStamped()
        command.header.stamp, command.header.frame_id = road.header.stamp, "base_link"
        if road.valid:
            cos, sin = math.cos(road.heading_error), math.sin(road.heading_error)
            along = min(self.speed * cos, math.sqrt(2 * BRAKING * max(road.reach - MARGIN, 0)))
            across = limited(OFFSET_GAIN * road.lateral_offset, MAX_SIDEWAYS)
            command.twist.linear.x = along * cos - across * sin
            command.twist.linear.y = along * sin + across * cos
            turn = HEADING_GAIN * road.heading_error + along * road.curvature
            command.twist.angular.z = limited(turn, MAX_TURN)
        self.commands.publish(command)

    def stop_if_deaf(self) -> None:
        if time.monotonic() - self.heard > PATIENCE:
            stop = TwistStamped()
            stop.header.stamp, stop.header.frame_id = self.get_clock().now().to_msg(), "base_link"
            self.commands.publish(stop)


def limited(value: float, most: float) -> float:
    return max(-most, min(value, most))


if __name__ == "__main__":
    sys.exit(run_node(RoadFollower))
