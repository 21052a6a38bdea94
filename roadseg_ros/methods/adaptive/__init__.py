"""The default method: histogram back-projection of colour and texture. See docs/adaptive.md."""

from .predictor import fit

__all__ = ["fit"]
