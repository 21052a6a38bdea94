"""From road in an image to road on flat ground, in metres. Axes follow REP 103."""

from .camera import Camera
from .error import GroundError
from .export import save_map
from .mapper import Answer, Mapper
from .pose import Pose
from .settings import MapSettings

__all__ = ["Answer", "Camera", "GroundError", "MapSettings", "Mapper", "Pose", "save_map"]
