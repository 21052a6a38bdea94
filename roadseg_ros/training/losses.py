"""The paper's three losses. Each takes logits and truth, both (batch, pixels)."""

from __future__ import annotations

from collections.abc import Sequence

from torch import Tensor
from torch.nn import functional

from .recipe import LOSSES

_HARDEST_SHARE = 0.15
_DICE_SLACK = 2e-4  # of the frame, so that a frame with no target has a loss too
_COARSE_WEIGHT = 0.3


def cross_entropy(logits: Tensor, truth: Tensor) -> Tensor:
    """With two classes, target and background, the multi-class loss is the binary one."""
    return functional.binary_cross_entropy_with_logits(logits, truth)


def bootstrapped(logits: Tensor, truth: Tensor) -> Tensor:
    """Cross-entropy of each frame's hardest pixels alone."""
    losses = functional.binary_cross_entropy_with_logits(logits, truth, reduction="none")
    return losses.topk(max(1, round(_HARDEST_SHARE * losses.shape[1])), sorted=False).values.mean()


def dice(logits: Tensor, truth: Tensor) -> Tensor:
    probability = logits.sigmoid()
    overlap, both = (probability * truth).mean(1), (probability + truth).mean(1)
    return 1 - ((2 * overlap + _DICE_SLACK) / (both + _DICE_SLACK)).mean()


_BY_NAME = dict(zip(LOSSES, (cross_entropy, bootstrapped, dice), strict=True))


def total_loss(names: Sequence[str], outputs: Sequence[Tensor], truth: Tensor) -> Tensor:
    """The named losses of every output, each against the (batch, 1, H, W) truth at its size."""
    total = truth.new_zeros(())
    for logits in outputs:
        weight = 1 if logits is outputs[-1] else _COARSE_WEIGHT
        shares = functional.avg_pool2d(truth, truth.shape[3] // logits.shape[3]).flatten(1)
        for name in names:
            total = total + weight * _BY_NAME[name](logits.float().flatten(1), shares)
    return total
