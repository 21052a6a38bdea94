"""A sample that has been read from a file, and is not yet in a model."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from ...errors import MediaError, RoadsegError
from ...frame import Frame, size_of
from ...model import Model, Region
from ...model.region import make_region
from ...model.sample import DEFAULT_TARGET
from ...model.state import MAX_SAMPLES


@dataclass(frozen=True)
class Options:
    """targets: those to learn from files that have several. The first serves files that name none.

    mask_value: the grey level or palette index that a mask marks; by default, any but black.
    unmarked: whether a LabelMe file's unmarked pixels are background; None lets the files decide.
    """

    targets: tuple[str, ...] = ()
    mask_value: int | None = None
    unmarked: bool | None = None

    @property
    def target(self) -> str:
        return self.targets[0] if self.targets else DEFAULT_TARGET


@dataclass(frozen=True, eq=False)
class Mark:
    """`frame` is reduced. `origin` says where in which file the sample is.

    in_order: the user listed it, so its place decides which target is the first.
    """

    origin: str
    frame: Frame
    region: Region
    positive: bool
    target: str
    combine: str = "union"
    in_order: bool = False

    def add_to(self, model: Model) -> None:
        with blaming(self.origin):
            model.add_sample(
                self.frame,
                mask=self.region.mask(size_of(self.frame.color)),
                positive=self.positive,
                target=self.target,
                combine=self.combine,
            )


def both_sides(frame: Frame, inside: np.ndarray) -> Iterator[tuple[Region, bool]]:
    """A whole mask as regions with signs: positive inside, negative outside."""
    for positive, mask in ((True, inside), (False, ~inside)):
        if mask.any():
            yield make_region(frame.size, mask=mask), positive


def check_count(count: int) -> None:
    if count > MAX_SAMPLES:
        raise MediaError(f"that is {count} samples, and a model holds at most {MAX_SAMPLES}")


@contextmanager
def blaming(origin: object) -> Iterator[None]:
    """Put the file, or the place in it, before an error's message."""
    try:
        yield
    except RoadsegError as error:
        raise MediaError(f"{origin}: {error}") from error
    except OSError as error:
        raise MediaError(f"{origin}: {error.strerror or error}") from error
