import numpy as np
import pytest
from scenes import ASPHALT, BRICK, GRASS_BOX, ROAD_BOX, SOIL, scene, stripe, taught

from roadseg_ros import Model, Segmenter
from roadseg_ros.evaluation import iou


@pytest.fixture(params=["adaptive", "hs"])
def model(request):
    return Model(request.param)


def test_the_road_is_found_where_it_has_moved_to(model):
    result = Segmenter(taught(model)).segment(scene((400, 560, ASPHALT), seed=1))
    assert iou(result.mask, stripe(400, 560)) > 0.85
    assert result.trusted
    assert result.road_share == pytest.approx(0.25, abs=0.05)


def test_positives_alone_are_enough(model):
    model.add_sample(scene(), box=ROAD_BOX)
    assert iou(Segmenter(model).segment(scene(seed=1)).mask, stripe()) > 0.85


@pytest.mark.parametrize("size", [(1, 1), (3, 2), (1, 700), (701, 1), (333, 777), (1921, 1081)])
def test_outputs_agree_and_have_the_size_of_the_frame(model, size):
    image = scene(size=size)
    model.add_sample(image)
    result = Segmenter(model).segment(image)
    for output in (result.mask, result.probability, result.labels):
        assert (output.shape, output.dtype) == (size[::-1], np.uint8)
    assert np.array_equal(result.mask, (result.probability > 127) * 255)
    assert np.array_equal(result.labels, result.mask // 255)


def test_an_empty_model_gives_an_empty_untrusted_mask(model):
    model.add_sample(scene(), box=GRASS_BOX, positive=False)
    result = Segmenter(model).segment(scene())
    assert result.mask.shape == (360, 640)
    assert not result.mask.any()
    assert not result.trusted
    assert "empty" in result.reason


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (scene()[..., 1], "grey"),
        (scene((0, 300, (200, 60, 20)), ground=(240, 235, 225)), "unlike"),
    ],
)
def test_a_grey_or_strange_scene_is_untrusted(model, image, cause):
    assert cause in Segmenter(taught(model)).segment(image).reason


def test_a_segmenter_follows_edits(model):
    image = scene((240, 400, ASPHALT), (400, 520, SOIL))
    segmenter = Segmenter(taught(model, image))
    assert not segmenter.segment(image).mask[180, 470]
    model.add_sample(image, box=(440, 100, 50, 50))
    assert segmenter.segment(image).mask[180, 470]
    model.undo()
    assert not segmenter.segment(image).mask[180, 470]


def test_a_second_target_has_its_own_label_and_stays_out_of_the_mask(model):
    image = scene()
    image[150:230, 290:350] = (200, 60, 20)
    model.add_sample(image, box=(290, 20, 50, 50))
    model.add_sample(image, box=(300, 160, 40, 60), target="person")
    result = Segmenter(model).segment(image)
    assert result.targets == ("road", "person")
    assert result.labels[[50, 190, 190], [320, 320, 50]].tolist() == [1, 2, 0]
    assert np.array_equal(result.mask > 0, result.labels == 1)


def test_a_box_around_a_person_does_not_take_the_road_that_it_holds(model):
    image = scene()
    image[170:220, 310:330] = (200, 60, 20)
    taught(model, image).add_sample(image, box=(280, 150, 80, 90), target="person")
    moved = np.roll(image, 100, axis=0)
    result = Segmenter(model).segment(moved)
    assert iou(result.mask, stripe()) > 0.8
    assert result.labels[295, 320] == 2


def test_the_mask_never_passes_to_the_second_target(model):
    image = scene((240, 400, ASPHALT), (500, 600, BRICK))
    road = model.add_sample(image, box=ROAD_BOX)
    model.add_sample(image, box=(520, 100, 50, 50), target="roof")
    model.remove_sample(road)
    result = Segmenter(model).segment(image)
    assert not result.mask.any()
    assert not result.trusted
    assert result.labels[180, 550] == 2


def test_the_threshold_setting_moves_the_mask(model):
    segmenter = Segmenter(taught(model))
    usual = segmenter.segment(scene()).mask
    model.configure(threshold=0.95)
    assert np.count_nonzero(segmenter.segment(scene()).mask) < np.count_nonzero(usual)
