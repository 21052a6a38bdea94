"""Counts what happens to frames, for the diagnostics."""

from __future__ import annotations

import math
import threading
import time
from collections import Counter, deque
from dataclasses import dataclass, field

_MAX_KEPT = 1000


def _series() -> deque[float]:
    return deque(maxlen=_MAX_KEPT)


@dataclass
class Period:
    """What happened since the previous report. Times are in seconds."""

    started: float = field(default_factory=time.monotonic)
    counts: Counter[str] = field(default_factory=Counter)
    ages: deque[float] = field(default_factory=_series)
    durations: deque[float] = field(default_factory=_series)
    road_shares: deque[float] = field(default_factory=_series)
    problems: dict[str, str] = field(default_factory=dict)


class Health:
    """Any thread may record."""

    def __init__(self) -> None:
        self.totals: Counter[str] = Counter()
        self.last_arrival = time.monotonic()
        self.busy_since = math.inf
        self._lock = threading.Lock()
        self._period = Period()

    def count(self, event: str) -> None:
        with self._lock:
            self._period.counts[event] += 1
            self.totals[event] += 1

    def record_arrival(self) -> None:
        self.last_arrival = time.monotonic()
        self.count("received")

    def record_result(self, *, age: float | None, duration: float, road_share: float) -> None:
        self.count("segmented")
        with self._lock:
            if age is not None:
                self._period.ages.append(age)
            self._period.durations.append(duration)
            self._period.road_shares.append(road_share)

    def record_problem(self, kind: str, text: str) -> None:
        with self._lock:
            self._period.problems[kind] = text

    def end_period(self) -> Period:
        with self._lock:
            period, self._period = self._period, Period()
        return period
