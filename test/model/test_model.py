import numpy as np
import pytest
from scenes import ROAD_BOX, scene, taught

from roadseg_ros import Model, SampleError, SettingError
from roadseg_ros.model.state import MAX_SAMPLES


@pytest.mark.parametrize(
    "region",
    [
        {"box": (300, 150, 120, 60)},
        {"polygon": [(301, 151), (418, 151), (418, 208), (301, 208)]},
        {"mask": np.pad(np.ones((60, 120), bool), ((150, 870), (300, 1500)))},
    ],
)
def test_every_kind_of_region_lands_on_the_same_reduced_pixels(region):
    model = Model()
    model.add_sample(scene(size=(1920, 1080)), **region)
    assert model.samples[0].region.box == (100, 50, 40, 20)
    assert model.samples[0].region.pixels.all()


@pytest.mark.parametrize(
    ("box", "expected"),
    [((-30, -30, 60, 60), (0, 0, 10, 10)), ((1919, 1079, 1, 1), (639, 359, 1, 1))],
)
def test_a_box_is_clipped_and_never_rounded_away(box, expected):
    model = Model()
    model.add_sample(scene(size=(1920, 1080)), box=box)
    assert model.samples[0].region.box == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"box": (0, 0, 0, 5)}, "empty"),
        ({"box": (700, 0, 5, 5)}, "no pixel"),
        ({"box": (0, 0, 5)}, "four numbers"),
        ({"box": (0, 0, np.nan, 5)}, "finite"),
        ({"polygon": [(0, 0), (5, 5)]}, "corners"),
        ({"polygon": [(0, 0), (5, 5), (9, 9)]}, "one line"),
        ({"mask": np.zeros((360, 640), bool)}, "no pixel"),
        ({"mask": np.ones((5, 5), bool)}, "5x5"),
        ({"box": ROAD_BOX, "polygon": []}, "only one"),
        ({"positive": "false"}, "true or false"),
        ({"target": " "}, "name"),
        ({"combine": "intersection"}, "only the hs"),
        ({"combine": "sum"}, "union or intersection"),
    ],
)
def test_a_bad_sample_names_its_fault_and_changes_nothing(arguments, cause):
    model = taught(Model())
    before = model.state
    with pytest.raises(SampleError, match=cause):
        model.add_sample(scene(), **arguments)
    assert model.state is before


@pytest.mark.parametrize(
    "settings",
    [{"method": "magic"}, {"beta": -1}, {"beta": np.nan}, {"hue_bins": 2.5}, {"gamma": 1}],
)
def test_a_bad_setting_is_refused(settings):
    with pytest.raises(SettingError, match=next(iter(settings))):
        Model(**settings)


def test_a_frame_is_stored_once_and_apart_from_the_callers_buffer():
    image = scene()
    first, second = taught(Model(), image).samples
    image[:] = 0
    assert first.frame is second.frame
    assert np.array_equal(first.frame.color, scene())


def test_undo_walks_back_through_every_edit_and_ids_are_never_reused():
    model = taught(Model())
    model.remove_sample(1)
    model.reset()
    history = []
    for _ in range(4):
        model.undo()
        history.append([sample.id for sample in model.samples])
    assert history == [[2], [1, 2], [1], []]
    assert model.revision == 8
    with pytest.raises(SampleError, match="nothing to undo"):
        model.undo()
    assert model.add_sample(scene()) == 3


def test_a_copy_is_edited_apart():
    model = taught(Model())
    copy = model.copy()
    copy.undo()
    assert (len(model.samples), len(copy.samples)) == (2, 1)


def test_the_sample_limit_is_named():
    model, pixel = Model(), scene(size=(1, 1))
    for _ in range(MAX_SAMPLES):
        model.add_sample(pixel)
    with pytest.raises(SampleError, match=f"at most {MAX_SAMPLES}"):
        model.add_sample(pixel)
