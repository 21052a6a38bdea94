"""Random changes of light and sensor. Images are (episodes, frames, channels, H, W), 0 to 1."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn import functional


def per_episode(like: Tensor, low: float = 0, high: float = 1, channels: int = 1) -> Tensor:
    return like.new_empty(len(like), 1, channels, 1, 1).uniform_(low, high)


def per_frame(like: Tensor, low: float = 0, high: float = 1, channels: int = 1) -> Tensor:
    return like.new_empty(*like.shape[:2], channels, 1, 1).uniform_(low, high)


def clouds(like: Tensor, cells: int) -> Tensor:
    """One channel of smooth noise about 0, with `cells` bumps across."""
    noise = torch.randn(like.shape[0] * like.shape[1], 1, cells, cells, device=like.device)
    smooth = functional.interpolate(noise, like.shape[3:], mode="bicubic")
    return smooth.unflatten(0, like.shape[:2])


def repainted(color: Tensor) -> Tensor:
    """Other colours for a whole episode, so that no class can be known by its colour."""
    color = torch.where(per_episode(color) < 0.15, color.roll(1, 2), color)
    color = torch.where(per_episode(color) < 0.15, color.flip(2), color)
    color = torch.lerp(color.mean(2, keepdim=True), color, per_episode(color, 0.5, 1.4))
    return (color * per_episode(color, 0.85, 1.15, 3) * per_episode(color, 0.7, 1.2)).clamp(0, 1)


def relit(color: Tensor, has_thermal: Tensor) -> Tensor:
    """Another exposure for each frame, with shadows, and night for some that have thermal."""
    is_night = (per_frame(color) < 0.25) & has_thermal
    gain = torch.where(is_night, per_frame(color, 0.03, 0.3), per_frame(color, 0.75, 1.2))
    shadow = (8 * clouds(color, 5) - 5).sigmoid() * (per_frame(color, -1.8, 0.6)).clamp(min=0)
    color = color.clamp(0, 1) ** per_frame(color, 0.8, 1.3) * per_frame(color, 0.96, 1.04, 3)
    grain = torch.randn_like(color) * per_frame(color, -0.01, 0.01).clamp(min=0)
    return ((color * gain * (1 - shadow) + grain).clamp(0, 1) * 255).round() / 255


def imagined_thermal(color: Tensor, mask: Tensor, is_thing: Tensor) -> Tensor:
    """A stand-in for sets with no thermal camera: a dim echo of the scene, in which things glow."""
    is_warm = is_thing & (per_episode(mask) < 0.65)
    heat = torch.where(is_warm, per_episode(mask, 0.1, 0.6), per_episode(mask, -0.08, 0.08))
    glow = heat * per_frame(mask, 0.6, 1.2) * (1 + 0.25 * clouds(mask, 40))
    echo = ((color - 0.5) * per_episode(mask, -0.2, 0.35, 3)).sum(2, keepdim=True)
    # Lamps, engines and sunlit walls are warm too.
    others = (8 * clouds(mask, 16) - 14).sigmoid() * per_episode(mask, -0.4, 0.5).clamp(min=0)
    thermal = 0.35 + echo + 0.04 * clouds(mask, 6) + torch.lerp(others, glow, mask)
    blurred = functional.avg_pool2d(thermal.flatten(0, 1), 3, 1, 1, count_include_pad=False)
    return torch.lerp(thermal, blurred.view_as(thermal), per_episode(mask)).clamp(0, 1)


def resensed(thermal: Tensor) -> Tensor:
    """Another camera's response and noise, and a registration that is a little off."""
    thermal = thermal.roll(torch.randn(2).round().int().tolist(), (3, 4))
    thermal = thermal.clamp(0, 1) ** per_frame(thermal, 0.7, 1.4)
    thermal = torch.where(per_episode(thermal) < 0.1, 1 - thermal, thermal)
    return thermal + torch.randn_like(thermal) * per_episode(thermal, 0, 0.012)
