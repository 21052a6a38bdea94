import base64
import json

import numpy as np
import pytest
from footage import save, scene

from roadseg_ros import MediaError
from roadseg_ros.media.pictures import encode_picture
from roadseg_ros.media.samples import Options, read_marks

ROAD = {"label": "Road", "points": [[48, 0], [87, 0], [87, 119], [48, 119]], "shape_type": None}
CAR = {"label": "car", "points": [[70, 60], [60, 40]], "shape_type": "rectangle"}


def embedded(image):
    return base64.b64encode(encode_picture(image)).decode()


@pytest.fixture
def read(tmp_path):
    save(tmp_path / "a.png", scene())

    def read(*shapes, options=None, **fields):
        document = {"version": "5.5.0", "shapes": shapes, "imagePath": "..\\elsewhere\\a.png"}
        size = {"imageData": None, "imageWidth": 160, "imageHeight": 120}
        (tmp_path / "a.json").write_text(json.dumps(document | size | fields))
        marks = read_marks([tmp_path], options or Options())
        return [(mark.target, mark.positive, int(mark.region.pixels.sum())) for mark in marks]

    return read


def test_outside_an_outline_is_background_and_a_car_is_not_road(read, caplog):
    road = 40 * 120 - 200
    assert read(CAR, ROAD) == [
        ("car", True, 200),
        ("road", True, road),
        ("road", False, 19200 - road),
    ]
    assert "--unmarked ignore" in caplog.text
    assert read(ROAD, options=Options(unmarked=False)) == [("road", True, 4800)]


@pytest.mark.parametrize("label", ["background", "Negative", "not road", "non-road", "not_road"])
def test_beside_patches_of_background_the_rest_is_unknown(read, label):
    assert read(ROAD, CAR | {"label": label}) == [("road", True, 4600), ("road", False, 200)]


def test_boxes_alone_are_patches(read):
    assert read(CAR) == [("car", True, 200)]
    assert read(CAR, options=Options(unmarked=True))[1] == ("car", False, 19000)


def test_labels_that_are_not_chosen_are_negatives(read):
    assert read(ROAD, CAR, options=Options(("car",))) == [("car", False, 4600), ("car", True, 200)]


def test_labelmes_own_holes_and_ignored_areas(read):
    hole, ignored = CAR | {"label": "_background_"}, CAR | {"label": "__ignore__"}
    assert read(ROAD, hole) == [("road", True, 4600), ("road", False, 14600)]
    assert read(ROAD, ignored) == [("road", True, 4600), ("road", False, 14400)]


@pytest.mark.parametrize(
    ("kind", "points", "area"),
    [
        ("circle", [[80, 60], [80, 90]], np.pi * 30**2),
        ("line", [[10, 60], [150, 60]], 140 * 10 + 80),
        ("linestrip", [[10, 60], [80, 60], [150, 60]], 140 * 10 + 80),
        ("point", [[80, 60]], np.pi * 5**2),
        ("rectangle", [[0, 0], [49, 0], [49, 49], [0, 49]], 2500),
        ("mask", [[10, 20], [39, 49]], 465),
    ],
)
def test_every_kind_of_shape(read, kind, points, area):
    triangle = embedded(np.tri(30, dtype=np.uint8))
    shape = {"label": "road", "shape_type": kind, "points": points, "mask": triangle}
    assert read(shape)[0] == ("road", True, pytest.approx(area, rel=0.12))


def test_an_embedded_picture_serves_when_the_file_is_gone(read):
    assert read(CAR, imagePath="gone.jpg", imageData=embedded(scene())) == [("car", True, 200)]
    with pytest.raises(MediaError, match=r"gone\.jpg is missing"):
        read(CAR, imagePath="gone.jpg")


def test_a_picture_of_another_size_is_refused(read):
    with pytest.raises(MediaError, match="imageWidth is 120, but that of the picture is 160"):
        read(CAR, imageWidth=120, imageHeight=160)
