"""The multiscale decoder: from the token grid to pixels, following the edges of every sensor."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from .blocks import Convolution, SqueezeAttention, enlarged
from .encoder import WIDTHS, Encoding, as_grid, as_rows
from .inputs import CELL, CHANNELS
from .matching import ridge, scored
from .registration import WIDTH, silent

DETAILS_A_TOKEN = (CELL // 4) ** 2

_CUES = 2 * len(CHANNELS) + 1


class Decoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.up8 = nn.ConvTranspose2d(WIDTH, WIDTHS[8], 2, 2)
        self.cues8 = nn.Conv2d(_CUES, WIDTHS[8], 1)
        self.block8 = SqueezeAttention(WIDTHS[8], WIDTHS[8])
        self.up4 = nn.ConvTranspose2d(WIDTHS[8], WIDTHS[4], 2, 2)
        self.cues4 = nn.Conv2d(_CUES, WIDTHS[4], 1)
        self.block4 = SqueezeAttention(WIDTHS[4], WIDTHS[4])
        self.logit4 = silent(nn.Conv2d(WIDTHS[4], 1, 1))
        self.vote = silent(nn.Conv2d(_CUES, 1, 1))
        self.up2 = nn.ConvTranspose2d(WIDTHS[4], WIDTHS[2], 2, 2)
        self.block2 = Convolution(WIDTHS[2], WIDTHS[2])
        self.up1 = silent(nn.ConvTranspose2d(WIDTHS[2], 1, 4, 2, 1))

    def forward(
        self,
        features: Tensor,
        logit: Tensor,
        encoding: Encoding,
        classifiers: dict[str, Tensor],
    ) -> list[Tensor]:
        """Logits at strides 4 and 1. `classifiers` are those of the samples' details."""
        levels = encoding.levels
        logit = enlarged(logit, levels[4])
        cues = as_grid(_cues(as_rows(logit).detach(), encoding, classifiers), levels[4])
        coarse_cues = self.cues8(functional.avg_pool2d(cues, 2))
        features = self.block8(self.up8(features) + levels[8] + coarse_cues)
        features = self.block4(self.up4(features) + levels[4] + self.cues4(cues))
        logit = logit + self.logit4(features) + 2 * self.vote(cues)
        correction = self.up1(self.block2(self.up2(features) + levels[2]))
        return [logit, enlarged(logit, correction) + correction]


def _cues(logit: Tensor, encoding: Encoding, classifiers: dict[str, Tensor]) -> Tensor:
    """For each sensor, a pixel's score by the samples and by this frame's own coarse map."""
    probability = logit.float().sigmoid()
    inside, outside = (side[..., 0].square() for side in (probability, 1 - probability))
    cues = [4 * probability - 2]
    for name in CHANNELS:
        if name not in classifiers or name not in encoding.details:
            cues.append(probability.new_zeros(*probability.shape[:2], 2))
            continue
        details, taught = encoding.details[name], classifiers[name]
        own = ridge(details, inside / DETAILS_A_TOKEN, outside / DETAILS_A_TOKEN)
        is_taught = taught.any(1, keepdim=True)
        cues.append(2 * scored(details, torch.cat([taught, own * is_taught], 2)))
    return torch.cat(cues, 2)
