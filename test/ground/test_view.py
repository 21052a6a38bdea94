import math

import cv2
import numpy as np
import pytest
from flying import CAMERA, above

from roadseg_ros.ground import Camera, GroundError
from roadseg_ros.ground.view import MAX_SIDE, ground_view


def view_of(pixels, eye, camera=CAMERA, ground=0.0, resolution=0.04):
    options = {"resolution": resolution, "min_depression": 20, "threshold": 0.5}
    return ground_view(pixels, camera, eye, ground=ground, **options)


def landing(pixel, eye, camera=CAMERA, **options):
    """Where a small square around `pixel`, whose coordinates end in .5, lies on the ground."""
    pixels = np.zeros(camera.size[::-1], np.uint8)
    column, row = (math.ceil(value) for value in pixel)
    pixels[row - 2 : row + 2, column - 2 : column + 2] = 255
    view = view_of(pixels, eye, camera, **options)
    return view.metres(np.argwhere(view.cells > 0)[:, ::-1].mean(0))


DOWN, HALF = math.pi / 2, math.pi / 4


# The focal length is 200 pixels, and the centre is at (199.5, 149.5).
@pytest.mark.parametrize(
    ("eye", "pixel", "expected"),
    [
        (above(5, 7, pitch=DOWN), (199.5, 149.5), (5, 7)),
        (above(pitch=DOWN), (299.5, 99.5), (5, -10)),  # up is ahead, and right is south
        (above(pitch=DOWN, yaw=DOWN), (299.5, 99.5), (10, 5)),  # heading north, right is east
        (above(pitch=HALF), (199.5, 149.5), (20, 0)),
        (above(pitch=HALF), (199.5, 249.5), (20 / 3, 0)),  # tan(45° + atan(1/2)) is 3
        (above(pitch=HALF), (99.5, 149.5), (20, 10 * math.sqrt(2))),
        (above(roll=HALF) @ above(z=0, pitch=DOWN), (199.5, 149.5), (0, 20)),
        (above(500_000, 6_000_000, pitch=DOWN), (299.5, 99.5), (500_005, 5_999_990)),
    ],
)
def test_cases_worked_out_by_hand(eye, pixel, expected):
    assert landing(pixel, eye) == pytest.approx(expected, abs=0.05)


def test_higher_ground_is_nearer():
    assert landing((299.5, 99.5), above(pitch=DOWN), ground=12) == pytest.approx((2, -4), abs=0.03)


def test_a_tilted_distorted_view_agrees_with_opencv():
    camera = Camera((1280, 720), (900, 880), (650, 350), (-0.25, 0.06, 0.002, -0.001, 0.0))
    eye = above(3, -4, roll=0.1, pitch=0.9, yaw=2.2)
    forward, left, up = eye.rotation.T
    to_optical = np.array([-left, -up, forward])
    for pixel in ((100.5, 650.5), (1200.5, 400.5), (640.5, 120.5)):
        found = np.array([[*landing(pixel, eye, camera), 0]])
        matrix = np.array([[900.0, 0, 650], [0, 880, 350], [0, 0, 1]])
        turn, shift = cv2.Rodrigues(to_optical)[0], -to_optical @ eye.position
        back = cv2.projectPoints(found, turn, shift, matrix, np.array(camera.distortion))[0]
        assert back.ravel() == pytest.approx(pixel, abs=1.5)


def test_sky_and_the_far_distance_are_left_unseen():
    view = view_of(np.full((300, 400), 255, np.uint8), above(), resolution=0.2)
    x, y = view.metres(np.argwhere(view.cells)[:, ::-1]).T
    assert x.min() == pytest.approx(20 / 0.75, abs=0.3)
    assert np.hypot(x, y).max() == pytest.approx(20 / math.tan(math.radians(20)), abs=1.5)


@pytest.mark.parametrize(
    ("eye", "cause"), [(above(pitch=-0.5), "horizon"), (above(z=0.1, pitch=DOWN), "only 0.1 m")]
)
def test_a_camera_that_sees_no_ground_is_refused(eye, cause):
    with pytest.raises(GroundError, match=cause):
        view_of(np.zeros((300, 400), np.uint8), eye)


def test_from_high_up_only_the_nearest_part_is_taken():
    view = view_of(np.zeros((300, 400), np.uint8), above(z=5000, pitch=DOWN), resolution=0.2)
    assert max(view.cells.shape) <= MAX_SIDE + 1
    assert view.metres(np.array(view.cells.shape) / 2) == pytest.approx((0, 0), abs=1)
