"""Few-shot road segmentation for drones."""

from pkgutil import extend_path

# Run from a checkout, this folder would otherwise hide the generated `msg` and `srv` packages.
__path__ = extend_path(__path__, __name__)

from .errors import FrameError, MediaError, ModelError, RoadsegError, SampleError, SettingError
from .frame import Frame
from .model import Model
from .result import Result
from .segmenter import Segmenter

__all__ = [
    "Frame",
    "FrameError",
    "MediaError",
    "Model",
    "ModelError",
    "Result",
    "RoadsegError",
    "SampleError",
    "Segmenter",
    "SettingError",
]
