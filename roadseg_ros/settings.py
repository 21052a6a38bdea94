"""The one table of settings. ROS parameters, flags and the reference page all come from it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real

from .errors import SettingError

METHODS = ("adaptive", "hs", "neural")


@dataclass(frozen=True)
class Setting:
    """A number in a closed range. The default's type, int or float, is the setting's type."""

    name: str
    default: float
    low: float
    high: float
    description: str
    methods: tuple[str, ...] = METHODS

    def check(self, value: object) -> float:
        kind = type(self.default)
        if isinstance(value, bool) or not isinstance(value, Real):
            raise SettingError(f"{self.name} must be a number, not {value!r}")
        if value < self.low or not value <= self.high:
            raise SettingError(f"{self.name} must be from {self.low} to {self.high}, not {value}")
        if kind is int and float(value) % 1:
            raise SettingError(f"{self.name} must be a whole number, not {value}")
        return kind(value)


_HS = ("hs",)
_ADAPTIVE = ("adaptive",)
_TABLE = (
    Setting("threshold", 0.5, 0.02, 0.98, "The probability above which a pixel is in the mask."),
    Setting("tolerance", 1.0, 0.5, 3.0, "How far a surface may differ from a sample.", _ADAPTIVE),
    Setting("context", 1.0, 0.0, 2.0, "How much a pixel's wide surroundings count.", _ADAPTIVE),
    Setting("steadiness", 0.6, 0.0, 0.9, "How much the frame before counts.", _ADAPTIVE),
    Setting("hue_bins", 100, 2, 256, "The paper's M: histogram bins for hue.", _HS),
    Setting("saturation_bins", 80, 2, 256, "The paper's N: histogram bins for saturation.", _HS),
    Setting("beta", 0.65, 0.0, 3.0, "The paper's beta: larger keeps more pixels.", _HS),
    Setting("floor", 0.02, 0.001, 1.0, "The least that the beta threshold may be.", _HS),
    Setting("blur", 0.01, 0.0, 0.1, "The Gaussian's sigma, as a share of the longer side.", _HS),
    Setting("growth_window", 5, 3, 31, "The side of the growth window, in working pixels.", _HS),
    Setting("growth_rounds", 1, 0, 20, "How many times the mask is grown.", _HS),
    Setting("tokens", 300, 48, 1200, "Patches a frame: 300 is fast, 768 is fine.", ("neural",)),
)
SETTINGS: Mapping[str, Setting] = {setting.name: setting for setting in _TABLE}


def check_method(method: object) -> str:
    if not isinstance(method, str) or method not in METHODS:
        raise SettingError(f"unknown method {method!r}: choose {', '.join(METHODS)}")
    return method


def check_settings(values: Mapping[str, object]) -> dict[str, float]:
    for name in values:
        if name not in SETTINGS:
            raise SettingError(f"unknown setting {name!r}: choose from {', '.join(SETTINGS)}")
    return {name: SETTINGS[name].check(value) for name, value in values.items()}
