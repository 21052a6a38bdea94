"""Marks the truth as operators do: by outlines, by patches, or by a box around a thing."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional

from .scenes import Scenes
from .variation import per_episode, per_frame

_PATCH_SIDES = (3, 3, 5, 5, 7, 9)  # in cells of 4 pixels
_MOST_PATCHES = 3


def marks_of(scenes: Scenes) -> Tensor:
    """(episodes, frames, 3, H / 4, W / 4): the positive, negative and unmarked share of a cell."""
    truth, rivals = (_pooled(mask, 4, 4) for mask in (scenes.truth, scenes.rivals))
    side = _PATCH_SIDES[int(torch.randint(len(_PATCH_SIDES), ()))]
    patches = _patches(truth, torch.zeros_like(truth), side)
    # Operators mark what the model gets wrong.
    negative_patches = _patches(1 - truth, rivals * (per_episode(truth) < 0.7), side)
    box = _bounding_box(truth)
    style = per_episode(truth)
    by_patches = style < torch.where(scenes.is_thing, 0.1, 0.75)
    by_patches = by_patches & (patches.sum((1, 2, 3, 4), keepdim=True) > 0)
    by_box = scenes.is_thing & (style > 0.8)
    box_fits = _area(truth) > 0.25 * _area(box)
    positive = torch.where(by_patches, patches, torch.where(by_box & box_fits, box, truth))
    negative = torch.where(by_patches | by_box, negative_patches * (1 - positive), 1 - truth)
    negative = negative * (per_episode(truth) < torch.where(by_box, 0.5, 0.85))
    return torch.cat([positive, negative, (1 - positive - negative).clamp(min=0)], 2)


def support_choice(scenes: Scenes, marks: Tensor) -> Tensor:
    """(episodes, queries, frames) bool: each frame is a query, with some others as its support."""
    same = scenes.sources[:, :, None] == scenes.sources[:, None]
    draws = torch.rand(same.shape, device=same.device)
    has_positive = marks[:, :, 0].flatten(2).any(2)[:, None]
    surest = (draws + 2 * ~same + 4 * has_positive).argmax(2)
    share = torch.rand_like(draws[..., :1]) * 1.6 - 0.4
    # Now and then a frame supports itself, as it does just after an operator has marked it.
    more = torch.rand_like(draws) < torch.where(same, 0.04, share)
    return more | functional.one_hot(surest, same.shape[2]).bool()


def _pooled(masks: Tensor, side: int, stride: int, padding: int = 0) -> Tensor:
    pooled = functional.avg_pool2d(masks.flatten(0, 1), side, stride, padding)
    return pooled.unflatten(0, masks.shape[:2])


def _area(masks: Tensor) -> Tensor:
    return masks.sum((3, 4), keepdim=True)


def _patches(region: Tensor, preferred: Tensor, side: int) -> Tensor:
    """A few squares that lie wholly inside `region`, about one of them on what is `preferred`."""
    fits = _pooled(region, side, 1, side // 2) > 0.97
    preferred = preferred * fits
    is_lucky = torch.rand_like(region) < preferred / _area(preferred).clamp(min=1)
    ranks = ((torch.rand_like(region) + is_lucky) * fits).flatten(3)
    best = ranks.topk(_MOST_PATCHES)
    is_kept = torch.arange(_MOST_PATCHES, device=region.device) < per_frame(region, 0, 3)[..., 0]
    centres = torch.zeros_like(ranks).scatter(3, best.indices, (best.values * is_kept > 0).float())
    return (_pooled(centres.view_as(region), side, 1, side // 2) > 0).float()


def _bounding_box(truth: Tensor) -> Tensor:
    def span(marked: Tensor, axis: int) -> Tensor:
        return (marked.cumsum(axis) > 0) & (marked.flip(axis).cumsum(axis).flip(axis) > 0)

    marked = truth > 0.1
    return (span(marked.any(4, keepdim=True), 3) & span(marked.any(3, keepdim=True), 4)).float()
