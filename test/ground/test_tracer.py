"""Drawn roads, flown over with a view of 30 m around the drone, or a short one."""

import math

import cv2
import numpy as np
import pytest

from roadseg_ros.ground.line import Line
from roadseg_ros.ground.tracer import BEHIND, Tracer
from roadseg_ros.ground.view import Patch

CELL, WIDTHS = 0.2, (1.5, 25)
CORNER = np.array([-400, -400])


def drawn(*roads, width=6.0):
    """Each road is a list of points in metres."""
    x, y = np.meshgrid(*[(np.arange(800) - 399.5) * CELL] * 2)
    spine = np.full((800, 800), 255, np.uint8)
    for road in roads:
        cv2.polylines(spine, [np.rint(np.array(road) / CELL + 400).astype(np.int32)], False, 0)
    inside = cv2.distanceTransform(spine, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) * CELL < width / 2
    return Patch(CORNER, np.where(inside, 1, -1).astype(np.int16), CELL), x, y


def seen_from(patch, point, radius, behind=0):
    x, y = np.meshgrid(*[(np.arange(800, dtype=np.float32) - 399.5) * CELL] * 2, sparse=True)
    within = (
        (x - point[0] < radius)
        & (point[0] - x < max(radius, behind))
        & (abs(y - point[1]) < radius)
    )
    return Patch(CORNER, patch.cells * within, CELL)


def trace(patch, point=(0, 0), heading=0.0, tracer=None, radius=30):
    view = seen_from(patch, point, radius, BEHIND)
    return (tracer or Tracer()).trace(view, view, np.array(point, float), heading, WIDTHS)


def ray(degrees, start=(0, 0)):
    angle = math.radians(degrees)
    return [start, (start[0] + 90 * math.cos(angle), start[1] + 90 * math.sin(angle))]


EAST = [(-80, 0), (80, 0)]


def test_each_sign_is_positive_where_the_follower_should_go_left():
    angles = np.linspace(-2, 2, 200)
    left_bend = np.column_stack([30 * np.sin(angles), 30 - 30 * np.cos(angles)])
    bearing = trace(drawn(left_bend)[0], (0, -1.5), heading=-0.2).bearing
    assert bearing.offset == pytest.approx(1.5, abs=0.2)
    assert bearing.heading_error == pytest.approx(0.2, abs=0.02)
    assert bearing.curvature == pytest.approx(1 / 30, rel=0.15)
    assert bearing.width == pytest.approx(6, rel=0.05)


@pytest.mark.parametrize("width", [2.0, 4.0, 12.0, 20.0])
def test_any_width_is_measured(width):
    bearing = trace(drawn(EAST, width=width)[0]).bearing
    assert bearing.width == pytest.approx(width, abs=0.25)
    assert bearing.reach > 24


@pytest.mark.parametrize("radius", [8, 30])
@pytest.mark.parametrize("branches", [[90], [-90, 90], [30], [-45], [140]], ids=str)
def test_the_line_keeps_to_its_branch(branches, radius):
    patch, tracer = drawn(EAST, *map(ray, branches))[0], Tracer()
    for x in range(-30, 30, 3):
        found = trace(patch, (x, 0.5), tracer=tracer, radius=radius)
        assert abs(found.bearing.offset + 0.5) < 0.4, x
        assert np.abs(found.line.points[:, 1]).max() < 1, x


def test_a_follower_that_turns_into_a_side_road_gets_that_road():
    patch, tracer = drawn(EAST, ray(90))[0], Tracer()
    trace(patch, (-5, 0), tracer=tracer)
    found = trace(patch, (0, 6), heading=math.pi / 2, tracer=tracer)
    assert found.line.points[-1] == pytest.approx((0, 35), abs=1.5)


def test_ahead_is_where_the_follower_faces():
    patch, tracer = drawn(EAST)[0], Tracer()
    assert trace(patch, tracer=tracer).line.points[-1, 0] > 25
    assert trace(patch, heading=3.0, tracer=tracer).line.points[-1, 0] < -25


