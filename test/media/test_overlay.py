import numpy as np
import pytest

from roadseg_ros import Frame, Result, SettingError
from roadseg_ros.media.overlay import STYLES, draw_caption, draw_overlay, target_color

IMAGE = np.full((40, 60, 3), 100, np.uint8)


@pytest.fixture
def result():
    road, person = np.zeros((2, 40, 60), np.uint8)
    road[:, 20:40], person[10:20, 45:55] = 255, 255
    return Result(Frame(IMAGE), [road, person], ("road", "person"), 0.5, 1, 1.0, "")


def test_tint_gives_each_target_its_colour_and_leaves_the_rest(result):
    picture = draw_overlay(IMAGE, result)
    assert (picture[:, :20] == 100).all()
    for label, pixel in ((1, picture[5, 30]), (2, picture[15, 50])):
        assert np.abs(pixel - (55 + 0.45 * np.array(target_color(label)))).max() <= 1
    assert len({target_color(label) for label in range(1, 33)}) == 32


def test_cutout_is_the_mask_times_the_image(result):
    assert np.array_equal(
        draw_overlay(IMAGE, result, "cutout"), IMAGE * (result.mask[..., None] > 0)
    )


def test_outline_marks_only_the_edge(result):
    picture = draw_overlay(IMAGE, result, "outline")
    assert tuple(picture[20, 20]) == target_color(1)
    assert (picture[20, 30] == 100).all()


@pytest.mark.parametrize("style", STYLES)
def test_every_style_draws_at_the_size_given_and_keeps_its_input(result, style):
    half = np.full((20, 30, 3), 100, np.uint8)
    picture = draw_overlay(half, result, style)
    assert picture.shape == half.shape
    assert (picture[:, 10:20] != picture[:, :10]).any()
    assert (half == 100).all()


def test_an_unknown_style_is_refused(result):
    with pytest.raises(SettingError, match="choose tint"):
        draw_overlay(IMAGE, result, "sepia")


def test_a_long_caption_fits_along_the_top():
    picture = np.zeros((200, 400, 3), np.uint8)
    draw_caption(picture, "Straße " * 12)
    assert picture[:20].any()
    assert not picture[20:].any()
    assert not picture[:, -2:].any()
