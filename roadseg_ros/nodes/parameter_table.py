"""A row of a node's table of parameters. The checks and the reference page both come from it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from ..errors import SettingError
from ..settings import Setting


@dataclass(frozen=True)
class Parameter:
    """The default's type is the parameter's: bool, int, float, str, or a tuple of floats.

    live: it may be changed while the node runs.
    """

    name: str
    default: Any
    description: str
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    live: bool = True

    @classmethod
    def of(cls, setting: Setting) -> Parameter:
        return cls(setting.name, setting.default, setting.description, (setting.low, setting.high))

    @property
    def allowed(self) -> str:
        if self.limits:
            return f"{self.limits[0]:g} to {self.limits[1]:g}"
        if isinstance(self.default, tuple):
            return f"{len(self.default)} numbers"
        return ", ".join(self.choices)

    def check(self, value: Any) -> Any:
        """`value` as the parameter's type. YAML's `1` will do where `1.0` is meant."""
        if isinstance(self.default, tuple):
            if not hasattr(value, "__len__") or len(value) != len(self.default):
                raise SettingError(f"{self.name} must be {self.allowed}, not {value!r:.80}")
            return tuple(self._number(item, 0.0) for item in value)
        if not isinstance(self.default, bool | str):
            return self._number(value, self.default)
        if type(value) is not type(self.default):
            kind = "text" if isinstance(self.default, str) else "true or false"
            raise SettingError(f"{self.name} must be {kind}, not {value!r:.80}")
        if self.choices and value not in self.choices:
            raise SettingError(f"{self.name} must be one of {self.allowed}, not {value!r:.80}")
        return value

    def _number(self, value: Any, like: float) -> float:
        if isinstance(value, float) and not math.isfinite(value):
            raise SettingError(f"{self.name} must be finite, not {value}")
        low, high = self.limits or (-math.inf, math.inf)
        return Setting(self.name, like, low, high, self.description).check(value)
