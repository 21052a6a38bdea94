"""The paper's building blocks."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_eval


class Convolution(nn.Sequential):
    """A convolution, batch normalisation and ReLU."""

    def __init__(
        self, inputs: int, outputs: int, side: int = 3, *, stride: int = 1, dilation: int = 1
    ) -> None:
        padding = side // 2 * dilation
        super().__init__(
            nn.Conv2d(inputs, outputs, side, stride, padding, dilation, bias=False),
            nn.BatchNorm2d(outputs),
            nn.ReLU(inplace=True),
        )

    def fold(self) -> None:
        """Merge the normalisation into the convolution: the same result in less time."""
        self[0], self[1] = fuse_conv_bn_eval(self[0], self[1]), nn.Identity()


def median_pool(features: Tensor) -> Tensor:
    """The median of each 2x2 window: the mean of the two values that are not its extremes."""
    features = features[..., : features.shape[2] // 2 * 2, : features.shape[3] // 2 * 2]
    upper, lower = features[:, :, 0::2], features[:, :, 1::2]
    high, low = torch.maximum(upper, lower), torch.minimum(upper, lower)
    lesser_high = torch.minimum(high[..., 0::2], high[..., 1::2])
    greater_low = torch.maximum(low[..., 0::2], low[..., 1::2])
    return (lesser_high + greater_low) / 2


def enlarged(features: Tensor, like: Tensor) -> Tensor:
    return functional.interpolate(features, like.shape[2:], mode="bilinear")


class SqueezeAttention(nn.Module):
    """Equation 1: attention * residual + attention, with attention made at half the size."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.residual = _two_convolutions(inputs, outputs)
        self.attention = _two_convolutions(inputs, outputs)

    def forward(self, features: Tensor) -> Tensor:
        attention = enlarged(self.attention(median_pool(features)), features)
        return torch.addcmul(attention, attention, self.residual(features))


class DilatedSum(nn.Module):
    """The input plus three dilated convolutions of it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.scales = nn.ModuleList(Convolution(width, width, dilation=d) for d in (1, 2, 4))

    def forward(self, features: Tensor) -> Tensor:
        return sum((scale(features) for scale in self.scales), features)


def make_plain(module: nn.Module) -> None:
    """Put ordinary convolutions in place of the paper's blocks, to measure what those add."""
    for name, child in module.named_children():
        if isinstance(child, SqueezeAttention):
            setattr(module, name, child.residual)
        elif isinstance(child, DilatedSum):
            setattr(module, name, child.scales[0])
        else:
            make_plain(child)


def _two_convolutions(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(Convolution(inputs, outputs), Convolution(outputs, outputs))
