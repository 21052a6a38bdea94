"""A model at one revision. It never changes, so threads and caches can share it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..errors import SampleError
from ..settings import SETTINGS
from .prior import Prior
from .sample import Sample

MAX_SAMPLES = 2000
MAX_TARGETS = 32


@dataclass(frozen=True, eq=False)
class ModelState:
    """`settings` holds only the values that were chosen, so the rest follow better defaults."""

    method: str
    settings: Mapping[str, float] = field(default_factory=dict)
    samples: tuple[Sample, ...] = ()
    targets: tuple[str, ...] = ()
    prior: Prior | None = None
    revision: int = 0
    next_id: int = 1

    def __post_init__(self) -> None:
        if len(self.samples) > MAX_SAMPLES:
            raise SampleError(f"a model holds at most {MAX_SAMPLES} samples")
        if len(self.targets) > MAX_TARGETS:
            raise SampleError(f"a model holds at most {MAX_TARGETS} targets")

    def setting(self, name: str) -> float:
        return self.settings.get(name, SETTINGS[name].default)

    def prior_for(self, target: str) -> Prior | None:
        return self.prior if target == self.targets[0] else None

    def samples_for(self, target: str) -> list[Sample]:
        """The target's own samples, and as negatives the positives of targets taught before it.

        Not the other way round: a box around a person holds much road that must stay road.
        """
        earlier = self.targets[: self.targets.index(target)]
        return [
            sample
            if sample.target == target
            else replace(sample, positive=False, target=target, combine="union")
            for sample in self.samples
            if sample.target == target or (sample.positive and sample.target in earlier)
        ]

    def knows(self, target: str) -> bool:
        """Whether anything says what `target` looks like."""
        return target in self._taught or self.prior_for(target) is not None

    @property
    def is_empty(self) -> bool:
        return not any(map(self.knows, self.targets))

    @cached_property
    def _taught(self) -> set[str]:
        return {sample.target for sample in self.samples if sample.positive}
