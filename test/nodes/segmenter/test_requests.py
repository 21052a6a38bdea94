from array import array
from contextlib import suppress
from random import Random

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point32, Polygon
from roadseg_ros.srv import AddSample
from scenes import scene
from sensor_msgs.msg import RegionOfInterest

from roadseg_ros import Frame, Model, ModelError, RoadsegError
from roadseg_ros.nodes.harness import compressed_message, image_message
from roadseg_ros.nodes.segmenter.folders import ModelFolders
from roadseg_ros.nodes.segmenter.history import FrameHistory
from roadseg_ros.nodes.segmenter.requests import add_sample_arguments
from roadseg_ros.nodes.segmenter.table import PARAMETERS

PICTURE = scene(size=(32, 24))
NUMBERS = (0, 1, 2, 7, 23, 24, 32, 33, 2**16, 2**31, 2**32 - 1)
COORDINATES = (0.0, 3.5, 12.0, 30.0, -1.0, 9e5, 1e30, np.nan, np.inf)
WORDS = ("", " ", ".", "..", "/", "~", "\\", "\n", "\0", "é", "road", "union", ".npz", "x" * 300)
ENCODINGS = ("bgr8", "mono8", "mono16", "32FC1", "nv12", "bayer_rggb16", "")


def odd_image(random, pixels):
    message = image_message(pixels, random.choice((0, 5)))
    field = random.choice(("width", "height", "step", "encoding", "data", *[""] * 5))
    values = {"encoding": ENCODINGS, "data": (array("B"), message.data[:9])}.get(field, NUMBERS)
    if field:
        setattr(message, field, random.choice(values))
    return message


def odd_request(random):
    def corner():
        return Point32(x=random.choice(COORDINATES), y=random.choice(COORDINATES))

    box = dict(
        zip(("x_offset", "y_offset", "width", "height"), random.choices(NUMBERS, k=4), strict=True)
    )
    makers = {
        "roi": lambda: RegionOfInterest(**box),
        "polygon": lambda: Polygon(points=[corner() for _ in range(random.randrange(6))]),
        "mask": lambda: odd_image(random, PICTURE[..., 0]),
        "stamp": lambda: Time(
            sec=random.choice((-1, 5, 2**31 - 1)), nanosec=random.choice(NUMBERS)
        ),
        "image": lambda: odd_image(random, PICTURE),
        "compressed_image": lambda: compressed_message(PICTURE),
        "thermal": lambda: odd_image(random, PICTURE[..., 0].astype(np.uint16)),
        "depth": lambda: odd_image(random, PICTURE[..., 0] * np.float32(np.inf)),
        "target": lambda: random.choice(WORDS),
        "combine": lambda: random.choice((*WORDS, "intersection")),
    }
    fields = {name: makers[name]() for name in random.sample(list(makers), random.randint(1, 3))}
    return AddSample.Request(positive=random.random() < 0.5, **fields)


def test_ten_thousand_odd_requests_give_a_sample_or_one_of_our_errors():
    random, history, accepted = Random(0), FrameHistory(), 0
    history.add(5 * 10**9, Frame(PICTURE))
    parameters = {row.name: row.default for row in PARAMETERS}
    parameters["thermal_homography"] = (1, 0, 3, 0, 1, 2, 0, 0, 1)
    for _ in range(10_000):
        request = odd_request(random)
        with suppress(RoadsegError):
            accepted += Model("hs").add_sample(
                **add_sample_arguments(request, history, parameters)[1]
            )
    assert 1000 < accepted < 9000


def test_ten_thousand_odd_names_stay_in_the_folder_or_are_refused():
    random, folders, accepted = Random(0), ModelFolders("/roadseg"), 0
    inside = folders.for_saving("plain").parent
    for _ in range(10_000):
        name = "".join(random.choices(WORDS, k=random.randint(1, 4)))
        with suppress(ModelError):
            assert folders.for_saving(name).resolve().parent == inside.resolve()
            accepted += 1
    assert 500 < accepted < 9000
