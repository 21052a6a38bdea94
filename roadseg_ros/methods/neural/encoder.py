"""The trained encoder. Support and query frames go through the same weights."""

from __future__ import annotations

from dataclasses import dataclass

from torch import Tensor, nn
from torch.nn import functional

from .blocks import Convolution, DilatedSum, SqueezeAttention
from .inputs import CHANNELS, Images

WIDTHS = {2: 16, 4: 24, 8: 40, 16: 48}  # channels at each stride


@dataclass(frozen=True, eq=False)
class Encoding:
    """details: each modality's own unit features at stride 4, as rows. levels: fused, by stride."""

    details: dict[str, Tensor]
    levels: dict[int, Tensor]


def as_rows(features: Tensor) -> Tensor:
    return features.flatten(2).mT


def as_grid(rows: Tensor, like: Tensor) -> Tensor:
    return rows.unflatten(1, like.shape[2:]).permute(0, 3, 1, 2)


class _Branch(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.stem = Convolution(channels, WIDTHS[2], stride=2)
        self.block = SqueezeAttention(WIDTHS[2], WIDTHS[4])
        self.embedding = nn.Conv2d(WIDTHS[4], 16, 1)

    def forward(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        edges = self.stem(4 * image - 2)
        features = self.block(functional.max_pool2d(edges, 2))
        return edges, features, functional.normalize(as_rows(self.embedding(features)), dim=2)


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.branches = nn.ModuleDict({name: _Branch(count) for name, count in CHANNELS.items()})
        self.fusion = DilatedSum(WIDTHS[4])
        self.middle = SqueezeAttention(WIDTHS[4], WIDTHS[8])
        self.deep = SqueezeAttention(WIDTHS[8], WIDTHS[16])

    def forward(self, images: Images, present: dict[str, Tensor] | None = None) -> Encoding:
        """`present` is (batch, 1, 1, 1) by modality, for a batch in which some frames lack one."""
        edges, direct, details = [], [], {}
        for name, image in images.items():
            own_edges, features, details[name] = self.branches[name](image)
            edges.append(own_edges * present[name] if present else own_edges)
            direct.append(features * present[name] if present else features)
        levels = {2: sum(edges[1:], edges[0]), 4: self.fusion(sum(direct[1:], direct[0]))}
        levels[8] = self.middle(functional.max_pool2d(levels[4], 2))
        levels[16] = self.deep(functional.max_pool2d(levels[8], 2))
        return Encoding(details, levels)
