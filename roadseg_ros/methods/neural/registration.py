"""The class-registration network: from evidence about a target to a coarse map of it."""

from __future__ import annotations

import torch
from torch import Tensor, nn
from torch.nn import functional

from .blocks import Convolution, DilatedSum, SqueezeAttention
from .encoder import WIDTHS, as_grid, as_rows
from .matching import EVIDENCE, Matcher, merged, weighted_mean

WIDTH = 64

_MEANING = 24
_TEMPERATURES = (0.04, 0.12)
_LOGIT_GAIN = 4


class Registration(nn.Module):
    def __init__(self, stages: int, token_width: int) -> None:
        super().__init__()
        evidence = stages * EVIDENCE
        self.meaning = nn.Linear(stages * token_width, _MEANING, bias=False)
        self.entry = Convolution(evidence + WIDTHS[16] + 3 * _MEANING, WIDTH, 1)
        self.vote = silent(nn.Conv2d(evidence, 1, 1))
        self.first = DilatedSum(WIDTH)
        self.first_logit = silent(nn.Conv2d(WIDTH, 1, 1))
        self.exchange = Convolution(WIDTH * (2 + len(_TEMPERATURES)) + 2 + evidence, WIDTH, 1)
        self.second = nn.Sequential(DilatedSum(WIDTH), SqueezeAttention(WIDTH, WIDTH))
        self.second_logit = silent(nn.Conv2d(WIDTH, 1, 1))

    def forward(
        self, tokens: Tensor, deep: Tensor, matcher: Matcher
    ) -> tuple[Tensor, list[Tensor]]:
        """Features on the token grid, and the logits of a first and a second look."""
        with torch.autocast(tokens.device.type, enabled=False):
            evidence = as_grid(matcher.evidence(tokens).flatten(2), deep)
        meaning = as_grid(self._meaning(tokens, matcher), deep)
        # What a token shows helps with a familiar kind of target and misleads with a new one. So
        # half of the training episodes go without it, and a prediction is the mean of both ways.
        if self.training:
            is_shown = torch.rand_like(meaning[:, :1, :1, :1]) < 0.5
            features, *logits = self._looks(tokens, deep, evidence, meaning * is_shown)
        else:
            ways = (self._looks(tokens, deep, evidence, each) for each in (meaning, 0 * meaning))
            features, *logits = ((one + other) / 2 for one, other in zip(*ways, strict=True))
        return features, logits

    def _looks(
        self, tokens: Tensor, deep: Tensor, evidence: Tensor, meaning: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        features = self.first(self.entry(torch.cat([evidence, deep, meaning], 1)))
        base = _LOGIT_GAIN * (evidence[:, ::EVIDENCE].mean(1, keepdim=True) + self.vote(evidence))
        first = base + self.first_logit(features)
        context = as_grid(_context(tokens, as_rows(features), as_rows(first).sigmoid()), deep)
        features = self.second(self.exchange(torch.cat([features, context, evidence], 1)))
        return features, first, base + self.second_logit(features)

    def _meaning(self, tokens: Tensor, matcher: Matcher) -> Tensor:
        """A few learned traits of each token, alone and against those of the two prototypes."""
        traits = 16 * self.meaning(tokens.flatten(2))
        prototypes = matcher.prototype_tokens(len(tokens)).flatten(2)
        positive, negative = (16 * self.meaning(prototypes)).split(1, 1)
        return torch.cat([traits, traits * positive, traits * negative], 2)


def silent(layer: nn.Module) -> nn.Module:
    """An output that starts at zero, so that an untrained network is the plain classifier."""
    for parameter in layer.parameters():
        nn.init.zeros_(parameter)
    return layer


def _context(tokens: Tensor, features: Tensor, probability: Tensor) -> Tensor:
    """What look-alikes in the same frame hold, and likeness to the first look's two sides."""
    tokens = merged(tokens)
    affinity = tokens @ tokens.mT
    borrowed = [(affinity / temperature).softmax(2) @ features for temperature in _TEMPERATURES]
    peak = features.amax(1, keepdim=True).expand_as(features)
    sides = torch.cat([probability, 1 - probability], 2).detach().square()
    likeness = tokens @ functional.normalize(weighted_mean(tokens, sides), dim=2).mT
    return torch.cat([*borrowed, peak, 4 * likeness], 2)
