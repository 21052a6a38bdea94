import math

import numpy as np
import pytest
from flying import (
    Message,
    above,
    header,
    image,
    make_mapper,
    named,
    offer,
    pose_message,
    show,
    stripe,
)

from roadseg_ros import RoadsegError, SettingError
from roadseg_ros.ground import GroundError, MapSettings, Pose
from roadseg_ros.ground.mapper import NO_ROAD


def assert_stripe(answer, offset=4.0, width=6.0):
    assert answer.reason == ""
    assert answer.road.bearing.offset == pytest.approx(offset, abs=0.15)
    assert answer.road.bearing.width == pytest.approx(width, abs=0.25)


def info(size=(400, 300), focal=200.0, centre=(199.5, 149.5), **fields):
    matrix = [focal, 0, centre[0], 0, focal, centre[1], 0, 0, 1]
    roi = Message(x_offset=0, y_offset=0, width=0, height=0)
    usual = {"k": matrix, "d": [], "distortion_model": "", "roi": roi}
    return Message(width=size[0], height=size[1], **{**usual, **fields})


@pytest.mark.parametrize("pixels", [stripe(), stripe() / np.float32(255), stripe()[::2, ::2]])
def test_any_encoding_and_size_gives_the_same_road(pixels):
    assert_stripe(show(make_mapper(), 1, pixels, above()))


def test_the_mount_moves_and_turns_the_camera():
    assert_stripe(show(make_mapper(mount_y=1.0), 1, stripe(), above()), offset=5)
    assert_stripe(show(make_mapper(mount_yaw=180), 1, stripe(), above()), offset=-4)
    assert_stripe(show(make_mapper(mount_z=-10), 1, stripe(), above()), offset=2, width=3)


def test_a_frame_waits_for_the_next_pose_and_is_placed_between_the_two():
    mapper = make_mapper()
    mapper.add_pose(pose_message(1.0, above(0, yaw=math.radians(170))))
    offer(mapper, 1.05, stripe())
    assert not list(mapper.answers(now=0.1))
    mapper.add_pose(pose_message(1.2, above(2, yaw=math.radians(-170))))
    (answer,) = mapper.answers(now=0.2)
    assert answer.place.drone.position == pytest.approx((0.5, 0, 20))
    assert answer.place.drone.yaw == pytest.approx(math.radians(175))


def test_a_late_stamp_is_corrected_by_the_image_delay():
    mapper = make_mapper(image_delay=0.15)
    for step in range(4):
        mapper.add_pose(pose_message(1 + step / 10, above(step)))
    assert show(mapper, 1.3, stripe()).place.drone.position[0] == pytest.approx(1.5)


@pytest.mark.parametrize(
    ("poses", "cause"),
    [
        ([], "no pose"),
        ([(9.9, 0)], "stale"),
        ([(9, 0), (11, 0)], "gap"),
        ([(10.1, 0)], "older than every pose"),
        ([(9.95, 0), (10.05, 300)], "jumped"),
    ],
)
def test_without_a_good_pose_the_answer_is_in_image_terms(poses, cause):
    mapper = make_mapper()
    for seconds, x in poses:
        mapper.add_pose(pose_message(seconds, above(x)))
    answer = show(mapper, 10, stripe())
    assert cause in answer.reason
    assert answer.road is None
    assert not mapper.map.grid.tiles
    assert answer.in_image.bearing.offset == pytest.approx(0.1, abs=0.005)
    assert answer.in_image.bearing.width == pytest.approx(0.15, abs=0.005)


def test_in_the_image_a_road_may_narrow_with_distance():
    rows, columns = np.mgrid[:300, :400]
    middle, half = 130 + rows * 70 / 300, 20 + rows * 60 / 300
    found = show(make_mapper(), 1, (abs(columns - middle) < half) * np.uint8(255)).in_image
    assert found.bearing.offset == pytest.approx(0, abs=0.02)
    assert found.bearing.heading_error == pytest.approx(math.atan(70 / 300), abs=0.05)


def test_the_mount_is_never_guessed():
    answer = show(make_mapper(mount_pitch=math.nan), 1, stripe(), above())
    assert answer.road is None
    assert "set mount_pitch" in answer.reason


def test_an_untrusted_or_unvouched_frame_gives_nothing_and_maps_nothing():
    mapper = make_mapper()
    untrusted = show(mapper, 1, stripe(), above(), distrust="the stream is grey")
    mapper.add_probability(10**9, image(stripe()), now=0)
    assert not list(mapper.answers(now=0.1))
    (unvouched,) = mapper.answers(now=1)
    assert "the stream is grey" in untrusted.reason
    assert "no status" in unvouched.reason
    assert not any(answer.road or answer.in_image for answer in (untrusted, unvouched))
    assert not mapper.map.grid.tiles


def test_a_road_that_vanishes_is_not_repeated():
    mapper = make_mapper()
    for step in range(20):
        assert_stripe(show(mapper, step / 10, stripe(), above()))
    for step, pixels in enumerate((0 * stripe(), np.full((300, 400), np.nan, np.float32))):
        answer = show(mapper, 2 + step / 10, pixels, above())
        assert (answer.road, answer.reason) == (None, NO_ROAD)


def test_a_repeated_or_late_stamp_is_not_mapped_and_loses_nothing():
    retired = []
    mapper = make_mapper(retired.append)
    for step in range(20):
        show(mapper, step / 10, stripe(), above())
    for seconds in (1.9, 0):
        assert "repeats or goes back" in show(mapper, seconds, stripe(300, 360)).reason
    assert_stripe(show(mapper, 2, stripe(), above()))
    assert not retired


