"""Stops glibc from handing each frame's buffers back to the kernel."""

from __future__ import annotations

import ctypes

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_MEGABYTE = 2**20


def keep_frame_buffers() -> None:
    """Faulting in fresh pages for every message costs several times as much as copying it."""
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None)
    if mallopt:
        mallopt(_M_MMAP_THRESHOLD, 32 * _MEGABYTE)  # the most that glibc accepts
        mallopt(_M_TRIM_THRESHOLD, 64 * _MEGABYTE)
        # Otherwise each thread would keep spare buffers of its own.
        mallopt(_M_ARENA_MAX, 1)
