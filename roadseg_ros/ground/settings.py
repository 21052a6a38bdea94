"""The mapper's settings. The node's parameters and the command's flags both come from them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from ..errors import SettingError
from ..settings import SETTINGS, Setting
from .pose import Pose

GIMBALS = ("none", "body", "level", "world")


def _setting(default: Any, description: str, **rules: Any) -> Any:
    return field(default=default, metadata={"description": description, **rules})


def _number(default: float, low: float, high: float, description: str, **rules: Any) -> Any:
    return _setting(default, description, limits=(low, high), **rules)


@dataclass(frozen=True)
class MapSettings:
    """Metres, seconds and degrees. `mount_pitch` has no default, since a guess would mislead."""

    mount_pitch: float = _number(
        math.nan, -180, 180, "Degrees that the camera looks down: 90 is nadir. Needed, or gimbal."
    )
    mount_yaw: float = _number(0.0, -180, 180, "Degrees that the camera is turned to the left.")
    mount_roll: float = _number(0.0, -180, 180, "Degrees that its right side is lowered.")
    mount_x: float = _number(0.0, -10, 10, "Metres from the pose's origin forward to the camera.")
    mount_y: float = _number(0.0, -10, 10, "Metres to the left, likewise.")
    mount_z: float = _number(0.0, -10, 10, "Metres up, likewise.")
    gimbal: str = _setting(
        "none",
        "What the gimbal's attitude is relative to. It replaces the mount's angles."
        " level: the horizon and the drone's heading.",
        choices=GIMBALS,
    )
    field_of_view: float = _number(
        0.0, 0, 170, "Degrees from the image's left edge to its right. 0: use CameraInfo."
    )
    rectified: bool = _setting(False, "The images are rectified: use CameraInfo's P, not K and D.")
    image_delay: float = _number(0.0, -5, 5, "Seconds from an exposure to its image's stamp.")
    ground_height: float = _number(
        0.0, -10_000, 10_000, "The ground's z in the pose's frame, until a range is heard."
    )
    range_z: float = _number(0.0, -10, 10, "Metres from the pose's origin up to the range finder.")
    max_pose_gap: float = _number(0.3, 0.01, 5, "Seconds between poses that may be interpolated.")
    max_wait: float = _number(0.3, 0, 60, "Seconds that a frame waits for its status and pose.")
    use_status: bool = _setting(True, "Use a frame only if the segmenter's status trusts it.")
    threshold: float = _number(
        SETTINGS["threshold"].default, 0.02, 0.98, "The probability above which a pixel is road."
    )
    min_depression: float = _number(
        20.0, 3, 80, "Degrees below the horizon that a ray must point, to be used."
    )
    min_width: float = _number(1.5, 0.1, 100, "Metres: anything narrower is not followed.")
    max_width: float = _number(25.0, 0.1, 100, "Metres: anything wider is not followed.")
    resolution: float = _number(0.2, 0.05, 5, "Metres a cell.", live=False)

    def __post_init__(self) -> None:
        for row in fields(self):
            value, rules = getattr(self, row.name), row.metadata
            unset = row.name == "mount_pitch" and isinstance(value, float) and math.isnan(value)
            if "limits" in rules and not unset:
                low, high = rules["limits"]
                Setting(row.name, 0.0, low, high, rules["description"]).check(value)
        if self.gimbal not in GIMBALS:
            raise SettingError(f"gimbal must be one of {', '.join(GIMBALS)}, not {self.gimbal!r}")
        if self.min_width >= self.max_width:
            raise SettingError("min_width must be less than max_width")
        if 0 < self.field_of_view < 5:
            raise SettingError(f"field_of_view is in degrees, so {self.field_of_view} is too small")

    @property
    def is_mounted(self) -> bool:
        return self.gimbal != "none" or not math.isnan(self.mount_pitch)

    @cached_property
    def mount(self) -> Pose:
        angles = (
            (self.mount_roll, self.mount_pitch, self.mount_yaw) if self.gimbal == "none" else ()
        )
        position = self.mount_x, self.mount_y, self.mount_z
        return Pose.from_euler(position, *map(math.radians, angles))
