"""The training loop, and the checkpoint that lets it resume."""

from __future__ import annotations

import json
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor

from ..errors import ModelError, SettingError
from ..evaluation import LabelledSet
from ..methods.neural.backbone import Backbone
from ..methods.neural.network import Network, read_tensors, write_tensors
from .corpus import Corpus
from .losses import total_loss
from .recipe import Recipe
from .scenes import Composer
from .step import predict_episodes

_WARM_UP = 0.03


class Trainer:
    def __init__(self, sets: Sequence[LabelledSet], recipe: Recipe, device: str = "auto") -> None:
        self.device = _device(device)
        self.epoch = 0
        self._recipe = recipe
        self._description = json.dumps({**asdict(recipe), "sets": [each.name for each in sets]})
        self._backbone = Backbone(recipe.backbone).to(self.device)
        self._corpus = Corpus(sets, self.device)
        self.steps = recipe.steps or math.ceil(len(self._corpus.pictures) / recipe.batch)
        torch.manual_seed(recipe.seed)
        network = Network(recipe.backbone, self._backbone.position_axes(), recipe.blocks)
        if self.device.type == "cpu":
            self._backbone.quantise()
        self.network = network.to(self.device, memory_format=torch.channels_last)
        self._optimizer = torch.optim.Adam(
            network.parameters(),
            betas=(0.9, 0.999),
            weight_decay=recipe.weight_decay,
            fused=self.device.type == "cuda",
        )

    def start_from(self, path: Path) -> None:
        """Go on from trained weights, with this recipe's data and a new schedule."""
        start = Network.load(path)
        kinds = [(each.backbone_name, each.blocks) for each in (start, self.network)]
        if kinds[0] != kinds[1] or start.token_shape != self.network.token_shape:
            raise SettingError("{} needs --backbone {} --blocks {}".format(path, *kinds[0]))
        self.network.load_state_dict(start.state_dict())
        earlier = json.loads(read_tensors(path)[1].get("recipe") or "null")
        self._description = json.dumps({**json.loads(self._description), "start": earlier})

    def run_epoch(self) -> Iterator[Tensor]:
        """Yields each step's loss. An epoch's draws depend only on the seed and on its number."""
        recipe = self._recipe
        torch.manual_seed(recipe.seed * 100_003 + self.epoch)
        composer = Composer(self._corpus, recipe, self.epoch)
        for step in range(self.steps):
            done = (self.epoch + (step + 0.5) / self.steps) / recipe.epochs
            share = min(1, done / _WARM_UP) * math.cos(done * math.pi / 2) ** 2
            self._optimizer.param_groups[0]["lr"] = recipe.learning_rate * share
            scenes = composer.compose()
            outputs = predict_episodes(self.network, self._backbone, scenes)
            loss = total_loss(recipe.loss, outputs, scenes.truth.flatten(0, 1))
            self._optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            self._optimizer.step()
            yield loss.detach()
        if not torch.cat([p.flatten() for p in self.network.parameters()]).isfinite().all():
            raise ModelError("the training diverged: lower the learning rate")
        self.epoch += 1

    def save_weights(self, path: Path) -> None:
        self.network.save(path, self._description)

    def save_checkpoint(self, path: Path) -> None:
        moments = {
            f"adam/{index}/{name}": value
            for index, state in self._optimizer.state_dict()["state"].items()
            for name, value in state.items()
        }
        notes = {"recipe": self._description, "epoch": str(self.epoch)}
        write_tensors(path, self.network.state_dict() | moments, notes)

    def resume(self, path: Path) -> None:
        tensors, notes = read_tensors(path)
        if notes.get("recipe") != self._description or "epoch" not in notes:
            raise SettingError(f"{path} is a checkpoint of another run: {notes.get('recipe')}")
        state: dict[int, dict[str, Tensor]] = defaultdict(dict)
        for key in [key for key in tensors if key.startswith("adam/")]:
            _, index, name = key.split("/")
            state[int(index)][name] = tensors.pop(key)
        self.network.load_state_dict(tensors)
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": state})
        self.epoch = int(notes["epoch"])


def _device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise SettingError("torch finds no CUDA device: train with --device cpu")
    device = torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")
    if device.type == "cuda":
        torch.backends.cuda.matmul.allow_tf32 = True
    return device
