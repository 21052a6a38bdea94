import threading

import numpy as np
import pytest

from roadseg_ros import SettingError
from roadseg_ros.nodes.harness import image_message, wait_until
from roadseg_ros.nodes.segmenter.pairing import Pairing
from roadseg_ros.nodes.segmenter.registration import check_homography, registered
from roadseg_ros.nodes.segmenter.wire import WireHeader, WireImage

MILLISECOND = 10**6
FOREVER = 600


def at(milliseconds):
    return WireImage(WireHeader(0, milliseconds * MILLISECOND, ""), None)


def pairing_of(*milliseconds):
    pairing = Pairing()
    for stamp in milliseconds:
        pairing.add(at(stamp))
    return pairing


def test_takes_the_nearest_within_the_tolerance():
    pairing = pairing_of(100, 211, 322)
    assert pairing.pair(260 * MILLISECOND, 0.06, 0) == at(211)
    assert pairing.pair(270 * MILLISECOND, 0.06, 0) == at(322)
    assert pairing.pair(400 * MILLISECOND, 0.06, 0) is None


def test_waits_for_a_synchronised_image_but_not_for_a_slow_sensor():
    assert pairing_of(100, 211).pair(277 * MILLISECOND, 0.12, FOREVER) == at(211)
    pairing = pairing_of(100, 133)
    threading.Timer(0.05, pairing.add, [at(166)]).start()
    assert pairing.pair(166 * MILLISECOND, 0.12, FOREVER) == at(166)


def test_stops_waiting_for_a_silent_sensor_and_takes_it_back():
    pairing = pairing_of(1)
    for stamp in (500, 533, 566):
        pairing.pair(stamp * MILLISECOND, 0.12, 0)
    assert pairing.is_missing
    assert pairing.pair(600 * MILLISECOND, 0.12, FOREVER) is None
    pairing.add(at(620))
    assert pairing.pair(633 * MILLISECOND, 0.12, FOREVER) == at(620)
    assert not pairing.is_missing


def test_a_dead_sensor_is_noticed_even_if_every_stamp_is_zero():
    pairing = pairing_of(0)
    assert pairing.pair(0, 0.12, 0) == at(0)
    assert wait_until(lambda: pairing.pair(0, 0.12, 0) is None)


def test_a_homography_maps_sensor_pixels_to_full_size_colour_pixels():
    depth = np.full((40, 50), 3000, np.uint16)
    depth[10, 20] = 700
    warped = registered("depth", image_message(depth), (8, 0, 100, 0, 8, 60, 0, 0, 1), (1280, 720))
    assert warped.shape == (360, 640)
    assert np.argwhere(warped == 700).mean(0) == pytest.approx((140 / 2, 260 / 2), abs=0.6)
    assert set(np.unique(warped)) == {0, 700, 3000}
    with pytest.raises(SettingError, match="cannot be inverted"):
        check_homography("thermal_homography", [1.0] * 9)
