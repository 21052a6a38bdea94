import math

import cv2
import numpy as np
import pytest

from roadseg_ros.ground import Camera, GroundError, Pose

LENSES = [
    ("plumb_bob", ()),
    ("plumb_bob", (-0.28, 0.07, 0.002, -0.001, 0.01)),
    ("rational_polynomial", (0.5, -0.1, 0.001, 0.002, 0.02, 0.7, -0.05, 0.03)),
    ("equidistant", (-0.02, 0.01, -0.003, 0.0005)),
]


def lens(model, distortion):
    return Camera((1280, 720), (900, 880), (650, 350), distortion, model)


@pytest.mark.parametrize(("model", "distortion"), LENSES)
def test_projection_agrees_with_opencv(model, distortion):
    optical = np.random.default_rng(0).uniform((-6, -3.5, 10), (6, 3.5, 30), (200, 1, 3))
    matrix, still = np.array([[900.0, 0, 650], [0, 880, 350], [0, 0, 1]]), np.zeros(3)
    project = cv2.fisheye.projectPoints if model == "equidistant" else cv2.projectPoints
    expected = project(optical, still, still, matrix, np.array(distortion or (0.0,) * 4))[0]
    right, down, ahead = optical.reshape(-1, 3).T
    found = lens(model, distortion).project(np.column_stack([ahead, -right, -down]))
    assert found == pytest.approx(expected.reshape(-1, 2), abs=1e-6)


@pytest.mark.parametrize(("model", "distortion"), LENSES)
def test_rays_undo_projection(model, distortion):
    camera = lens(model, distortion)
    pixels = np.random.default_rng(0).uniform(0, (1279, 719), (200, 2))
    assert camera.project(camera.rays(pixels)) == pytest.approx(pixels, abs=0.01)


def test_points_out_of_view_never_fold_back_into_the_image():
    camera = lens("plumb_bob", (-0.15, 0, 0, 0))
    # Left alone, this lens would put the first point at the centre of the image.
    points = np.array([(1, math.sqrt(1 / 0.15), 0), (-5, 0, 0), (-5, 1, 1), (0, 0, 0)])
    pixels = camera.project(points)
    assert ((pixels < 0) | (pixels > camera.size)).any(1).all()


def test_a_resized_camera_keeps_its_edges():
    camera = lens(*LENSES[1])
    small = camera.resized((320, 180))
    corner = small.rays(np.array([319.5, 179.5]))
    assert corner == pytest.approx(camera.rays(np.array([1279.5, 719.5])))


def test_euler_angles_and_quaternions_follow_rep_103():
    assert Pose.from_euler(yaw=math.pi / 2).rotation[:, 0] == pytest.approx((0, 1, 0))
    assert Pose.from_euler(pitch=math.pi / 2).rotation[:, 0] == pytest.approx((0, 0, -1))
    assert Pose.from_euler(roll=math.pi / 2).rotation[:, 1] == pytest.approx((0, 0, 1))
    # The usual turn from a camera's body to its optical frame, as URDFs and tf2 give it.
    optical = Pose.from_euler(roll=-math.pi / 2, yaw=-math.pi / 2)
    assert optical.quaternion == pytest.approx((-0.5, 0.5, -0.5, 0.5))
    for xyzw in ((-0.5, 0.5, -0.5, 0.5), (0.5, -0.5, 0.5, -0.5)):
        assert Pose.from_quaternion((0, 0, 0), xyzw).rotation == pytest.approx(optical.rotation)


@pytest.mark.parametrize(
    "change",
    [
        {"focal": (0, 0)},
        {"focal": (math.nan, 900)},
        {"size": (0, 0)},
        {"model": "double_sphere"},
        {"distortion": (0.1,) * 12},
    ],
)
def test_an_unusable_calibration_is_refused(change):
    with pytest.raises(GroundError):
        Camera(**{"size": (640, 480), "focal": (500, 500), "centre": (320, 240), **change})