@pytest.mark.parametrize(
    ("length", "south", "north"),
    [(4.5, -3.1, -1), (12, 0.2, 2.8), (4.5, -1, 1), (8, -4, 4)],
    ids=["parked car", "lorry", "car in the middle", "shadow across"],
)
def test_what_covers_the_road_is_bridged(length, south, north):
    (patch, x, y), tracer = drawn(EAST), Tracer()
    patch.cells[(abs(x) < length / 2) & (y > south) & (y < north)] = -1
    for start in range(-12, 9, 4):
        found = trace(patch, (start, 0), tracer=tracer)
        assert found.bearing.reach > 25
        assert np.abs(found.line.points[:, 1]).max() < 0.3
        assert found.line.widths == pytest.approx(6, rel=0.06)


@pytest.mark.parametrize("radius", [8, 30])
@pytest.mark.parametrize("width", [3.6, 9.2])
def test_the_line_goes_on_where_the_road_changes_its_width(width, radius):
    (patch, x, y), tracer = drawn(EAST), Tracer()
    patch.cells[:] = np.where(abs(y) < np.interp(x, (0, 6), (3, width / 2)), 1, -1)
    for start in range(-9, 30, 3):
        found = trace(patch, (start, 0.5), tracer=tracer, radius=radius)
        assert found.bearing.reach > 0.7 * radius
        assert np.abs(found.line.points[:, 1]).max() < 0.3
    assert found.bearing.width == pytest.approx(width, rel=0.05)


def test_a_tight_bend_is_followed():
    angles = np.linspace(0, math.pi / 2, 40)
    bend = np.column_stack([12 * np.sin(angles), 12 - 12 * np.cos(angles)])
    points = np.vstack([(-80, 0), bend, (12, 80)])
    truth = Line(points, np.zeros(len(points)))
    truth = truth.at(np.arange(0, truth.along[-1], 0.5))
    found = trace(drawn(points)[0], (-8, 0))
    assert found.line.points[-1, 1] > 25
    assert max(abs(truth.locate(point)[1]) for point in found.line.points) < 0.5


@pytest.mark.parametrize("crossing", [[], [[(15, -80), (15, 80)]]], ids=["dead end", "T"])
def test_the_line_stops_where_the_road_does(crossing):
    found = trace(drawn([(-80, 0), (15, 0)], *crossing)[0])
    assert 9 < found.bearing.reach < 18
    assert np.abs(found.line.points[:, 1]).max() < 0.5


def test_a_scrap_of_road_far_ahead_is_not_extended_to_the_follower():
    view = seen_from(drawn(EAST)[0], (50, 0), 8)
    assert Tracer().trace(view, view, np.array([30.0, 0]), 0, WIDTHS)
    assert Tracer().trace(view, view, np.zeros(2), 0, WIDTHS) is None


def test_a_roof_beside_the_road_does_not_pull_the_line():
    patch, x, y = drawn(EAST)
    patch.cells[(abs(x) < 7) & (y > 4) & (y < 13)] = 1
    assert np.abs(trace(patch, (0, 1)).line.points[:, 1]).max() < 0.3


def test_fields_a_roof_a_square_and_noise_have_no_centre_line():
    patch, x, y = drawn(EAST)
    random = np.random.default_rng(0)
    blobs = [cv2.GaussianBlur(random.normal(size=x.shape), (0, 0), s) > 0 for s in (0.5, 2, 5)]
    for road in (x > 1000, (abs(x) < 7) & (abs(y) < 4), np.hypot(x / 2, y) < 3, x < 1000, *blobs):
        patch.cells[:] = np.where(road, 1, -1)
        assert trace(patch) is None


def test_a_mapped_road_that_the_newest_frame_does_not_show_is_not_repeated():
    patch, tracer = seen_from(drawn(EAST)[0], (0, 0), 30), Tracer()
    assert tracer.trace(patch, patch, np.zeros(2), 0, WIDTHS)
    for cells in (-abs(patch.cells), 0 * patch.cells):
        assert tracer.trace(patch, Patch(CORNER, cells, CELL), np.zeros(2), 0, WIDTHS) is None
