"""Between a message's stamp and seconds."""

from __future__ import annotations

from builtin_interfaces.msg import Time


def to_seconds(stamp: Time) -> float:
    return stamp.sec + stamp.nanosec / 1e9


def to_stamp(seconds: float | None) -> Time:
    """A time that no stamp can hold becomes zero."""
    if seconds is None or not abs(seconds) < 2**31 - 1:
        return Time()
    whole = int(seconds // 1)
    carry, nanosec = divmod(round((seconds - whole) * 1e9), 10**9)
    return Time(sec=whole + carry, nanosec=nanosec)
