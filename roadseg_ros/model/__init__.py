"""Samples, edits and the model file."""

from .model import Model
from .prior import Colors, Prior
from .region import Region
from .sample import Sample
from .state import ModelState

__all__ = ["Colors", "Model", "ModelState", "Prior", "Region", "Sample"]
