"""The network's pass over a batch of episodes, in which every frame is encoded only once."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from ..methods.neural.backbone import Backbone
from ..methods.neural.encoder import as_rows
from ..methods.neural.inputs import CELL, blended, normalised
from ..methods.neural.matching import Matcher
from ..methods.neural.network import Network, Reference, detail_classifier
from .marking import marks_of, support_choice
from .scenes import Scenes


def predict_episodes(network: Network, backbone: Backbone, scenes: Scenes) -> list[Tensor]:
    """The network's outputs for each frame of each episode."""
    episodes, frames = scenes.sources.shape
    device = scenes.sources.device
    images = normalised({name: image.flatten(0, 1) for name, image in scenes.images.items()})
    images = {n: i.contiguous(memory_format=torch.channels_last) for n, i in images.items()}
    present = {n: flag[:, 0].repeat_interleave(frames, 0) for n, flag in scenes.present.items()}
    marks = marks_of(scenes)
    chosen = support_choice(scenes, marks).flatten(0, 1)
    marks = marks.flatten(0, 1)

    def supports(rows: Tensor) -> Tensor:
        """For each query, the rows of all its episode's frames."""
        joined = rows.reshape(episodes, 1, -1, *rows.shape[2:])
        return joined.expand(-1, frames, *joined.shape[2:]).flatten(0, 1)

    def support_marks(grid: Tensor) -> Tensor:
        return supports(as_rows(grid)) * chosen.repeat_interleave(grid[0, 0].numel(), 1)[..., None]

    half_precision = torch.autocast("cuda", torch.bfloat16, enabled=device.type == "cuda")
    with torch.no_grad():
        with half_precision:
            tokens = backbone(torch.where(present["thermal"], blended(images), images["color"]))
        tokens = network.placeless(tokens)
        token_marks = support_marks(functional.avg_pool2d(marks, CELL // 4))
        matcher = Matcher.fit(supports(tokens), token_marks)
    with half_precision:
        encoding = network.encoder(images, present)
        detail_marks = support_marks(marks)
        classifiers = {
            name: detail_classifier(supports(details), detail_marks) * present[name][:, 0]
            for name, details in encoding.details.items()
        }
        return network(tokens, encoding, Reference(matcher, classifiers))
