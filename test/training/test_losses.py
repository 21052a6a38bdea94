import math

import pytest

torch = pytest.importorskip("torch", reason="needs the neural extra")

from roadseg_ros.training.losses import bootstrapped, cross_entropy, dice  # noqa: E402

TRUTH = (torch.arange(100) < 20).float()[None]
SURE = 60 * TRUTH - 30


def test_bootstrapping_counts_only_the_hardest_pixels():
    logits = torch.where(torch.arange(100) < 15, 0, SURE)
    assert cross_entropy(logits, TRUTH) == pytest.approx(0.15 * math.log(2), abs=1e-5)
    assert bootstrapped(logits, TRUTH) == pytest.approx(math.log(2), abs=1e-5)


def test_dice_of_half_the_target_is_a_third():
    logits = torch.where(torch.arange(100) < 10, -30, SURE)
    assert dice(logits, TRUTH) == pytest.approx(1 / 3, abs=1e-3)


def test_dice_punishes_a_find_where_there_is_no_target():
    assert dice(SURE, TRUTH * 0) > 0.99
    assert dice(SURE * 0 - 30, TRUTH * 0) < 0.01
