"""The real node without torch. Its method stalls while ROS_HOME/stall exists, and each
full-size image that it computes is printed."""

import sys
import time

from roadseg_ros import Result, Segmenter
from roadseg_ros.nodes.home import ros_home
from roadseg_ros.nodes.segmenter import main

sys.modules["torch"] = None
segment = Segmenter.segment


def watched_segment(self, frame):
    if (ros_home() / "stall").exists():
        print("stalled", flush=True)
    while (ros_home() / "stall").exists():
        time.sleep(0.01)
    return segment(self, frame)


def watched_attribute(self, name):
    if name in ("mask", "probability", "labels"):
        print(f"computing {name}", flush=True)
    return object.__getattribute__(self, name)


Segmenter.segment, Result.__getattribute__ = watched_segment, watched_attribute
sys.exit(main())
