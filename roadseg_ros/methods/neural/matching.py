"""Evidence that needs no training: closed-form classifiers and nearest marked tokens.

Features are rows, (batch, n, channels). Marks are (batch, n, 3): the shares of each row that are
positive, negative and unmarked.
"""

from __future__ import annotations

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

EVIDENCE = 18

_PENALTY = 0.4
_EXEMPLARS = 256
_GOLDEN_RATIO = 0.618034


def ridge(features: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
    """(batch, channels + 1, 1): the least-squares map to +1 and -1, given (batch, n) weights."""
    weights = torch.stack([positive, negative], 2).clamp(min=0)
    totals = weights.sum(1, keepdim=True).clamp(min=1e-6)
    # Half-way to equal classes; a mark smaller than one row still counts as a whole one.
    weights = weights / totals * (totals.clamp(min=1) * totals.mean(2, keepdim=True)).sqrt()
    with torch.autocast(features.device.type, enabled=False):
        rows = functional.pad(features.float(), (0, 1), value=1.0)
        # A matrix times itself stays positive even in a GPU's shortened products.
        weighted = rows * weights.sum(2, keepdim=True).sqrt()
        gram = weighted.mT @ weighted
        penalty = _PENALTY + 1e-4 * gram.detach()[:, -1:, -1:]
        gram = gram + penalty * torch.eye(rows.shape[2], device=rows.device)
        factor = torch.linalg.cholesky_ex(gram).L
        moment = rows.mT @ (weights[..., :1] - weights[..., 1:])
        half = torch.linalg.solve_triangular(factor, moment, upper=False)
        return torch.linalg.solve_triangular(factor.mT, half, upper=True)


def scored(features: Tensor, classifiers: Tensor) -> Tensor:
    """(batch, n, k), for k classifiers side by side."""
    with torch.autocast(features.device.type, enabled=False):
        return features.float() @ classifiers[:, :-1] + classifiers[:, -1:]


def weighted_mean(features: Tensor, weights: Tensor) -> Tensor:
    """(batch, k, channels), for (batch, n, k) weights."""
    return (weights / weights.sum(1, keepdim=True).clamp(min=1e-6)).mT @ features


def merged(tokens: Tensor) -> Tensor:
    """Tokens of (stages, width) as single unit vectors."""
    return tokens.flatten(-2) / tokens.shape[-2] ** 0.5


@dataclass(frozen=True, eq=False)
class Matcher:
    """What the backbone's tokens of the sample frames say about one target.

    Tokens are (batch, n, stages, width). Each stage is matched alone, as one more of the batch.
    """

    classifiers: Tensor
    prototypes: Tensor
    positives: Tensor
    negatives: Tensor
    summary: Tensor

    @classmethod
    def fit(cls, tokens: Tensor, marks: Tensor) -> Matcher:
        tokens, marks = _by_stage(tokens), marks.repeat_interleave(tokens.shape[2], 0)
        positive, negative, unmarked = marks.unbind(2)
        positives = _exemplars(tokens, positive)
        unlike = unmarked * ((0.55 - _nearest(tokens, positives)) / 0.07).sigmoid()
        has_negative = (negative.sum(1, keepdim=True) > 0).float()
        # What was left unmarked is background beside an outline, and more road beside a patch.
        # So there is a classifier for each reading, and the trained network weighs them.
        literal = ridge(tokens, positive, negative + (1 - has_negative) * 0.02 * unlike)
        wary = ridge(tokens, positive, negative + 0.1 * unlike)
        exclusive = ridge(tokens, positive, negative + unmarked)
        guess = 2 * scored(tokens, wary)[..., 0]
        grown = ridge(
            tokens,
            positive + 0.2 * unmarked * guess.clamp(0, 1),
            negative + 0.2 * unmarked * (-guess).clamp(0, 1),
        )
        classifiers = torch.cat([literal, wary, exclusive, grown], 2)
        prototypes = weighted_mean(tokens, torch.stack([positive, negative + 0.02 * unlike], 2))
        unmarked_share = unmarked.sum(1, keepdim=True) / marks.sum((1, 2)).clamp(min=1e-6)[:, None]
        own_scores = scored(prototypes[:, :1], classifiers)[:, 0]
        return cls(
            classifiers,
            functional.normalize(prototypes, dim=2),
            positives,
            _exemplars(tokens, negative),
            torch.cat([own_scores, has_negative, unmarked_share], 1)[:, None],
        )

    def evidence(self, tokens: Tensor) -> Tensor:
        """(batch, n, stages, EVIDENCE). The first channel is a classifier, with its border at 0."""
        batch, tokens = len(tokens), _by_stage(tokens)
        scores = scored(tokens, self.classifiers)
        likeness = tokens @ self.prototypes.mT
        nearest = torch.stack(
            [_nearest(tokens, self.positives), _nearest(tokens, self.negatives)], 2
        )
        cues = torch.stack([scores[..., 0], scores[..., 2], likeness[..., 0], nearest[..., 0]], 2)
        spread, mean = torch.std_mean(cues, 1, keepdim=True)
        prominence = (cues - mean) / (4 * spread + 0.1)
        summary = self.summary.expand(-1, tokens.shape[1], -1)
        evidence = torch.cat([scores, 2 * likeness, 2 * nearest, prominence, summary], 2)
        return _by_token(evidence, batch)

    def prototype_tokens(self, batch: int) -> Tensor:
        """The mean positive and the mean negative, as two tokens."""
        return _by_token(self.prototypes, batch)


def _by_stage(tokens: Tensor) -> Tensor:
    return tokens.transpose(1, 2).flatten(0, 1)


def _by_token(rows: Tensor, batch: int) -> Tensor:
    return rows.unflatten(0, (batch, -1)).transpose(1, 2)


def _exemplars(tokens: Tensor, weights: Tensor) -> Tensor:
    """An even spread of the well-marked tokens; zeros fill the places left over."""
    marked = weights > weights.amax(1, keepdim=True) / 2
    order = torch.arange(tokens.shape[1], device=tokens.device) * _GOLDEN_RATIO % 1
    chosen = (marked + order).topk(min(_EXEMPLARS, len(order))).indices[..., None]
    return (tokens * marked[..., None]).take_along_dim(chosen, 1)


def _nearest(tokens: Tensor, exemplars: Tensor) -> Tensor:
    return (tokens @ exemplars.mT).amax(2)
