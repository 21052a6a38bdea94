"""Messages and progress. Both go to standard error, which leaves standard output to results."""

from __future__ import annotations

import logging
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from ..model import Model

Item = TypeVar("Item")


def say(message: str) -> None:
    """Print one line, whatever a file's name or a library's complaint holds."""
    line = "".join(c if c.isprintable() else " " for c in message)
    erase_progress = "\r\x1b[K" if sys.stderr.isatty() else ""
    print(f"{erase_progress}roadseg: {line}", file=sys.stderr, flush=True)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def describe(model: Model) -> str:
    """Such as "adaptive, 3 samples; road: 2 positive, 1 negative"."""
    parts = [f"{model.method}, {counted(len(model.samples), 'sample')}"]
    for target in model.targets:
        signs = [sample.positive for sample in model.samples if sample.target == target]
        parts.append(f"{target}: {signs.count(True)} positive, {signs.count(False)} negative")
    return "; ".join(parts)


def progress(
    items: Iterable[Item], *, total: int | None = None, unit: str = "frame", label: str = ""
) -> Iterable[Item]:
    """`items`, with a bar once the work proves long. A log gets a rarer one than a terminal."""
    from tqdm import tqdm

    pause, delay = (0.2, 0.5) if sys.stderr.isatty() else (10, 10)
    return tqdm(items, label, total, leave=False, unit=unit, mininterval=pause, delay=delay)


class _Warnings(logging.Handler):
    """Says each thing once, though a recording may be opened twice."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self._said: deque[str] = deque(maxlen=100)

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.append(message)
            say(f"warning: {message}")


@contextmanager
def showing_warnings() -> Iterator[None]:
    """Show what the library logs, such as that a recording is cut short."""
    logger, handler = logging.getLogger("roadseg_ros"), _Warnings()
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
