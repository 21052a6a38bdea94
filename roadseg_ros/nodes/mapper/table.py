"""The mapper's parameters. Each of the library's map settings is one."""

from __future__ import annotations

from dataclasses import Field, fields
from typing import Any

from ...ground import MapSettings
from ..parameter_table import Parameter

OF_NODE = (
    Parameter("frame_timeout", 1.0, "Seconds with no frame before `~/road` says so.", (0.05, 600)),
    Parameter("grid_size", 200.0, "Metres a side of `~/grid` and `~/outline`.", (10, 10_000)),
    Parameter("grid_follows", True, "Centre them on the drone. Otherwise, on the frame's origin."),
    Parameter("grid_period", 1.0, "Seconds between their updates.", (0.05, 600), live=False),
    Parameter("map_folder", "", "Where maps are saved. Empty: `$ROS_HOME/roadseg/maps/NODE`."),
    Parameter("autosave", True, "Save the map before it is cleared, and when the node stops."),
)


def _parameter(setting: Field[Any]) -> Parameter:
    rules = dict(setting.metadata)
    if setting.name == "mount_pitch":
        del rules["limits"]  # rclpy would refuse its default, NaN. MapSettings checks them.
    return Parameter(setting.name, setting.default, **rules)


OF_MAP = tuple(map(_parameter, fields(MapSettings)))
PARAMETERS = (*OF_MAP, *OF_NODE)
