"""Waits for a condition, never for a length of time."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 30.0


def wait_until(
    condition: Callable[[], T | None], what: str = "a condition", timeout: float = PATIENCE
) -> T:
    """The first true value of `condition`."""
    started = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - started
        if waited > timeout:
            raise TimeoutError(f"waited {timeout:g} s in vain for {what}")
        time.sleep(min(0.02, 0.0005 + waited / 20))
    return value
