"""Brings frames to the size and the ranges that the network expects."""

from __future__ import annotations

import math

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...frame import Frame, Size, resized, size_of

CHANNELS = {"color": 3, "thermal": 1, "depth": 2}
CELL = 16  # the side of a token, in working pixels

Images = dict[str, Tensor]  # (batch, channels, height, width) by modality

_LEAST_THERMAL_RANGE = 8


def working_size(size: Size, tokens: int) -> Size:
    """A size of about `tokens` cells, with about the shape of `size`."""
    rows = min(max(round(math.sqrt(tokens * size[1] / size[0])), 2), tokens // 2)
    return round(tokens / rows) * CELL, rows * CELL


def live_modalities(frame: Frame) -> tuple[str, ...]:
    """Leaves out a blank thermal image, as from a closed shutter, and depth that is all missing."""
    live = ["color"]
    if frame.thermal is not None and frame.thermal.min() < frame.thermal.max():
        live.append("thermal")
    if frame.depth is not None and frame.depth.any():
        live.append("depth")
    return tuple(live)


def raw_images(frame: Frame, size: Size, modalities: tuple[str, ...]) -> Images:
    """A reduced frame as a batch of one: RGB from 0 to 1, and the rest in their own units."""
    images = {}
    for name in modalities:
        image = frame.images[name]
        smooth = cv2.INTER_AREA if size[0] < size_of(image)[0] else cv2.INTER_LINEAR
        image = resized(image, size, cv2.INTER_NEAREST if name == "depth" else smooth)
        values = image[..., ::-1] / np.float32(255) if name == "color" else image[..., None]
        images[name] = torch.from_numpy(values.astype(np.float32))[None].permute(0, 3, 1, 2)
    return images


def normalised(raw: Images) -> Images:
    """Each image from 0 to 1 by its own statistics, so that gain and units do not matter."""
    steps = {"color": _brightened, "thermal": _stretched, "depth": _relative_depth}
    return {name: steps[name](image) for name, image in raw.items()}


def blended(images: Images) -> Tensor:
    """What the backbone sees. One pass over a blend scores as well as a pass for each sensor."""
    return (images["color"] + images["thermal"]) / 2 if "thermal" in images else images["color"]


def _brightened(color: Tensor) -> Tensor:
    mean = color.mean((1, 2, 3), keepdim=True).clamp(1e-3, 0.42)
    return color ** (math.log(0.42) / mean.log()).clamp(min=0.35)


def _stretched(thermal: Tensor) -> Tensor:
    # Neither a dead pixel nor a fire may squeeze the rest of the scene into a few levels.
    coarse = functional.avg_pool2d(thermal, 2)
    spread, mean = torch.std_mean(coarse, (2, 3), keepdim=True)
    low = torch.maximum(coarse.amin((2, 3), keepdim=True), mean - 3 * spread)
    high = torch.minimum(coarse.amax((2, 3), keepdim=True), mean + 6 * spread)
    return ((thermal - low) / (high - low).clamp(min=_LEAST_THERMAL_RANGE)).clamp(0, 1)


def _relative_depth(depth: Tensor) -> Tensor:
    """Two channels: log depth about its mean, and whether the pixel has a depth at all."""
    valid = (depth > 0).float()
    share = valid / valid.sum((2, 3), keepdim=True).clamp(min=1)
    logarithm = depth.clamp(min=1e-3).log()
    centred = (logarithm - (logarithm * share).sum((2, 3), keepdim=True)) * valid
    spread = (centred.square() * share).sum((2, 3), keepdim=True).sqrt().clamp(min=0.02)
    return torch.cat([(centred / spread).sigmoid(), valid], 1)
