import struct

import numpy as np
import pytest
from encoded import COLOR_ENCODINGS, encoded
from rclpy.serialization import deserialize_message, serialize_message
from scenes import scene
from sensor_msgs.msg import Image

from roadseg_ros import Frame, FrameError
from roadseg_ros.media.encodings import decode_color, decode_depth, decode_reduced, decode_thermal
from roadseg_ros.nodes.harness import compressed_message, image_message, raw_message
from roadseg_ros.nodes.segmenter.wire import WireHeader, parse_image, serialise_plane

PICTURE = scene(size=(16, 12))


@pytest.mark.parametrize("frame_id", ["", "a", "ab", "abc", "kamera_ö"])
def test_agrees_with_the_middleware_at_every_alignment(frame_id):
    for message in (image_message(PICTURE, -2.5), compressed_message(PICTURE, -2.5, "png")):
        message.header.frame_id = frame_id
        parsed = parse_image(serialize_message(message), compressed=not isinstance(message, Image))
        assert parsed.header == WireHeader(-3, 500_000_000, frame_id)
        assert np.array_equal(decode_color(parsed.image), PICTURE)
    for plane in (PICTURE[:5, :7, 0], PICTURE[:5, :7, 0] / np.float32(255)):
        expected = image_message(plane, -2.5)
        expected.header.frame_id = frame_id
        assert deserialize_message(serialise_plane(parsed.header, plane), Image) == expected


def test_reads_a_big_endian_sender():
    body = struct.pack(">iII4sIII6sBxII2s", 7, 8, 2, b"c", 1, 2, 6, b"mono8", 0, 2, 2, b"\5\6")
    parsed = parse_image(bytes(4) + body, compressed=False)
    assert parsed.header == WireHeader(7, 8, "c")
    assert decode_thermal(parsed.image).tolist() == [[5, 6]]


def test_ten_thousand_damaged_messages_give_a_frame_or_a_frame_error():
    depth = compressed_message(PICTURE[..., 0].astype(np.uint16), codec="png")
    depth.format, depth.data = "32FC1; compressedDepth png", bytes(12) + bytes(depth.data)
    packed = [compressed_message(PICTURE), compressed_message(PICTURE, codec="png"), depth]
    plain = [raw_message(encoded(PICTURE, encoding, 3)) for encoding in COLOR_ENCODINGS]
    plain.append(image_message(PICTURE[..., 0].astype(np.float32)))
    seeds = [(serialize_message(message), message in packed) for message in plain + packed * 5]
    random, outcomes = np.random.default_rng(0), {"decoded": 0, "refused": 0}
    for case in range(10_000):
        seed, compressed = seeds[case % len(seeds)]
        damaged = bytearray(seed if case % 7 else seed[: random.integers(1, len(seed))])
        reach = min(len(damaged), 60 if case % 2 and not compressed else len(damaged))
        for place in random.integers(0, reach, random.integers(1, 4)):
            damaged[place] = random.choice([0, 1, 2, 3, 127, 255, random.integers(256)])
        for decode in (lambda image: decode_reduced(image)[0], decode_thermal, decode_depth):
            try:
                pixels = decode(parse_image(bytes(damaged), compressed=compressed).image)
                planes = (
                    {"color": pixels} if pixels.ndim == 3 else {"color": PICTURE, "depth": pixels}
                )
                Frame(**planes).reduced()
                outcomes["decoded"] += 1
            except FrameError:
                outcomes["refused"] += 1
    assert min(outcomes.values()) > 2000
