"""What cameras and viewers do to a node. Comments name the public reports behind the tests."""

import time

import numpy as np
import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from encoded import COLOR_ENCODINGS, encoded
from rcl_interfaces.srv import DescribeParameters
from roadseg_ros.srv import LoadModel
from scenes import ASPHALT, scene, stripe
from sensor_msgs.msg import CompressedImage, Image

from roadseg_ros import Model
from roadseg_ros.evaluation import iou
from roadseg_ros.media.encodings import decode_color
from roadseg_ros.nodes.harness import image_message, raw_message, wait_until
from roadseg_ros.nodes.segmenter.table import PARAMETERS


def test_the_same_scene_gives_the_same_mask_in_every_encoding(taught_drone):
    # vision_opencv 394 and 114; camera_ros 54, depthai-ros 20, realsense-ros 2473
    expected = taught_drone.show(scene())["mask"]
    for encoding in COLOR_ENCODINGS:
        message = raw_message(encoded(scene(), encoding, padding=5, big_endian=True))
        assert iou(taught_drone.show(message)["mask"], expected) > 0.95, encoding


def test_a_grey_stream_is_noticed(taught_drone, diagnosis):
    # image_transport_plugins 170
    grey = scene()[..., [1, 1, 1]]
    assert not taught_drone.show(grey)["status"].trusted
    assert diagnosis(taught_drone.graph, "stream is grey", lambda: taught_drone.show(grey))


def test_a_bad_frame_gets_an_untrusted_status_with_the_cause(taught_drone, diagnosis):
    # psdk_ros2 114
    video = image_message(np.ones((1, 99), np.uint8), encoding="h264")
    answer = taught_drone.show(video)
    assert list(answer) == ["status"]
    assert not answer["status"].trusted
    report = diagnosis(taught_drone.graph, "h264 video", lambda: taught_drone.show(video))
    assert report.level == DiagnosticStatus.ERROR
    assert taught_drone.show(scene())["status"].trusted


def test_stamps_may_be_zero_repeat_or_go_back(taught_drone):
    # geometry2 606
    for seed, stamp in enumerate((0, 0, 500, 500, 501, 3, 2**31 - 2, -7, 4)):
        left = 100 + 200 * (seed % 2) if stamp in (3, -7) else 240
        answer = taught_drone.show(scene((left, left + 160, ASPHALT), seed=seed), stamp)
        assert answer["status"].header.stamp.sec == stamp
        assert iou(answer["mask"], stripe(left, left + 160)) > 0.5
    assert taught_drone.teach((290, 0, 9, 9)).stamp.sec == 4


@pytest.mark.parametrize("size", [(1, 1), (3, 700), (641, 363), (1920, 1080)])
def test_the_size_may_change_in_mid_flight(taught_drone, size):
    image = scene(size=size)
    for _ in range(3):
        answer = taught_drone.show(image)
        assert {answer[name].shape for name in ("mask", "probability", "labels")} == {size[::-1]}
    assert taught_drone.heard["mask"][-1].step == size[0]


def test_diagnostics_give_rates_and_the_age_of_frames(taught_drone, diagnosis):
    # opendr 275, depthai-ros 769
    def show_late():
        taught_drone.show(scene(), time.time() - 500)

    diagnosis(taught_drone.graph, "frames are late", show_late)
    report = diagnosis(taught_drone.graph, "frames are late", show_late)
    values = {pair.key: pair.value for pair in report.values}
    assert float(values["greatest frame age (ms)"]) == pytest.approx(500_000, abs=30_000)
    assert 0 < float(values["output rate (Hz)"]) < 1000
    assert float(values["road share"]) == pytest.approx(0.25, abs=0.05)
    assert {"input rate (Hz)", "frames dropped", "time a frame (ms)"} <= set(values)


def test_tuning_applies_live_and_parameters_follow_a_loaded_model(taught_drone):
    graph = taught_drone.graph
    assert graph.set_parameter("roadseg", "probability_encoding", "32FC1").successful
    assert graph.set_parameter("roadseg", "threshold", 0.9).successful
    answer = taught_drone.show(scene())
    assert answer["probability"].dtype == np.float32
    assert np.array_equal(answer["mask"] > 0, answer["probability"] > 0.9)
    assert not graph.set_parameter("roadseg", "threshold", 7.0).successful
    assert "load_model" in graph.set_parameter("roadseg", "model", "brick").reason
    assert taught_drone.call(LoadModel, "load_model", name="brick_hs").success
    assert graph.get_parameter("roadseg", "method") == "hs"
    assert graph.get_parameter("roadseg", "threshold") == 0.9
    graph.set_parameter("roadseg", "threshold", Model().settings["threshold"])


def test_every_parameter_is_described(drone):
    names = [row.name for row in PARAMETERS]
    described = drone.call(DescribeParameters, "describe_parameters", names=names).descriptors
    for row, descriptor in zip(PARAMETERS, described, strict=True):
        assert descriptor.description
        has_range = bool(descriptor.floating_point_range or descriptor.integer_range)
        assert has_range == (type(row.default) in (int, float))


def test_overlays_have_the_inputs_header_and_can_be_shrunk(taught_drone):
    graph = taught_drone.graph
    # RViz is reliable, and rqt_image_view is not.
    plain = graph.listen(Image, "roadseg/overlay")
    packed = graph.listen(CompressedImage, "roadseg/overlay/compressed", reliable=False)
    assert graph.set_parameter("roadseg", "overlay_width", 320).successful
    wait_until(lambda: taught_drone.show(scene(), 77) and plain and packed)
    for message in (plain[-1], packed[-1]):
        overlay = decode_color(message).astype(int)
        assert (message.header.stamp.sec, overlay.shape) == (77, (180, 320, 3))
        assert overlay[90, 160, 2] - overlay[90, 160, 1] > 80
        assert overlay[90, 40, 1] > overlay[90, 40, 2]
