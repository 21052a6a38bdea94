import numpy as np
import pytest

from roadseg_ros.evaluation import score


def test_scores_of_a_case_worked_out_on_paper():
    truth = np.array([[1, 1, 1, 0, 0]], bool)
    probability = np.array([[255, 51, 0, 204, 0]], np.uint8)
    scores = score(probability > 127, probability, truth)
    assert scores == pytest.approx((1 / 4, 1 / 2, 1 / 3, 1.2 / 2 + 1.2 / 3))


def test_marking_nothing_is_right_only_where_there_is_nothing():
    nothing = np.zeros((2, 2), np.uint8)
    assert score(nothing, nothing, nothing) == (1, 1, 1, 2)
    assert score(nothing, nothing, nothing + 1) == (0, 0, 0, 0)
