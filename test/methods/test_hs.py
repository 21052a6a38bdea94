"""Each of the paper's equations, on arrays small enough to work out on paper."""

import numpy as np
import pytest
from scenes import ASPHALT, ROAD_BOX, SOIL, scene

from roadseg_ros import Model, Segmenter
from roadseg_ros.methods.hs.histogram import (
    back_project,
    histogram,
    intersection,
    learn,
    subtraction,
    to_hsv,
    union,
)
from roadseg_ros.methods.hs.mask import convolve, fill_contours, grow, largest_component, threshold

# Hues of 0, 120 and 240 degrees fall in bins 0, 1 and 2 of four.
RED, GREEN, BLUE, PINK = (0, 0, 255), (0, 255, 0), (255, 0, 0), (200, 200, 255)
FIRST = np.array([[8, 2], [0, 4]], np.float32)
SECOND = np.array([[1, 4], [2, 2]], np.float32)


def pixels(*colors):
    return np.array([colors], np.uint8)


def test_eq_1_counts_by_hue_and_saturation():
    counts = histogram(pixels(RED, RED, GREEN, BLUE, PINK), (4, 2))
    assert counts.tolist() == [[1, 2], [0, 1], [0, 1], [0, 0]]


def test_eq_1_bins_by_the_full_range_not_the_samples_own():
    assert histogram(pixels(PINK), (4, 2))[0].tolist() == [1, 0]


def test_eq_2_intersection():
    assert intersection(FIRST, SECOND).tolist() == [[0.25, 0.5], [0, 0.5]]


def test_eq_3_union():
    assert union(FIRST, SECOND).tolist() == [[1, 0.5], [0.25, 0.5]]


def test_eq_4_subtraction():
    assert subtraction(FIRST, SECOND) == pytest.approx(np.array([[1, 0], [0, 2 / 7]]))
    assert subtraction(FIRST, FIRST).tolist() == [[0, 0], [0, 0]]


def test_negatives_are_subtracted_last_whenever_they_came():
    model = Model("hs")
    model.add_sample(pixels(GREEN), positive=False)
    model.add_sample(pixels(RED, RED, GREEN))
    model.add_sample(pixels(BLUE, BLUE, GREEN, GREEN, GREEN, GREEN))
    assert learn(model.samples, (4, 2))[:, 1].tolist() == [1, 0, 0.5, 0]


def test_intersection_keeps_what_positives_share():
    model = Model("hs")
    model.add_sample(pixels(RED, GREEN))
    model.add_sample(pixels(GREEN, BLUE), combine="intersection")
    assert learn(model.samples, (4, 2))[:, 1].tolist() == [0, 1, 0, 0]


def test_back_projection_reads_the_table():
    table = np.array([[0.125, 1], [0, 0.25], [0, 0.5], [0, 0]], np.float32)
    projection = back_project(to_hsv(pixels(RED, GREEN, BLUE, PINK)), table)
    assert projection.tolist() == [[1, 0.25, 0.5, 0.125]]


@pytest.mark.parametrize("bins", [(100, 80), (20, 10), (200, 100), (7, 3)])
def test_back_projection_uses_the_bins_of_eq_1(bins):
    image = np.random.default_rng(0).integers(0, 256, (100, 100, 3), np.uint8)
    counts = histogram(image, bins)
    assert back_project(to_hsv(image), counts).sum() == (counts**2).sum()


def test_convolution_spreads_a_point_into_a_gaussian():
    point = np.zeros((15, 15), np.float32)
    point[7, 7] = 1
    expected = np.exp(-0.5 * np.arange(3) ** 2) / (2 * np.pi)
    assert convolve(point, 1)[7, 7:10] == pytest.approx(expected, rel=0.01)


def test_eq_5_threshold():
    probability = np.array([[0.2, 0.4, 0.4, 0.4, 0.5, 0.5, 0.7, 0.9]], np.float32)  # 0.5 ± 0.2
    assert threshold(probability, 0.65, 0.02).tolist() == [[0, 1, 1, 1, 1, 1, 1, 1]]
    assert threshold(probability, 0.25, 0.02).tolist() == [[0, 0, 0, 0, 1, 1, 1, 1]]


def test_eq_5_has_a_floor():
    assert threshold(np.array([[0, 0, 0, 1]], np.float32), 0.65, 0.02).tolist() == [[0, 0, 0, 1]]


def test_eq_6_growth():
    # The masked pixels have mean 0.6 and deviation 0.283, so beta = 0.65 admits 0.416 to 0.784.
    probability = np.array([[0.45, 0.4, 0.6], [0.4, 0.8, 0.6]], np.float32)
    mask = np.array([[0, 1, 0], [0, 1, 0]], np.uint8)
    probability[1, 2] = 0.79
    assert grow(mask, probability, 0.65, 3).tolist() == [[1, 1, 1], [0, 1, 0]]


def test_eq_7_keeps_the_largest_component():
    mask = np.array([[1, 0, 1, 1, 0, 1]], np.uint8)
    assert largest_component(mask).tolist() == [[0, 0, 1, 1, 0, 0]]


def test_filling_closes_holes_but_not_bays():
    mask = np.array([[1, 1, 1, 1, 1], [1, 0, 1, 0, 0], [1, 1, 1, 1, 1]], np.uint8)
    assert fill_contours(mask)[1].tolist() == [1, 1, 1, 0, 0]


def test_as_published_it_loses_a_second_road_and_paints_over_obstacles():
    image = scene((240, 400, ASPHALT), (500, 560, ASPHALT))
    image[200:260, 300:340] = SOIL
    model = Model("hs")
    model.add_sample(image, box=ROAD_BOX)
    assert Segmenter(model).segment(image).mask[230, [320, 530]].tolist() == [255, 0]
