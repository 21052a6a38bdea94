"""What a shipped model knows of its first target before any sample."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..digest import digest_of


@dataclass(frozen=True, eq=False)
class Colors:
    """A sparse colour histogram: `values` (n, 3) uint8 BGR, and (n,) uint32 `counts`."""

    values: np.ndarray
    counts: np.ndarray

    @classmethod
    def count(cls, pixels: np.ndarray) -> Colors:
        values, counts = np.unique(pixels.reshape(-1, 3), axis=0, return_counts=True)
        return cls(values, counts.astype(np.uint32))


@dataclass(frozen=True, eq=False)
class Prior:
    """Colour statistics, in a form that every method can derive its own tables from."""

    positive: Colors
    negative: Colors
    source: str

    @cached_property
    def digest(self) -> str:
        positive, negative = self.positive, self.negative
        return digest_of(positive.values, positive.counts, negative.values, negative.counts)