def test_a_looping_bag_starts_a_new_map_and_hands_over_the_old():
    retired = []
    mapper = make_mapper(retired.append)
    for y in (0, 10):
        for step in range(20):
            assert_stripe(show(mapper, 5 + step / 10, stripe(), above(step, y)))
    for road_map, y in ((*retired, 4), (mapper.map, 14)):
        window = road_map.window(np.zeros(2), 100)
        rows = window.metres(np.argwhere(window.cells > 0)[:, ::-1])[:, 1]
        assert (rows.min(), rows.max()) == pytest.approx((y - 3, y + 3), abs=0.2)


def test_a_pose_in_another_frame_starts_a_new_map():
    retired = []
    mapper = make_mapper(retired.append)
    show(mapper, 1, stripe(), above())
    mapper.add_pose(pose_message(1.1, above(), "map"))
    assert show(mapper, 1.1, stripe()).place.frame_id == "map"
    assert len(retired) == 1
    with pytest.raises(GroundError, match="east, north, up"):
        mapper.add_pose(pose_message(1.2, above(), "odom_ned"))


@pytest.mark.parametrize(
    ("message", "rectified"),
    [
        (info(), False),
        (info((800, 600), 400, (399.5, 299.5)), False),
        (
            info(
                (900, 700),
                centre=(249.5, 209.5),
                roi=Message(x_offset=50, y_offset=60, width=400, height=300),
            ),
            False,
        ),
        (info(focal=50, d=[-0.3], p=[200, 0, 199.5, 0, 0, 200, 149.5, 0, 0, 0, 1, 0]), True),
    ],
    ids=["plain", "binned", "cropped", "rectified"],
)
def test_camera_info_is_honoured(message, rectified):
    mapper = make_mapper(field_of_view=0, rectified=rectified)
    assert "no CameraInfo" in show(mapper, 1, stripe(), above()).reason
    mapper.add_camera_info(message)
    assert_stripe(show(mapper, 2, stripe(), above()))


@pytest.mark.parametrize(
    ("message", "cause"), [(info(focal=0), "not calibrated"), (info((1280, 720)), "another shape")]
)
def test_camera_info_that_does_not_fit_is_named(message, cause):
    mapper = make_mapper(field_of_view=0)
    mapper.add_camera_info(message)
    assert cause in show(mapper, 1, stripe(), above()).reason


@pytest.mark.parametrize(
    ("gimbal", "pitch", "yaw"), [("body", 60, 0), ("level", 90, 0), ("world", 90, 40)]
)
def test_each_kind_of_gimbal_looks_straight_down(gimbal, pitch, yaw):
    mapper = make_mapper(gimbal=gimbal, mount_pitch=10)
    drone, angles = above(pitch=math.radians(30), yaw=math.radians(40)), np.radians([0, pitch, yaw])
    assert "no gimbal" in show(mapper, 1, stripe(), drone).reason
    mapper.add_gimbal(Message(header=header(2), vector=named("xyz", angles)))
    assert_stripe(show(mapper, 2, stripe(), drone))
    xyzw = Pose.from_euler((0, 0, 0), *angles).quaternion
    mapper.add_gimbal(Message(header=header(3), quaternion=named("xyzw", xyzw)))
    assert_stripe(show(mapper, 3, stripe(), drone))
    assert "stale" in show(mapper, 4, stripe(), drone).reason


def test_a_range_finds_the_ground_past_a_lorry_until_it_fails():
    mapper, tilted = make_mapper(ground_height=3), above(z=50, roll=math.acos(0.8))

    def measured(seconds, metres):
        mapper.add_range(Message(header=header(seconds), range=metres, min_range=0.2, max_range=40))
        return show(mapper, seconds, stripe(), tilted)

    assert show(mapper, 0, stripe(), tilted).place.ground == 3
    for step, metres in enumerate((25, 25, 25, 20, math.inf, 25)):
        assert measured(1 + step / 10, metres).place.ground == pytest.approx(30)
    assert "range is stale or out of limits" in measured(5, 40).reason


@pytest.mark.parametrize(
    "settings",
    [{"mount_pitch": 200}, {"gimbal": "yes"}, {"field_of_view": 1.4}, {"min_width": 30}],
    ids=str,
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(SettingError, match=next(iter(settings))):
        MapSettings(**settings)


def test_wild_input_gives_only_answers_and_our_own_errors():
    random, mapper = np.random.default_rng(0), make_mapper(field_of_view=0)
    odd = [0, 1, -1, 1e-9, 0.6, 30, 1e6, 1e30, math.nan, math.inf]

    def wild(usual):
        return [random.choice(odd) if random.random() < 0.04 else value for value in usual]

    placed = 0
    for step in range(400):
        size = [(4, 3), (40, 30), (200, 150), (1, 1), (5000, 1)][step % 5 if step % 2 else 2]
        blocks = random.integers(0, 2, random.integers(1, 9, 2), np.uint8) * 255
        pixels = np.kron(blocks, np.ones((size[1], size[0]), np.uint8))
        pixels = pixels[:: len(blocks), :: blocks.shape[1]]
        pose = above(step, z=random.uniform(0, 40), roll=random.normal(0, 0.7), yaw=step)
        message = pose_message(step / 10, pose)
        message.pose.position = named("xyz", wild(pose.position))
        message.pose.orientation = named("xyzw", wild(pose.quaternion))
        focal, *centre = wild([200, 199.5, 149.5])
        mapper.add_camera_info(info(focal=focal, centre=centre, d=wild([-0.1, 0, 0, 0, 0])))
        try:
            mapper.add_pose(message)
        except RoadsegError:
            continue
        answer = show(mapper, step / 10, pixels)
        placed += answer.place is not None
        if found := answer.road or answer.in_image:
            assert np.isfinite([*vars(found.bearing).values(), found.confidence]).all()
    assert placed > 100
