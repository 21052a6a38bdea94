"""From road in an image to road on flat ground, in metres. Axes follow REP 103."""

from .camera import Camera
from .error import GroundError
from .pose import Pose

__all__ = ["Camera", "GroundError", "Pose"]
