"""The frozen, pretrained network that turns an image into a grid of tokens."""

from __future__ import annotations

import os
import platform
import warnings
from contextlib import suppress
from typing import Any

import torch
import transformers
from safetensors import SafetensorError
from torch import Tensor, nn
from torch.nn import functional

from ...errors import ModelError
from .inputs import CELL

FOLDER_VARIABLE = "ROADSEG_BACKBONE"

# DINOv2's last layer is the best at telling surfaces apart, and its eighth at outlining an object.
_STAGES = {"dinov2": [8, 12], "resnet": [3]}
_POSITION_AXES = 4


class Backbone(nn.Module):
    def __init__(self, name: str) -> None:
        """`name` is a model on huggingface.co, or a folder. ROADSEG_BACKBONE takes its place."""
        super().__init__()
        self.model = _load(os.environ.get(FOLDER_VARIABLE) or name).eval().requires_grad_(False)
        self.token_shape = len(self.model.channels), self.model.channels[-1]
        self.patch: int = getattr(self.model.config, "patch_size", CELL)
        self.register_buffer("mean", torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1))
        self.register_buffer("spread", torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1))

    def forward(self, rgb: Tensor) -> Tensor:
        """(batch, 3, H, W) from 0 to 1, to (batch, cells, stages, width) unit vectors."""
        size = [side // CELL * self.patch for side in rgb.shape[2:]]
        pixels = (functional.interpolate(rgb, size, mode="bilinear") - self.mean) / self.spread
        stages = [stage.flatten(2).mT.float() for stage in self.model(pixels).feature_maps]
        return functional.normalize(torch.stack(stages, 2), dim=3)

    def position_axes(self) -> Tensor:
        """(stages, 4, width): the directions along which the tokens of pure noise vary most.

        They tell where a token is and not what it shows, so they mislead a match between frames.
        """
        noise = torch.randn(4, 3, 15 * CELL, 20 * CELL, generator=torch.Generator().manual_seed(0))
        strengths = torch.tensor([0.2, 0.5, 1, 1]).view(4, 1, 1, 1)
        tokens = self((noise * strengths).to(self.mean) * self.spread + self.mean).mean(0)
        centred = (tokens - tokens.mean(0)).transpose(0, 1)
        return torch.linalg.svd(centred, full_matrices=False).Vh[:, :_POSITION_AXES]

    def quantise(self) -> None:
        """Switch to 8- and 16-bit products, on the processors where that was measured to pay."""
        if platform.machine() not in ("x86_64", "AMD64"):
            return
        if torch.cpu.get_capabilities().get("avx512_bf16"):
            transformers.AttentionInterface.register("roadseg_bfloat16", _bfloat16_attention)
            self.model.config._attn_implementation = "roadseg_bfloat16"
        with warnings.catch_warnings():
            # torch announces a move of this API to another package.
            warnings.simplefilter("ignore")
            from torch.ao.quantization import per_channel_dynamic_qconfig, quantize_dynamic

            quantize_dynamic(self.model, {nn.Linear: per_channel_dynamic_qconfig}, inplace=True)


def _bfloat16_attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, *_: object, **__: object
) -> tuple[Tensor, None]:
    """Written out, because torch's fused attention gains nothing from bfloat16 on a CPU."""
    # Keys less their mean give the same weights, from smaller products that round less.
    key = (key - key.mean(2, keepdim=True)).bfloat16()
    weights = ((query * query.shape[3] ** -0.5).bfloat16() @ key.mT).softmax(3)
    return (weights @ value.bfloat16()).transpose(1, 2).float(), None


def _load(source: str) -> nn.Module:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # The cache comes first, so that a drone with no link never waits for the hub.
    with suppress(OSError):
        return _read(source, local_files_only=True)
    try:
        return _read(source, local_files_only=False)
    except OSError as error:
        raise ModelError(
            f"cannot load the backbone {source!r}: connect once so that it is downloaded, or set"
            f" {FOLDER_VARIABLE} to a folder with its config.json and model.safetensors"
        ) from error


def _read(source: str, *, local_files_only: bool) -> nn.Module:
    try:
        config = transformers.AutoConfig.from_pretrained(
            source, local_files_only=local_files_only, trust_remote_code=False
        )
        if config.model_type not in _STAGES:
            raise ValueError(f"it is a {config.model_type}, not one of {', '.join(_STAGES)}")
        config.out_indices = _STAGES[config.model_type]
        kind: Any = transformers.MODEL_FOR_BACKBONE_MAPPING[type(config)]
        return kind.from_pretrained(
            source, config=config, use_safetensors=True, local_files_only=local_files_only
        ).float()
    except (ValueError, SafetensorError) as error:
        cause = str(error).partition("\n")[0]
        raise ModelError(f"cannot use {source!r} as a backbone: {cause:.200}") from error
