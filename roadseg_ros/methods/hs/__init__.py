"""The road paper: back-projection of a hue and saturation histogram."""

from .predictor import fit

__all__ = ["fit"]
