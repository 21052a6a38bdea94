"""Each method turns a model's samples into a predictor of frames."""

from .predictor import Memory, Prediction, Predictor
from .registry import predictor_for

__all__ = ["Memory", "Prediction", "Predictor", "predictor_for"]
