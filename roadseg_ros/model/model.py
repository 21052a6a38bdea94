"""The model that users edit."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import SampleError
from ..frame import Frame
from ..settings import SETTINGS, check_method, check_settings
from .file import read_model, write_model
from .region import make_region
from .sample import DEFAULT_TARGET, Sample
from .shipped import find_model
from .state import ModelState

UNDO_DEPTH = 50


class Model:
    """A method, its settings and its ordered samples. A refused edit changes nothing."""

    def __init__(self, method: str = "adaptive", **settings: float) -> None:
        self._state = ModelState(check_method(method), check_settings(settings))
        self._earlier: deque[ModelState] = deque(maxlen=UNDO_DEPTH)

    @classmethod
    def from_state(cls, state: ModelState) -> Model:
        model = cls()
        model._state = state
        return model

    @classmethod
    def load(cls, source: str | PathLike[str]) -> Model:
        """Open a model file, or a shipped model by its name."""
        return cls.from_state(read_model(find_model(source)))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model atomically: `path` holds either the old file or the whole new one."""
        write_model(self._state, Path(path).expanduser())

    def copy(self) -> Model:
        """A model to be edited apart from this one. It shares the frames, so it is cheap."""
        model = self.from_state(self._state)
        model._earlier.extend(self._earlier)
        return model

    @property
    def state(self) -> ModelState:
        return self._state

    @property
    def method(self) -> str:
        return self._state.method

    @property
    def settings(self) -> Mapping[str, float]:
        """The value of every setting that the method uses."""
        state = self._state
        return {
            name: state.setting(name)
            for name, setting in SETTINGS.items()
            if state.method in setting.methods
        }

    @property
    def samples(self) -> tuple[Sample, ...]:
        return self._state.samples

    @property
    def targets(self) -> tuple[str, ...]:
        return self._state.targets

    @property
    def revision(self) -> int:
        return self._state.revision

    def add_sample(
        self,
        image: Frame | np.ndarray,
        *,
        box: Sequence[float] | None = None,
        polygon: Sequence[Sequence[float]] | None = None,
        mask: np.ndarray | None = None,
        positive: bool = True,
        target: str = DEFAULT_TARGET,
        combine: str = "union",
    ) -> int:
        """Mark a region of `image`, or all of it, as the target or as not the target.

        Returns the sample's id, which no other sample of this model will ever have.
        """
        state = self._state
        frame = Frame.of(image)
        region = make_region(frame.size, box=box, polygon=polygon, mask=mask)
        sample = Sample(state.next_id, self._stored(frame), region, positive, target, combine)
        if combine != "union" and state.method != "hs":
            raise SampleError(f"only the hs method can intersect samples, not {state.method}")
        targets = tuple(dict.fromkeys((*state.targets, sample.target)))
        self._edit(samples=(*state.samples, sample), targets=targets, next_id=sample.id + 1)
        return sample.id

    def remove_sample(self, sample_id: int) -> None:
        kept = tuple(sample for sample in self.samples if sample.id != sample_id)
        if len(kept) == len(self.samples):
            raise SampleError(f"the model has no sample {sample_id}")
        self._keep(kept)

    def reset(self) -> None:
        """Remove every sample. A shipped model keeps its prior."""
        self._keep(())

    def undo(self) -> None:
        """Take back the last addition, removal or reset."""
        if not self._earlier:
            raise SampleError("there is nothing to undo")
        earlier = self._earlier.pop()
        self._change(samples=earlier.samples, targets=earlier.targets)

    def configure(self, *, method: str | None = None, **settings: float) -> None:
        """Change settings or the method. The samples serve any method."""
        self._change(
            method=self.method if method is None else check_method(method),
            settings={**self._state.settings, **check_settings(settings)},
        )

    def _stored(self, frame: Frame) -> Frame:
        frame = frame.reduced().copy()
        known = (sample.frame for sample in self.samples if sample.frame.digest == frame.digest)
        return next(known, frame)

    def _keep(self, samples: tuple[Sample, ...]) -> None:
        # Only trailing targets go, so that no label, and above all not `mask`, changes meaning.
        used = {sample.target for sample in samples}
        targets = list(self.targets)
        while targets and targets[-1] not in used and not self._state.prior_for(targets[-1]):
            targets.pop()
        self._edit(samples=samples, targets=tuple(targets))

    def _edit(self, **changes: Any) -> None:
        before = self._state
        self._change(**changes)
        self._earlier.append(before)

    def _change(self, **changes: Any) -> None:
        self._state = replace(self._state, revision=self.revision + 1, **changes)
