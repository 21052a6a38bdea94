"""Runs the network on a stream."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from ...frame import Frame, resized
from ...model import ModelState
from .. import adaptive
from ..predictor import Memory, Prediction, Predictor
from .colors import with_colors
from .engine import Engine, current_engine
from .inputs import live_modalities, normalised, raw_images, working_size
from .matching import merged
from .network import Reference
from .support import SupportFrame, references, support_frame

_SCENE_TOKENS = 1024
_FAMILIAR_LIKENESS = 0.45


@dataclass(frozen=True, eq=False)
class NeuralPredictor:
    """targets: for each, its reference with thermal and without; None if it has no positive.

    scenes: tokens from all over the sample frames, with thermal and without.
    by_colors: `adaptive`, which refines each target, and alone predicts one that has only a prior.
    """

    engine: Engine
    tokens: int
    modalities: frozenset[str]
    targets: list[dict[bool, Reference] | None]
    scenes: dict[bool, Tensor]
    by_colors: Predictor

    @torch.inference_mode()
    def predict(self, frame: Frame, memory: Memory) -> Prediction:
        modalities = tuple(name for name in live_modalities(frame) if name in self.modalities)
        view = "thermal" in modalities
        size = working_size(frame.size, self.tokens)
        images = normalised(raw_images(frame, size, modalities))
        tokens, encoding = self.engine.tokens(images), self.engine.network.encoder(images)
        planes = [resized(plane, size) for plane in self.by_colors.predict(frame, memory).planes]
        for index, target in enumerate(self.targets):
            if target:
                logit = self.engine.network(tokens, encoding, target[view])[-1][0, 0]
                logit = torch.from_numpy(with_colors(logit.numpy(), planes[index]))
                planes[index] = (logit.sigmoid() * 255).round().byte().numpy()
        likeness = (merged(tokens[0]) @ self.scenes[view].T).amax(1)
        return Prediction(planes, float((likeness > _FAMILIAR_LIKENESS).float().mean()), modalities)


@torch.inference_mode()
def fit(state: ModelState) -> Predictor:
    engine, tokens = current_engine(), int(state.setting("tokens"))
    taught = {sample.target for sample in state.samples if sample.positive}
    by_colors = adaptive.fit(replace(state, method="adaptive", settings={}))
    if not taught:
        # A prior is colour statistics, with no image for the network to look at.
        return by_colors
    supports = {s.frame: support_frame(s.frame, engine, tokens) for s in state.samples}
    modalities = frozenset(
        n for s in state.samples if s.positive for n in supports[s.frame].details
    )
    views = (False, True) if "thermal" in modalities else (False,)
    targets = [
        references(state.samples_for(target), supports, views) if target in taught else None
        for target in state.targets
    ]
    scenes = {view: _scene_tokens(list(supports.values()), view) for view in views}
    return NeuralPredictor(engine, tokens, modalities, targets, scenes, by_colors)


def _scene_tokens(supports: list[SupportFrame], view: bool) -> Tensor:
    random = np.random.default_rng(0)
    quota = max(_SCENE_TOKENS // len(supports), 4)
    grids = [support.tokens[view] for support in supports]
    chosen = [grid[random.permutation(len(grid))[:quota]] for grid in grids]
    return merged(torch.from_numpy(np.concatenate(chosen)).float())
