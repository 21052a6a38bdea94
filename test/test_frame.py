import numpy as np
import pytest
from scenes import scene

from roadseg_ros import Frame, FrameError


def test_alpha_and_sixteen_bits_give_the_same_colour():
    image = scene()
    with_alpha = np.dstack([image, np.full(image.shape[:2], 255, np.uint8)])
    for variant in (
        with_alpha,
        image.astype(np.uint16) * 257,
        (image * np.uint16(257)).astype(">u2"),
    ):
        assert np.array_equal(Frame(variant).color, image)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"color": None}, "NumPy array"),
        ({"color": np.zeros((4, 4, 3))}, "float64"),
        ({"color": np.zeros((0, 4, 3), np.uint8)}, "empty"),
        ({"color": np.zeros((4, 4, 2), np.uint8)}, "channels"),
        ({"color": np.zeros(4, np.uint8)}, "shape"),
        ({"color": np.broadcast_to(np.uint8(0), (20_000, 20_000, 3))}, "limit"),
        ({"color": scene(), "thermal": scene()}, "one channel"),
        ({"color": scene(), "stamp": float("nan")}, "stamp"),
    ],
)
def test_a_bad_frame_names_its_fault(arguments, cause):
    with pytest.raises(FrameError, match=cause):
        Frame(**arguments)


def test_reducing_brings_all_modalities_to_one_size_and_is_done_once():
    thermal, depth = np.ones((120, 160), np.uint16), np.full((480, 848), 2500, np.uint16)
    reduced = Frame(scene(size=(1920, 1080)), thermal, depth).reduced()
    assert reduced.size == (1920, 1080)
    assert {image.shape[:2] for image in reduced.images.values()} == {(360, 640)}
    assert (reduced.depth == 2.5).all()
    assert reduced.reduced().digest == reduced.digest


def test_invalid_depth_becomes_zero():
    depth = np.array([[np.nan, np.inf, -np.inf, -1, 3]], np.float32)
    assert Frame(scene(size=(5, 1)), depth=depth).reduced().depth.tolist() == [[0, 0, 0, 0, 3]]


def test_grey_is_told_from_colour():
    assert Frame(scene()[..., 1]).is_grey
    assert not Frame(scene()).is_grey
