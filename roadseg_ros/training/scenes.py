"""Composes episodes. A few hundred frames are too few, so targets are also cut out and moved."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..methods.neural.inputs import Images, working_size
from . import variation
from .corpus import STORED_SIZE, Corpus, Task
from .recipe import Recipe
from .variation import per_episode, per_frame

_USUAL_WIDTH = 320


@dataclass(frozen=True, eq=False)
class Scenes:
    """Images and masks are (episodes, frames, channels, H, W); flags are (episodes, 1, 1, 1, 1).

    rivals: what is easily taken for the target. sources: (episodes, frames), the frames' origins.
    """

    images: Images
    present: dict[str, Tensor]
    truth: Tensor
    rivals: Tensor
    is_thing: Tensor
    sources: Tensor


@dataclass(frozen=True, eq=False)
class _Layer:
    """pixels: RGB and thermal."""

    pixels: Tensor
    depth: Tensor
    mask: Tensor
    is_thing: Tensor
    sensors: Tensor
    sources: Tensor


class Composer:
    def __init__(self, corpus: Corpus, recipe: Recipe, epoch: int) -> None:
        self._corpus, self._episodes, self._frames = corpus, recipe.batch, recipe.shots + 1
        self._width, self._height = working_size(STORED_SIZE, recipe.tokens)
        self._random = np.random.default_rng([recipe.seed, epoch])
        # A cut-out must be of a class that the scene does not already show unmasked.
        self._strangers = {}
        for origin in {task.origin for task in corpus.tasks}:
            shown = {task.kind for task in corpus.tasks if task.origin == origin}
            self._strangers[origin] = corpus.chances * [t.kind not in shown for t in corpus.tasks]

    def compose(self) -> Scenes:
        """Each scene may get a cut-out of another class: as the target, or as its rival."""
        tasks = [self._task(self._corpus.chances) for _ in range(self._episodes)]
        strangers = [self._strangers[task.origin] for task in tasks]
        others = [self._task(each if each.any() else self._corpus.chances) for each in strangers]
        base, cutout = self._layer(tasks, is_cutout=False), self._layer(others, is_cutout=True)
        differs = self._flags([bool(each.any()) for each in strangers])
        role = per_episode(base.mask)
        is_target = differs & (role < 0.25)
        cover = cutout.mask * (differs & (role < 0.55)) * (per_frame(base.mask) < 0.9)
        pixels = torch.lerp(base.pixels, cutout.pixels, cover)
        depth = base.depth * (1 - (cover > 0.5) * per_episode(cover, 0, 0.1))
        uncovered = base.mask * (1 - cover)
        chance = torch.where(base.sensors[:, :, :1] > 0, 0.85, 0.45)
        present = {
            "color": torch.ones_like(differs),
            "thermal": per_episode(cover) < chance,
            "depth": (per_episode(cover) < 0.7) & (base.sensors[:, :, 1:] > 0),
        }
        images = {
            "color": variation.relit(pixels[:, :, :3], present["thermal"]),
            "thermal": variation.resensed(pixels[:, :, 3:]) * 255,
            "depth": depth,
        }
        return Scenes(
            images,
            present,
            truth=torch.where(is_target, cover, uncovered),
            rivals=torch.where(is_target, uncovered, cover),
            is_thing=torch.where(is_target, cutout.is_thing, base.is_thing),
            sources=torch.where(is_target[..., 0, 0, 0], cutout.sources, base.sources),
        )

    def _task(self, chances: np.ndarray) -> Task:
        return self._corpus.tasks[self._random.choice(len(chances), p=chances / chances.sum())]

    def _flags(self, values: list[bool]) -> Tensor:
        return self._tensor(np.array(values)).view(-1, 1, 1, 1, 1)

    def _tensor(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(values).to(self._corpus.masks.device, non_blocking=True)

    def _layer(self, tasks: list[Task], *, is_cutout: bool) -> _Layer:
        corpus, shape = self._corpus, (self._episodes, self._frames)
        views = np.array([np.resize(self._random.permutation(t.views), shape[1]) for t in tasks])
        things = [task.is_thing for task in tasks]
        windows = self._tensor(self._windows(views, np.array(things), is_cutout))
        size = [views.size, 1, self._height, self._width]
        grid = functional.affine_grid(windows, size, align_corners=False)
        sources = self._tensor(corpus.frame_of[views])
        picture = corpus.pictures[sources.flatten()]
        stored = torch.cat([picture[:, :4], corpus.masks[self._tensor(views.ravel())]], 1)
        color, thermal, mask = (
            _sampled(stored, grid, "bilinear").unflatten(0, shape).split([3, 1, 1], 2)
        )
        depth = _sampled(picture[:, 4:], grid, "nearest").unflatten(0, shape)
        is_thing = self._flags(things)
        # The background of a road is a target too, so that "road" is never the safe answer.
        mask = torch.where(~is_thing & (per_episode(mask) < 0.15), 1 - mask, mask)
        sensors = self._tensor(corpus.sensors[views].min(1)).view(-1, 1, 2, 1, 1)
        color = variation.repainted(color)
        imagined = variation.imagined_thermal(color, mask, is_thing)
        pixels = torch.cat([color, torch.where(sensors[:, :, :1] > 0, thermal, imagined)], 2)
        if is_cutout:
            blob = (20 * variation.clouds(mask, 4) - 4).clamp(0, 1)
            unmirrored = (grid.abs().amax(3) < 1.5).view_as(mask)
            mask = mask * torch.where(is_thing, unmirrored, blob)
        return _Layer(pixels, depth, mask, is_thing, sensors, sources)

    def _windows(self, views: np.ndarray, things: np.ndarray, is_cutout: bool) -> np.ndarray:
        """(episodes * frames, 2, 3): random views. Most are aimed to keep a thing in sight."""
        random, shape = self._random, views.shape
        low, high = np.log((0.6, 2.2) if is_cutout else (0.5, 1.2))
        spans = random.uniform(low, high, (shape[0], 1)) + random.uniform(-0.25, 0.25, shape)
        # A thing keeps its size in pixels, and a surface keeps its surroundings.
        of_things = np.exp(spans) * self._width / _USUAL_WIDTH
        spans = np.where(things[:, None], of_things, np.exp(np.minimum(spans / 2 + 0.1, 0.1)))
        # A camera that looks straight down has no upright, and a loose thing lies at any angle.
        turned = random.random((shape[0], 1)) < (0.4 if is_cutout else 0.12)
        turns = random.uniform(-np.pi, np.pi, (shape[0], 1)) + random.normal(0, 0.5, shape)
        angles = random.normal(0, 0.08, shape) + turned * turns
        cos, sin, shown = np.cos(angles), np.sin(angles), self._width / self._height
        mirror = np.where(random.random(shape) < 0.3, -1, 1) * random.choice([-1, 1], (shape[0], 1))
        across = mirror / self._corpus.aspects[views]
        linear = np.stack([cos * shown * across, -sin * across, sin * shown, cos], 2)
        linear = (linear * spans[..., None]).reshape(*shape, 2, 2)
        slack = np.maximum(1 - np.abs(linear).sum(3), 0.05)
        places = random.uniform(-0.75, 0.75, (*shape, 2, 1))
        aimed = self._corpus.centres[views] - (linear @ places)[..., 0]
        aimed = aimed if is_cutout else aimed.clip(-slack, slack)
        is_aimed = things[:, None] & (random.random(shape) < 0.9)
        shifts = np.where(is_aimed[..., None], aimed, random.uniform(-slack, slack))
        return np.concatenate([linear, shifts[..., None]], 3).reshape(-1, 2, 3).astype(np.float32)


def _sampled(stored: Tensor, grid: Tensor, mode: str) -> Tensor:
    return functional.grid_sample(stored.float(), grid, mode, "reflection", False) / 255
