"""A second opinion from `adaptive`, which tells a road from its shoulder better than tokens do."""

from __future__ import annotations

import numpy as np

WEIGHT = 2.0

_AGREEMENTS = 0.3, 0.6  # the IoU of the two opinions at which the second starts to count, and fully
_SHARES = (np.arange(256, dtype=np.float32) + 0.5) / 256
_LOGITS = np.log(_SHARES / (1 - _SHARES)).clip(-3, 2)


def with_colors(logit: np.ndarray, plane: np.ndarray) -> np.ndarray:
    """The network's `logit`, corrected by `adaptive`'s uint8 probability of the same target.

    Colours refine a mask that they broadly agree with. Where they do not, as with most objects
    and after a change of light, they are the ones that are wrong, and count for nothing.
    """
    other = _LOGITS[plane]
    found, also = logit > 0, other > 0
    agreement = np.count_nonzero(found & also) / max(np.count_nonzero(found | also), 1)
    return logit + WEIGHT * float(np.interp(agreement, _AGREEMENTS, (0, 1))) * other
