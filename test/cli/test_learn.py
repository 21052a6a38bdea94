import json
from importlib.util import find_spec

import cv2
import numpy as np
import pytest
from footage import GRASS_BOX, PERSON_BOX, ROAD_BOX, iou, road_mask, save, scene, taught_model

from roadseg_ros import Model, Segmenter


def crop(box):
    x, y, width, height = box
    return scene()[y : y + height, x : x + width]


def finds_the_road(path="site.npz"):
    return iou(Segmenter(Model.load(path)).segment(scene(5)).mask, road_mask(5)) > 0.85


def signs(path="site.npz"):
    return [(sample.target, sample.positive) for sample in Model.load(path).samples]


@pytest.fixture
def listing(tmp_path):
    save(tmp_path / "a.png", scene())
    boxes = (("positive", ROAD_BOX), ("negative", GRASS_BOX), ("negative", PERSON_BOX))
    samples = [{"image": "a.png", "label": label, "box": box} for label, box in boxes]
    (tmp_path / "samples.json").write_text(json.dumps(samples))
    return "samples.json"


@pytest.mark.parametrize("method", ["adaptive", "hs"])
def test_a_samples_file_gives_the_librarys_model(roadseg, listing, method):
    assert (
        "road: 1 positive, 2 negative"
        in roadseg("learn", listing, "-o", "m", "--method", method).out
    )
    ours, theirs = (Segmenter(m).segment(scene(3)) for m in (Model.load("m"), taught_model(method)))
    assert np.array_equal(ours.probability, theirs.probability)


def test_folders_of_patches(roadseg, tmp_path):
    save(tmp_path / "my patches/Positive/straße.PNG", crop(ROAD_BOX))
    save(tmp_path / "my patches/negative/grass.jpg", crop(GRASS_BOX))
    save(tmp_path / "my patches/negative/person.png", crop(PERSON_BOX))
    (tmp_path / "my patches/negative/notes.txt").write_text("stray")
    roadseg("learn", "my patches", "-o", "site.npz")
    flags = ["--positive", "my patches/Positive/straße.PNG", "--negative", "my patches/negative"]
    roadseg("learn", *flags, "-o", "other.npz")
    assert signs() == signs("other.npz") == [("road", True), ("road", False), ("road", False)]
    assert finds_the_road()


def test_a_patchs_transparent_pixels_are_not_learned(roadseg, tmp_path):
    cutout = cv2.cvtColor(scene(), cv2.COLOR_BGR2BGRA)
    cutout[~road_mask(), 3] = 0
    roadseg("learn", "--positive", save(tmp_path / "cutout.png", cutout), "-o", "site.npz")
    assert Model.load("site.npz").samples[0].region.box == (48, 0, 40, 120)


def test_pictures_with_masks(roadseg, tmp_path):
    for index, name in enumerate(["a.png", "b_mask.png", None]):
        save(tmp_path / f"set/images/{'abc'[index]}.jpg", scene(index))
        if name:
            save(tmp_path / f"set/masks/{name}", road_mask(index).astype(np.uint8))
    assert "without a mask are left out: 1" in roadseg("learn", "set", "-o", "site.npz").err
    roadseg("learn", "--images", "set/images", "--masks", "set/masks", "-o", "other.npz")
    assert signs() == signs("other.npz") == [("road", True), ("road", False)] * 2
    assert finds_the_road()


def test_a_set_with_targets_thermal_and_depth_keeps_road_first(roadseg, tmp_path):
    person = np.zeros((120, 160), np.uint8)
    person[88:112, 128:152] = 255
    save(tmp_path / "set/color/a.png", scene())
    save(tmp_path / "set/thermal/a.png", person[::2, ::2].astype(np.uint16) * 30)
    save(tmp_path / "set/depth/a.png", np.full((120, 160), 20_000, np.uint16))
    save(tmp_path / "set/masks/person/a.png", person)
    save(tmp_path / "set/masks/road/a.png", road_mask() * np.uint8(255))
    roadseg("learn", "set", "-o", "site.npz")
    model = Model.load("site.npz")
    assert model.targets == ("road", "person")
    assert (model.samples[0].frame.thermal.max(), model.samples[0].frame.depth.max()) == (7650, 20)
    roadseg("learn", "set", "--target", "person", "-o", "people.npz")
    assert Model.load("people.npz").targets == ("person",)
    roadseg("learn", "set", "--target=road", "--target=car", "-o", "x", fails="sample of 'car'")


def test_a_model_is_extended_in_place_only_when_it_is_the_base(roadseg, listing, site, tmp_path):
    before = (tmp_path / "site.npz").read_bytes()
    roadseg("learn", listing, "-o", "site.npz", fails="--overwrite")
    roadseg("learn", listing, "--from", "general", "-o", "site.npz", fails="--overwrite")
    assert (tmp_path / "site.npz").read_bytes() == before
    roadseg("learn", listing, "--from", "site.npz", "-o", "site.npz", "--threshold", "0.6")
    assert (len(signs()), Model.load("site.npz").settings["threshold"]) == (6, 0.6)
    roadseg("learn", listing, "--from", "general", "-o", "site.npz", "--overwrite")
    assert (len(signs()), Model.load("site.npz").state.prior is not None) == (3, True)


def test_the_neural_method_is_written_or_says_what_to_install(roadseg, listing):
    if all(map(find_spec, ("torch", "transformers", "safetensors"))):
        roadseg("learn", listing, "--method", "neural", "-o", "site.npz")
        assert Model.load("site.npz").method == "neural"
    else:
        roadseg("learn", listing, "--method", "neural", "-o", "site.npz", fails=".[neural]")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "nothing to learn from"),
        (["absent.json"], "no file or folder absent.json"),
        (["a.png"], "--positive"),
        (["."], "no LabelMe files"),
        (["--negative", "a.png"], "no positive sample of 'road'"),
        (["--images", "a.png"], "go together"),
        (["--images", "a.png", "--masks", "small.png"], "small.png: the mask is 8x8"),
        (["samples.json", "--beta", "1"], "--beta is not a setting of the adaptive method"),
        (["samples.json", "--threshold", "7"], "threshold must be from"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(roadseg, listing, tmp_path, arguments, cause):
    save(tmp_path / "small.png", np.ones((8, 8), np.uint8))
    roadseg("learn", *arguments, "-o", "site.npz", fails=cause)
    assert not (tmp_path / "site.npz").exists()
