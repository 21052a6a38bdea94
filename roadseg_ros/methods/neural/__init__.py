"""Few-shot targets from colour, thermal and depth. Only this method needs the `neural` extra."""

from __future__ import annotations

from importlib.util import find_spec

from ...errors import SettingError
from ...model import ModelState
from ..predictor import Predictor

__all__ = ["check_installed", "fit"]


def check_installed() -> None:
    missing = [name for name in ("torch", "transformers", "safetensors") if not find_spec(name)]
    if missing:
        raise SettingError(
            f"the neural method needs {', '.join(missing)}: use `scripts/env --with neural`,"
            " or run `pip install '.[neural]'` in the checkout"
        )


def fit(state: ModelState) -> Predictor:
    check_installed()
    from .predictor import fit

    return fit(state)
