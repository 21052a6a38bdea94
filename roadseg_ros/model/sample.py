"""One thing that the operator marked."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..errors import SampleError
from ..frame import Frame
from .region import Region

DEFAULT_TARGET = "road"
COMBINATIONS = ("union", "intersection")
MAX_TARGET_LENGTH = 64
_LEAST_SCENE_SIDE = 480


def check_target(target: object) -> str:
    if not isinstance(target, str) or not target.strip() or not target.isprintable():
        raise SampleError(f"a target needs a printable name, not {target!r:.80}")
    if len(target) > MAX_TARGET_LENGTH:
        raise SampleError(f"a target's name may have at most {MAX_TARGET_LENGTH} characters")
    return target.strip()


@dataclass(frozen=True, eq=False)
class Sample:
    """A region of a reduced frame that is (`positive`) or is not its target."""

    id: int
    frame: Frame
    region: Region
    positive: bool
    target: str = DEFAULT_TARGET
    combine: str = "union"

    def __post_init__(self) -> None:
        if not isinstance(self.positive, bool | np.bool_):
            raise SampleError(f"positive must be true or false, not {self.positive!r:.80}")
        object.__setattr__(self, "positive", bool(self.positive))
        object.__setattr__(self, "target", check_target(self.target))
        if self.combine not in COMBINATIONS:
            raise SampleError(f"combine must be union or intersection, not {self.combine!r:.80}")
        if self.combine != "union" and not self.positive:
            raise SampleError("a negative sample is subtracted; it cannot be intersected")

    @property
    def colors(self) -> np.ndarray:
        """(n, 3) BGR: the marked pixels."""
        return self.region.crop(self.frame.color)[self.region.pixels]

    @property
    def is_patch(self) -> bool:
        """Whether the frame is only a cut-out of the surface, and shows no scene around it."""
        whole = self.region.pixels.shape == self.frame.color.shape[:2]
        return whole and max(self.frame.size) < _LEAST_SCENE_SIDE and bool(self.region.pixels.all())
