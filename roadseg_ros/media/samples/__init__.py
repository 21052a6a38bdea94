"""Samples from files: samples files, LabelMe files, patches, and pictures with masks."""

from .folders import masked_marks, patch_marks
from .mark import Mark, Options
from .sources import read_marks

__all__ = ["Mark", "Options", "masked_marks", "patch_marks", "read_marks"]
