"""How a network is trained. The defaults are the paper's."""

from __future__ import annotations

from dataclasses import dataclass

from ..errors import SettingError
from ..settings import SETTINGS

LOSSES = ("cross-entropy", "bootstrapped", "dice")
BLOCKS = ("paper", "plain")


@dataclass(frozen=True)
class Recipe:
    """batch: episodes a step. steps: an epoch's; by default, an episode for each labelled frame.

    shots: the most support frames of an episode. loss: several are summed.
    """

    epochs: int = 120
    batch: int = 5
    steps: int | None = None
    learning_rate: float = 1e-4
    weight_decay: float = 1e-8
    loss: tuple[str, ...] = LOSSES[:1]
    shots: int = 3
    tokens: int = 300
    backbone: str = "facebook/dinov2-small"
    blocks: str = BLOCKS[0]
    seed: int = 0

    def __post_init__(self) -> None:
        lowest = {"epochs": 0, "batch": 1, "steps": 1, "shots": 1, "seed": 0, "weight_decay": 0}
        SETTINGS["tokens"].check(self.tokens)
        for name, least in lowest.items():
            value = getattr(self, name)
            if value is not None and not value >= least:
                raise SettingError(f"{name} must be at least {least}, not {value}")
        if not 0 < self.learning_rate <= 1:
            raise SettingError(f"the learning rate must be in (0, 1], not {self.learning_rate}")
        if self.blocks not in BLOCKS:
            raise SettingError(f"choose the blocks from {', '.join(BLOCKS)}")
        if not self.loss or not set(self.loss) <= set(LOSSES):
            raise SettingError(f"choose each loss from {', '.join(LOSSES)}")
