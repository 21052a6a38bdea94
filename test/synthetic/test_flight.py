import cv2
import numpy as np
import pytest

from roadseg_ros.ground import Pose
from roadseg_ros.synthetic import Flight, Roads, pick_boxes

SMALL = (320, 180)


def test_a_shot_depends_on_the_seed_and_not_on_what_was_read_before():
    fresh, used = Flight(size=SMALL), Flight(size=SMALL, length=1000)
    assert used[1200].color.shape == (180, 320, 3)
    assert (used[140].color == fresh[140].color).all()
    assert (Flight(1, size=SMALL)[140].road != fresh[140].road).any()


@pytest.mark.parametrize("tilt", [90, 45])
def test_the_mask_has_the_road_where_opencv_projects_it(tilt):
    flight = Flight(size=(641, 361), tilt=tilt)
    shot, camera = flight[7], flight.camera
    along = 7 * 0.8 + np.arange(-3, 4) + (20 if tilt == 45 else 0)
    (fx, fy), (cx, cy) = camera.focal, camera.centre
    matrix, still = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), np.zeros(3)
    for left, expected in ((-3.1, 0), (-2.9, 255), (2.9, 255), (3.1, 0)):
        points = np.pad(flight.roads.point(along, left), ((0, 0), (0, 1)))
        optical = shot.eye.local(points)[:, [1, 2, 0]] * (-1, -1, 1)
        pixels = cv2.projectPoints(
            optical.copy(), still, still, matrix, np.array(camera.distortion)
        )[0]
        columns, rows = np.rint(pixels[:, 0]).astype(int).T
        assert (shot.road[rows, columns] == expected).all()


def test_the_colours_match_the_masks():
    shot = Flight(size=SMALL)[0]
    grey = cv2.cvtColor(shot.color, cv2.COLOR_BGR2HSV)[..., 1] < 45
    road = shot.road > 0
    assert (grey & road).sum() / (grey | road).sum() > 0.85


def test_roofs_come_only_in_mid_flight_and_vehicles_are_not_road():
    flight = Flight(size=SMALL)
    shots = [flight[index] for index in range(0, len(flight), 20)]
    assert [shots[index].roofs.any() for index in (0, 2, 7, -1)] == [False, False, True, False]
    assert any(shot.obstacles.any() for shot in shots)
    assert not any((shot.road & shot.obstacles).any() for shot in shots)


def test_the_sky_is_not_road():
    shot = Flight(size=SMALL).shot(Pose.from_euler((0, 0, 20), pitch=-0.8))
    assert not shot.road[:90].any()
    assert shot.road[90:].any()
    assert shot.color[:80].std((0, 1)).max() < 1


def test_locate_undoes_point_all_along_ten_kilometres():
    roads, random = Roads(3, 10_000), np.random.default_rng(0)
    along, left = random.uniform(0, 10_000, 500), random.uniform(-4, 4, 500)
    found_along, found_left = roads.locate(*roads.point(along, left).T)
    assert found_left == pytest.approx(left, abs=0.005)
    assert found_along == pytest.approx(along, abs=0.02)


def test_boxes_lie_wholly_inside_their_mask():
    road = Flight(size=SMALL)[0].road > 0
    for mask in (road, ~road):
        boxes = pick_boxes(mask, 4)
        assert len(set(boxes)) == 4
        assert all(mask[y : y + h, x : x + w].sum() == w * h for x, y, w, h in boxes)
    assert pick_boxes(np.zeros((50, 50))) == []
