import numpy as np
import pytest

from roadseg_ros import Frame, SampleError
from roadseg_ros.nodes.segmenter.history import MAX_FRAMES, FrameHistory

SECOND = 10**9
FRAME = Frame(np.zeros((2, 2, 3), np.uint8))


def history_of(stamps):
    history = FrameHistory()
    for stamp in stamps:
        history.add(int(stamp), FRAME)
    return history


@pytest.mark.parametrize("rate", [5, 30, 60, 240])
def test_ten_seconds_are_kept_with_an_error_that_shrinks_towards_now(rate):
    stamps = np.arange(1, 25 * rate) * SECOND // rate
    history = history_of(stamps)
    assert len(history) <= MAX_FRAMES
    for stamp in stamps[-10 * rate :]:
        assert abs(history.find(int(stamp)).nanoseconds - stamp) <= (stamps[-1] - stamp) / 8
    for stamp in (stamps[-1] - 13 * SECOND, stamps[-1] + SECOND):
        with pytest.raises(SampleError, match="no frame is kept near"):
            history.find(int(stamp))


def test_stamps_that_repeat_or_go_back_leave_the_newest_frame_as_the_latest():
    assert len(history_of([0] * 50)) == 1
    looped = history_of([100 * SECOND, 101 * SECOND, 5 * SECOND])
    assert looped.find().nanoseconds == 5 * SECOND
    with pytest.raises(SampleError):
        looped.find(101 * SECOND)


def test_an_empty_history_says_so():
    with pytest.raises(SampleError, match="no frame has arrived"):
        FrameHistory().find()
