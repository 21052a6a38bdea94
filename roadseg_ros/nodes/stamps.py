"""Between a message's stamp and a number."""

from __future__ import annotations

from builtin_interfaces.msg import Time


def to_nanoseconds(stamp: Time) -> int:
    return stamp.sec * 10**9 + stamp.nanosec


def exact_stamp(nanoseconds: int) -> Time:
    sec = min(nanoseconds // 10**9, 2**31 - 1)
    return Time(sec=sec, nanosec=nanoseconds - sec * 10**9)


def to_stamp(seconds: float | None) -> Time:
    """A time that no stamp can hold becomes zero."""
    if seconds is None or not abs(seconds) < 2**31 - 1:
        return Time()
    whole = int(seconds // 1)
    return exact_stamp(whole * 10**9 + round((seconds - whole) * 1e9))
