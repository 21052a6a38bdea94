"""Keeps what was derived from a frame, a region or a model for as long as that is itself kept."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

Key = TypeVar("Key")
Value = TypeVar("Value")


def cached_while_alive(derive: Callable[[Key], Value], most: int = 0) -> Callable[[Key], Value]:
    """The derived value must not refer to its argument, or neither is ever freed.

    most: if given, only that many of the latest values are kept.
    """
    values: WeakKeyDictionary[Key, Value] = WeakKeyDictionary()

    @wraps(derive)
    def cached(key: Key) -> Value:
        value = values.get(key)
        if value is None:
            value = values[key] = derive(key)
            if most:
                for old in list(values)[:-most]:
                    values.pop(old, None)
        return value

    return cached
