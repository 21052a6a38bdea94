"""Recent poses, to be read at any stamp between them."""

from __future__ import annotations

from bisect import bisect_left

from .error import GroundError
from .pose import Pose

JUMP = 0.5  # seconds; a stamp further back than this starts a new history
_LENGTH = 2000
_SAME = 1e-4  # seconds
_HOPELESS = 2.0  # seconds behind a frame; such a source is not waited for
_FASTEST = 150.0  # metres a second; a faster change is the estimator resetting


class Track:
    """`name` says in errors what the poses are of."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._stamps: list[float] = []
        self._poses: list[Pose] = []

    @property
    def newest(self) -> float:
        return self._stamps[-1] if self._stamps else -float("inf")

    def add(self, stamp: float, pose: Pose) -> None:
        if stamp < self.newest - JUMP:
            self.clear()
        index = bisect_left(self._stamps, stamp)
        end = index + (self._stamps[index : index + 1] == [stamp])
        self._stamps[index:end], self._poses[index:end] = [stamp], [pose]
        if len(self._stamps) > _LENGTH:
            del self._stamps[0], self._poses[0]

    def clear(self) -> None:
        self._stamps.clear()
        self._poses.clear()

    def will_reach(self, stamp: float) -> bool:
        """Whether the pose for `stamp` is still to come, and soon."""
        return _SAME < stamp - self.newest < _HOPELESS

    def at(self, stamp: float, max_gap: float) -> Pose:
        """Interpolated, and never extrapolated."""
        if not self._stamps:
            raise GroundError(f"no {self._name} has arrived")
        index = bisect_left(self._stamps, stamp - _SAME)
        if index == len(self._stamps):
            age = stamp - self.newest
            raise GroundError(f"the {self._name} is stale: {age:.2f} s older than the frame")
        after = self._stamps[index]
        if after <= stamp + _SAME:
            return self._poses[index]
        if index == 0:
            raise GroundError(f"the frame is {after - stamp:.2f} s older than every {self._name}")
        before, (first, second) = self._stamps[index - 1], self._poses[index - 1 : index + 1]
        gap = after - before
        if gap > max_gap + _SAME:
            raise GroundError(f"the {self._name} has a gap of {gap:.2f} s: see max_pose_gap")
        if abs(second.position - first.position).max() > 1 + _FASTEST * gap:
            raise GroundError(f"the {self._name} jumped")
        return first.towards(second, (stamp - before) / gap)
