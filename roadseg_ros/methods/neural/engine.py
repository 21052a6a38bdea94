"""The backbone and the network, loaded once and shared by every model and thread."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock

import torch
from torch import Tensor

from ...errors import ModelError
from ...model.shipped import SHIPPED_FOLDER
from .backbone import FOLDER_VARIABLE, Backbone
from .blocks import Convolution
from .inputs import Images, blended
from .network import Network

WEIGHTS_VARIABLE = "ROADSEG_WEIGHTS"
SHIPPED_WEIGHTS = SHIPPED_FOLDER / "neural.safetensors"

_loading = Lock()


class Engine:
    def __init__(self, weights: Path) -> None:
        self.network = Network.load(weights).eval().requires_grad_(False)
        for module in list(self.network.modules()):
            if isinstance(module, Convolution):
                module.fold()
        self.network.to(memory_format=torch.channels_last)
        self.backbone = Backbone(self.network.backbone_name)
        if self.backbone.token_shape != self.network.token_shape:
            wanted = self.network.backbone_name
            raise ModelError(f"{FOLDER_VARIABLE} is not {wanted}, which {weights} was trained on")
        self.backbone.quantise()

    def tokens(self, images: Images) -> Tensor:
        return self.network.placeless(self.backbone(blended(images)))


def current_engine() -> Engine:
    weights = Path(os.environ.get(WEIGHTS_VARIABLE) or SHIPPED_WEIGHTS).expanduser()
    if not weights.is_file():
        raise ModelError(f"no weights file {weights}: check {WEIGHTS_VARIABLE}")
    with _loading:
        return _engine(weights, weights.stat().st_mtime_ns, os.environ.get(FOLDER_VARIABLE))


@contextmanager
def using_weights(path: Path) -> Iterator[None]:
    """Models that are fitted meanwhile, anywhere in this process, use the weights at `path`."""
    before = os.environ.get(WEIGHTS_VARIABLE, "")
    os.environ[WEIGHTS_VARIABLE] = str(path)
    try:
        yield
    finally:
        os.environ[WEIGHTS_VARIABLE] = before


@lru_cache(maxsize=1)
def _engine(weights: Path, *cache_key: object) -> Engine:
    return Engine(weights)
