"""A generated flight with exact masks and poses, for the demo, the tests and the benchmarks.

flight = Flight(seed=0, size=(1280, 720))
shot = flight[0]                      # or iterate, or flight.shot(any_pose)
shot.color, shot.road, shot.obstacles, shot.roofs, shot.pose, shot.stamp
pick_boxes(shot.road, 4), pick_boxes(shot.road == 0, 4)
"""

from .boxes import pick_boxes
from .flight import Flight
from .roads import Roads
from .shot import Shot

__all__ = ["Flight", "Roads", "Shot", "pick_boxes"]
