"""The ROS side of `roadseg teach --live`: a client of a segmenter's topics and services."""

from .link import connect

__all__ = ["connect"]
