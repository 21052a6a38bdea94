import struct
import tracemalloc
import zlib
from dataclasses import replace

import cv2
import numpy as np
import pytest
from encoded import COLOR_ENCODINGS, encoded
from scenes import scene

from roadseg_ros import Frame, FrameError
from roadseg_ros.media.encodings import decode_color, decode_depth, decode_reduced, decode_thermal
from roadseg_ros.media.encodings_compressed import CompressedImage
from roadseg_ros.media.encodings_raw import RawImage

PICTURE = cv2.resize(
    np.array([[(200, 60, 30), (40, 180, 90)], [(30, 50, 210), (120, 120, 120)]], np.uint8),
    (64, 48),
    interpolation=cv2.INTER_NEAREST,
)
INSIDE_PATCHES = np.s_[12::24, 16::32]
DEPTH = np.array([[0, 300, 65535], [1, 256, 4000]], np.uint16)


def compressed(pixels, suffix=".png", label=""):
    return CompressedImage(label, cv2.imencode(suffix, pixels)[1].tobytes())


@pytest.mark.parametrize("encoding", COLOR_ENCODINGS)
@pytest.mark.parametrize(("padding", "big_endian"), [(0, False), (1, True), (7, False), (64, True)])
def test_every_encoding_gives_the_colours_with_any_step_and_byte_order(
    encoding, padding, big_endian
):
    decoded = decode_color(encoded(PICTURE, encoding, padding, big_endian))
    assert decoded.shape == PICTURE.shape
    assert np.abs(decoded.astype(int) - PICTURE)[INSIDE_PATCHES].max() <= 2


@pytest.mark.parametrize("encoding", COLOR_ENCODINGS)
def test_the_reduced_shortcut_changes_no_pixel(encoding):
    message = encoded(scene(size=(700, 394)), encoding, padding=3)
    color, size = decode_reduced(message)
    assert size == (700, 394)
    assert np.array_equal(color, Frame(decode_color(message)).reduced().color)


@pytest.mark.parametrize(
    "encoding", ["bgr8", "rgb8", "rgba8", "bayer_rggb8", "bayer_gbrg8", "yuv422"]
)
def test_agrees_with_cv_bridge(encoding):
    cv_bridge = pytest.importorskip("cv_bridge", reason="cv_bridge is not installed")
    message = encoded(scene(size=(64, 48)), encoding)
    assert np.array_equal(
        decode_color(message), cv_bridge.CvBridge().imgmsg_to_cv2(message, "bgr8")
    )


@pytest.mark.parametrize("encoding", ["nv12", "nv24"])
def test_a_step_that_counts_the_chroma_is_understood(encoding):
    message = encoded(PICTURE, encoding)
    whole = replace(message, step=len(message.data) // message.height)
    assert np.array_equal(decode_color(whole), decode_color(message))


def test_compressed_images_follow_their_format_field():
    assert np.array_equal(
        decode_color(compressed(PICTURE, label="rgb8; png compressed bgr8")), PICTURE
    )
    swapped = compressed(PICTURE[..., ::-1], label="rgb8; png compressed rgb8")
    assert np.array_equal(decode_color(swapped), PICTURE)
    raw = encoded(PICTURE, "bayer_grbg8")
    mosaic = np.frombuffer(raw.data, np.uint8).reshape(48, 64)
    packed = compressed(mosaic, label="bayer_grbg8; png compressed ")
    assert np.array_equal(decode_color(packed), decode_color(raw))
    assert np.abs(decode_color(compressed(PICTURE, ".jpg", "jpeg")) - 1.0 * PICTURE).mean() < 4


def test_thermal_and_depth_keep_their_values():
    big_endian = RawImage(2, 3, "mono16", 1, 6, DEPTH.astype(">u2").tobytes())
    assert np.array_equal(decode_thermal(big_endian), DEPTH)
    metres = np.array([[np.nan, np.inf, 2.5]], np.float32)
    np.testing.assert_array_equal(
        decode_depth(RawImage(1, 3, "32FC1", 0, 12, metres.tobytes())), metres
    )
    data = struct.pack("<iff", 0, 10100, -1009) + compressed(DEPTH).data
    assert np.array_equal(decode_depth(CompressedImage("16UC1; compressedDepth png", data)), DEPTH)
    inverse = decode_depth(CompressedImage("32FC1; compressedDepth png", data))
    assert np.isnan(inverse[0, 0])
    assert inverse[1, 0] == 10


BGR = encoded(PICTURE, "bgr8")
JPEG = compressed(PICTURE, ".jpg").data


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (replace(BGR, encoding="h264", width=0, height=0), "h264 video"),
        (CompressedImage("h264", b"\0\0\0\1"), "h264 video"),
        (
            CompressedImage("16UC1; compressedDepth", bytes(12) + compressed(DEPTH).data),
            "depth, not",
        ),
        (CompressedImage("16UC1; compressedDepth rvl", bytes(40)), "RVL"),
        (replace(BGR, encoding="32FC1", width=8), "depth, not colour"),
        (replace(BGR, encoding="cmyk"), "unknown encoding 'cmyk'"),
        (replace(BGR, step=10), "step is 10"),
        (replace(BGR, data=BGR.data[:-1]), "too few"),
        (replace(BGR, width=0), "empty"),
        (replace(BGR, encoding="nv12", height=7), "even"),
        (CompressedImage("jpeg", JPEG[:-200]), "cut short"),
        (CompressedImage("tiff", b"II*\0"), "not a JPEG or a PNG"),
    ],
)
def test_a_bad_message_is_refused_by_cause(message, cause):
    with pytest.raises(FrameError, match=cause):
        decode_color(message)


def test_false_colour_is_not_taken_for_thermal():
    with pytest.raises(FrameError, match="thermal must have one channel"):
        decode_thermal(BGR)


def test_a_small_message_that_claims_to_be_huge_is_refused_before_any_allocation():
    png = bytearray(compressed(PICTURE).data)
    png[16:24] = struct.pack(">II", 30_000, 30_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    frame = JPEG.index(b"\xff\xc0") + 5
    jpeg = JPEG[:frame] + struct.pack(">HH", 30_000, 30_000) + JPEG[frame + 4 :]
    raw = replace(BGR, width=30_000, height=30_000, step=90_000)
    tracemalloc.start()
    for message in (CompressedImage("png", png), CompressedImage("jpeg", jpeg), raw):
        with pytest.raises(FrameError, match="the limit is"):
            decode_color(message)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 2**20
