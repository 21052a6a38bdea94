"""Keeps what was derived from a frame or region for as long as that is itself kept."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

Key = TypeVar("Key")
Value = TypeVar("Value")


def cached_while_alive(derive: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """The derived value must not refer to its argument, or neither is ever freed."""
    values: WeakKeyDictionary[Key, Value] = WeakKeyDictionary()

    @wraps(derive)
    def cached(key: Key) -> Value:
        if key not in values:
            values[key] = derive(key)
        return values[key]

    return cached
