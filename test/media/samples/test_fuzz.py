"""Whatever a file holds, reading it gives samples or one of our own errors."""

import base64
import copy
import json
import random
from collections import Counter

import numpy as np
import pytest
import yaml
from footage import save

from roadseg_ros import Model, RoadsegError
from roadseg_ros.media.pictures import encode_picture, read_mask, read_picture, read_plane
from roadseg_ros.media.samples import Options, read_marks

CASES = 10_000
PICTURE = np.random.default_rng(0).integers(0, 256, (8, 12, 3), np.uint8)
MASK = np.tri(8, 12, dtype=np.uint8)
LISTING = {
    "target": "road",
    "samples": [
        {"image": "a.bmp", "label": "positive", "box": [1, 2, 3, 4], "combine": "union"},
        {"frame": "a", "positive": False, "polygon": [[0, 0], [9, 0], [4, 7]], "depth": "m.bmp"},
        {"image": "a.bmp", "frame": 0, "mask": "m.bmp", "value": 1},
    ],
}
LABELME = {
    "imagePath": "a.bmp",
    "imageData": base64.b64encode(encode_picture(PICTURE)).decode(),
    "imageWidth": 12,
    "shapes": [
        {"label": "road", "shape_type": "polygon", "points": [[0, 0], [9, 0], [4, 7]]},
        {
            "label": "not road",
            "shape_type": "mask",
            "points": [[1, 1], [5, 5]],
            "mask": base64.b64encode(encode_picture(MASK)).decode(),
        },
    ],
}
KINDS = ["circle", "rectangle", "line", "linestrip", "point", "mask", "polygon"]
ODD = [
    *(None, True, 0, -1, 3, 0.5, 999_999, -999_999, 10**400, float("nan"), float("inf"), 1e300),
    *("", " ", ".", "..", "/", "\0", "\ud800", "é" * 300, "1e5", "٣", "a.bmp", "m.bmp", "a.bmp/x"),
    *("positive", "intersection", "background", "__ignore__", "not \n", "case.json", *KINDS),
    *([], {}, [[]], [0, 0], [[0, 0]], [[3, 3], [3, 3]], [[9e5, -9e5], [1, 1]], [1, 1, 9e5, 9e5]),
]
KEYS = [*LABELME, *LISTING, "box", "mask", "frame", "image", "thermal", "topic", "points", " Box"]


def mutated_value(document, chance):
    holder = [copy.deepcopy(document)]
    for _ in range(chance.randint(1, 2)):
        parent, key = holder, 0
        while isinstance(inner := parent[key], list | dict) and inner and chance.random() < 0.9:
            parent, key = (
                inner,
                chance.choice(list(inner) if isinstance(inner, dict) else range(len(inner))),
            )
        action = chance.random()
        if action < 0.2 and parent is not holder:
            del parent[key]
        else:
            key = chance.choice(KEYS) if action < 0.4 and isinstance(parent, dict) else key
            parent[key] = copy.deepcopy(chance.choice(ODD))
    return holder[0]


def mutated_bytes(data, chance, alphabet=b"[]{}:,-&*!|>?%@#\"'\\ \n\t09U\xff\0"):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(data))
        data[start : start + chance.choice([0, 1, 1, 8])] = [chance.choice(alphabet)]
    return bytes(data)


def outcome(read):
    try:
        read()
    except RoadsegError as error:
        return "refused" if str(error) else "unexplained"
    return "read"


@pytest.mark.parametrize(
    ("seed", "suffix"),
    [(LISTING, ".json"), (LISTING, ".yaml"), (LABELME, ".json")],
    ids=["json", "yaml", "labelme"],
)
def test_samples_files(tmp_path, seed, suffix):
    def learn():
        model = Model()
        for mark in read_marks([path], Options()):
            mark.add_to(model)

    save(tmp_path / "a.bmp", PICTURE)
    save(tmp_path / "m.bmp", MASK)
    chance, path, outcomes = random.Random(0), tmp_path / f"case{suffix}", Counter()
    text = (
        json.dumps(seed) if suffix == ".json" else yaml.safe_dump(seed, default_flow_style=None)
    ).encode()
    for case in range(CASES):
        if case % 2 or suffix == ".yaml":
            path.write_bytes(mutated_bytes(text, chance))
        else:
            path.write_text(json.dumps(mutated_value(seed, chance)))
        outcomes[outcome(learn)] += 1
    assert set(outcomes) == {"read", "refused"}
    assert min(outcomes.values()) > CASES / 100


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tif", ".bmp", ".webp", ".ppm"])
def test_pictures(tmp_path, suffix):
    chance, path, outcomes = random.Random(0), tmp_path / "case.png", Counter()
    for _ in range(300):
        path.write_bytes(mutated_bytes(encode_picture(PICTURE, suffix), chance, range(256)))
        read = chance.choice([read_picture, read_mask, read_plane])
        outcomes[outcome(lambda read=read: read(path))] += 1
    assert outcomes["refused"] > 10
    assert not outcomes["unexplained"]
