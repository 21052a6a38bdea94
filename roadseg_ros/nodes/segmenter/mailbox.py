"""Hands the newest item to one consumer, so that no lag can build up."""

from __future__ import annotations

import threading
from typing import Generic, TypeVar

T = TypeVar("T")


class Mailbox(Generic[T]):
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._item: T | None = None
        self._closed = False

    @property
    def is_full(self) -> bool:
        return self._item is not None

    def put(self, item: T) -> bool:
        """Whether this displaced an item that nobody had taken."""
        with self._changed:
            displaced, self._item = self.is_full, item
            self._changed.notify()
        return displaced

    def take(self) -> T | None:
        """Wait for an item; None once closed."""
        with self._changed:
            self._changed.wait_for(lambda: self.is_full or self._closed)
            item, self._item = self._item, None
        return None if self._closed else item

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
