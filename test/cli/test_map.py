from pathlib import Path

import numpy as np
import pytest

from roadseg_ros import Model
from roadseg_ros.media.bag import BagWriter
from roadseg_ros.synthetic import Flight, pick_boxes

FLIGHT = Flight(size=(320, 180), length=40, fps=4)
STATUS = "roadseg_ros/msg/Status"
DEFINITION = (Path(__file__).parents[2] / "msg/Status.msg").read_text()


def record(path, *, colour=False, loops=1, untrusted=()):
    (fx, fy), (cx, cy) = FLIGHT.camera.focal, FLIGHT.camera.centre
    lens = {
        "width": 320,
        "height": 180,
        "d": FLIGHT.camera.distortion,
        "k": [fx, 0, cx, 0, fy, cy, 0, 0, 1],
    }
    with BagWriter(path, definitions={STATUS: DEFINITION}) as bag:
        for number in range(loops * len(FLIGHT)):
            shot, time = FLIGHT[number % len(FLIGHT)], number * 250_000_000
            header = bag.header(round((100 + shot.stamp) * 1e9), "map")
            pose = {
                "position": dict(zip("xyz", shot.pose.position, strict=True)),
                "orientation": dict(zip("xyzw", shot.pose.quaternion, strict=True)),
            }
            place = {
                "latitude": 1 + shot.pose.position[1] / 110_574,
                "longitude": shot.pose.position[0] / 111_303,
            }
            bag.write("/info", time, bag.message("sensor_msgs/msg/CameraInfo", **lens))
            bag.write(
                "/fix", time, bag.message("sensor_msgs/msg/NavSatFix", header=header, **place)
            )
            if colour:
                bag.write("/camera", time + 1, bag.image(header, shot.color))
            else:
                bag.write("/roadseg/probability", time + 1, bag.image(header, shot.road))
                status = bag.message(
                    STATUS, header=header, trusted=number not in untrusted, reason="fog"
                )
                bag.write("/roadseg/status", time + 2, status)
            bag.write(
                "/pose",
                time + 3,
                bag.message("geometry_msgs/msg/PoseStamped", header=header, pose=pose),
            )
    return path


def assert_true_line(folder):
    rows = np.loadtxt(folder / "centerline.csv", delimiter=",", skiprows=1)
    assert len(rows) > 50
    assert np.sqrt(np.mean(FLIGHT.roads.locate(rows[:, 1], rows[:, 2])[1] ** 2)) < 0.25
    assert np.median(rows[:, 4]) == pytest.approx(FLIGHT.roads.width, rel=0.05)


def test_recorded_probabilities_become_a_map(roadseg, tmp_path):
    command = "map", record(tmp_path / "bag", untrusted=(3, 4)), "-o", "site", "--mount-pitch", 45
    done = roadseg(*command)
    assert "map.png, map.yaml, centerline.csv, centerline.geojson" in done.out
    assert "17 of 20 frames mapped" in done.out
    assert "1 of 20 frames left out: no pose has arrived" in done.err
    assert "2 of 20 frames left out: the segmenter is not trusted: fog" in done.err
    assert_true_line(tmp_path / "site")
    roadseg(*command, fails="--overwrite")
    roadseg(*command, "--overwrite")


def test_a_camera_is_segmented_with_a_model(roadseg, tmp_path):
    model, first = Model(), FLIGHT[0]
    for positive, area in ((True, first.road), (False, first.road == 0)):
        for box in pick_boxes(area):
            model.add_sample(first.color, box=box, positive=positive)
    model.save(tmp_path / "site.npz")
    command = "map", record(tmp_path / "bag", colour=True), "-o", "site", "--mount-pitch", 45
    roadseg(*command, fails="give --model")
    roadseg(*command, "--model", "site.npz")
    assert_true_line(tmp_path / "site")


def test_a_bag_whose_time_goes_back_gives_a_map_for_each_part(roadseg, tmp_path):
    roadseg("map", record(tmp_path / "bag", loops=2), "-o", "site", "--mount-pitch", 45)
    for part in ("part_1", "part_2"):
        assert_true_line(tmp_path / "site" / part)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ((), "give --mount-pitch"),
        (("--mount-pitch", -45), "horizon"),
        (("--mount-pitch", 45, "--ground-height", 300), "above the ground"),
        (("--mount-pitch", 45, "--resolution", 0), "resolution must be from"),
        (("--mount-pitch", 45, "--pose-topic", "/odom"), "only on /pose"),
        (("--gimbal", "world"), "no QuaternionStamped or Vector3Stamped"),
    ],
)
def test_what_cannot_work_is_named_and_writes_nothing(roadseg, tmp_path, flags, cause):
    roadseg("map", record(tmp_path / "bag"), "-o", "site", *flags, fails=cause)
    assert not (tmp_path / "site").exists()
