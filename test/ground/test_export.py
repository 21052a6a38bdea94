import csv
import json
import math

import cv2
import numpy as np
import pytest
import yaml
from flying import Message, above, header, make_mapper, show, stripe

from roadseg_ros import MediaError
from roadseg_ros.ground import save_map
from roadseg_ros.ground.geo import to_degrees

# Metres to a degree at 60° north on WGS 84, from published tables.
NORTH, EAST = 111_412.3, 55_800.0


def flown(places, fixes=False):
    mapper = make_mapper()
    for step, x in enumerate(places):
        if fixes:
            degrees = {"latitude": 60.0, "longitude": 10 + x / EAST}
            mapper.add_fix(Message(header=header(step), status=Message(status=0), **degrees))
        show(mapper, step, stripe(), above(x, -20))
    return mapper.map.snapshot()


def as_map_server_reads(path, x, y):
    """The occupancy at a place, by the rules of nav2_map_server's map_io.cpp."""
    meta = yaml.safe_load(path.read_text())
    assert (meta["mode"], meta["negate"], meta["origin"][2]) == ("trinary", 0, 0)
    picture = cv2.imread(str(path.parent / meta["image"]), cv2.IMREAD_UNCHANGED)
    column, row = ((np.array([x, y]) - meta["origin"][:2]) // meta["resolution"]).astype(int)
    darkness = 1 - picture[len(picture) - 1 - row, column] / 255
    return (
        100 if darkness >= meta["occupied_thresh"] else 0 if darkness <= meta["free_thresh"] else -1
    )


def test_nav2_reads_road_as_free_off_road_as_lethal_and_the_rest_as_unknown(tmp_path):
    save_map(flown(range(0, 40, 2)), tmp_path)
    places = [-19.1, -18.9, -13.1, -12.9, -45]
    found = [as_map_server_reads(tmp_path / "map.yaml", 10, y) for y in places]
    assert found == [100, 0, 0, 100, -1]


def test_a_map_too_long_for_nav2_is_saved_in_sheets(tmp_path):
    files = save_map(flown([0, 9000]), tmp_path)
    first, second = (file for file in files if file.suffix == ".yaml")
    assert as_map_server_reads(first, 0, -16) == as_map_server_reads(second, 9000, -16) == 0


def test_waypoints_are_a_metre_apart_and_break_where_the_line_does(tmp_path):
    save_map(flown([*range(0, 40, 4), *[36] * 5, 300, 304], fixes=True), tmp_path)
    with (tmp_path / "centerline.csv").open() as file:
        rows = list(csv.DictReader(file))
    segment, x, y, width = np.array(
        [[r[n] for r in rows] for n in ("segment", "x", "y", "width")], float
    )
    assert np.diff(x[segment == 0]) == pytest.approx(1, abs=0.01)
    assert (x[0], x[segment == 1][0], x[-1]) == pytest.approx((0, 300, 318), abs=1.5)
    assert y == pytest.approx(-16, abs=0.1)
    assert width == pytest.approx(6, abs=0.15)
    first, _ = json.loads((tmp_path / "centerline.geojson").read_text())["features"]
    longitudes, latitudes = np.array(first["geometry"]["coordinates"]).T
    assert (longitudes - 10) * EAST == pytest.approx(x[segment == 0], abs=0.01)
    assert (latitudes - 60) * NORTH == pytest.approx(4, abs=0.1)
    assert first["properties"]["widths"] == width[segment == 0].tolist()


def test_fixes_correct_a_turned_and_drifting_frame_across_the_date_line():
    east = np.arange(0, 10_000, 5.0)
    local = 1.003 * east * np.exp(0.7j)
    longitudes = (179.95 + east / EAST + 180) % 360 - 180
    fixes = np.column_stack([local.real, local.imag, np.full_like(east, 60), longitudes])
    north_of_it = local[[100, 1900]] + 10j * np.exp(0.7j)
    found = to_degrees(np.column_stack([north_of_it.real, north_of_it.imag]), fixes)
    assert (found[:, 0] - longitudes[[100, 1900]]) * EAST == pytest.approx(0, abs=0.05)
    assert (found[:, 1] - 60) * NORTH == pytest.approx(10, abs=0.05)


@pytest.mark.parametrize(("status", "degrees"), [(-1, 50.0), (0, 0.0), (0, math.nan)])
def test_a_receiver_with_no_fix_gives_no_geojson(tmp_path, status, degrees):
    mapper = make_mapper()
    place = {"latitude": degrees, "longitude": degrees}
    mapper.add_fix(Message(header=header(1), status=Message(status=status), **place))
    show(mapper, 1, stripe(), above())
    names = {file.name for file in save_map(mapper.map.snapshot(), tmp_path)}
    assert names == {"map.png", "map.yaml", "centerline.csv"}


def test_a_map_is_replaced_only_on_request_and_then_wholly(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    before = {file: file.read_bytes() for file in save_map(flown([0, 9000], fixes=True), tmp_path)}
    with pytest.raises(MediaError, match="holds a map already"):
        save_map(flown([5]), tmp_path)
    assert before == {file: file.read_bytes() for file in before}
    files = save_map(flown([5]), tmp_path, overwrite=True)
    assert set(tmp_path.iterdir()) == {*files, tmp_path / "notes.txt"}


def test_an_empty_map_and_a_bad_folder_are_named(tmp_path):
    with pytest.raises(MediaError, match="empty"):
        save_map(flown([]), tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(MediaError, match="cannot save"):
        save_map(flown([0]), tmp_path / "file" / "map")
