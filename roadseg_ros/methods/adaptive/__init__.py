"""The default method."""

from .predictor import fit

__all__ = ["fit"]
