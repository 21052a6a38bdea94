import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import cv2
import numpy as np
import pytest
from scenes import ASPHALT, BRICK, ROAD_BOX, scene, stripe, taught

from roadseg_ros import Frame, Model, Segmenter
from roadseg_ros.evaluation import LabelledSet, iou, run_episodes
from roadseg_ros.methods import predictor_for

pytest.importorskip("torch", reason="needs the neural extra")

from roadseg_ros.methods.neural import support
from roadseg_ros.methods.neural.backbone import Backbone


def segment(model, frame):
    return Segmenter(model).segment(frame)


def figure(x, y):
    mask = np.zeros((360, 640), np.uint8)
    return cv2.ellipse(mask, (x, y), (22, 50), 0, 0, 360, 1, -1) > 0


def night(x, y, seed=0):
    """Colour shows nothing; thermal and depth show a warm, near figure."""
    random = np.random.default_rng(seed)
    thermal = random.normal(8000, 4, (360, 640)) + 300 * figure(x, y)
    depth = np.where(figure(x, y), 4.0, 9.0).astype(np.float32)
    return Frame(random.integers(0, 4, (360, 640, 3), np.uint8), thermal.astype(np.uint16), depth)


def outlined(frame, mask, target="person"):
    model = Model("neural")
    model.add_sample(frame, mask=mask, target=target)
    model.add_sample(frame, mask=~mask, target=target, positive=False)
    return model


def test_two_boxes_find_a_road_that_has_moved():
    result = segment(taught(Model("neural")), scene((420, 580, ASPHALT), seed=1))
    assert iou(result.mask, stripe(420, 580)) > 0.9
    assert result.trusted


@pytest.mark.parametrize("region", [{"box": ROAD_BOX}, {"mask": stripe()}], ids=["box", "mask"])
def test_a_lone_positive_is_enough(region):
    model = Model("neural")
    model.add_sample(scene(), **region)
    assert iou(segment(model, scene((100, 260, ASPHALT), seed=1)).mask, stripe(100, 260)) > 0.85


def test_one_more_patch_corrects_an_area_either_way():
    image = scene((240, 400, ASPHALT), (470, 600, BRICK))
    for positive in (True, False):
        model = taught(Model("neural"), image)
        model.add_sample(image, box=(500, 150, 60, 60), positive=positive)
        found = segment(model, image).mask > 0
        assert (found[:, 480:590] == positive).mean() > 0.9
        assert found[:, 250:390].mean() > 0.9


def test_a_second_target_gets_its_own_label_and_stays_out_of_the_mask():
    def with_person(x, y):
        return np.where(figure(x, y)[..., None], np.uint8([30, 30, 220]), scene())

    model = taught(Model("neural"))
    model.add_sample(with_person(320, 250), mask=figure(320, 250), target="person")
    result = segment(model, with_person(300, 120))
    assert iou(result.labels == 2, figure(300, 120)) > 0.75
    assert iou(result.mask, stripe() & ~figure(300, 120)) > 0.85


def test_thermal_finds_what_colour_cannot_show():
    model, frame = outlined(night(150, 200), figure(150, 200)), night(480, 140, seed=1)
    assert iou(segment(model, Frame(frame.color, frame.thermal)).mask, figure(480, 140)) > 0.75
    assert iou(segment(model, frame.color).mask, figure(480, 140)) < 0.2


def test_only_live_sensors_that_the_samples_have_are_used():
    frame = night(150, 200)
    dead = Frame(frame.color, np.full_like(frame.thermal, 8000), np.full_like(frame.depth, np.nan))

    def used(sample, query):
        state = outlined(sample, figure(150, 200)).state
        return predictor_for(state).predict(query.reduced(), {}).modalities

    assert used(frame, frame) == ("color", "thermal", "depth")
    assert used(frame, dead) == used(dead, frame) == ("color",)
    assert used(Frame(frame.color, depth=frame.depth), frame) == ("color", "depth")


def test_when_thermal_drops_out_the_result_is_that_of_a_colour_model():
    both = taught(Model("neural"), Frame(scene(), night(150, 200).thermal))
    image = scene((420, 580, ASPHALT), seed=1)
    expected = segment(taught(Model("neural")), image).probability
    np.testing.assert_array_equal(segment(both, image).probability, expected)


def test_a_shipped_prior_serves_until_its_target_has_a_positive():
    model, image = Model.load("asphalt"), scene()
    expected = segment(model, image).mask
    model.configure(method="neural")
    assert expected.any()
    np.testing.assert_array_equal(segment(model, image).mask, expected)
    model.add_sample(image, box=(30, 100, 50, 50))
    assert segment(model, image).mask[:, :200].mean() > 200


@pytest.mark.parametrize("size", [(1, 1), (3, 700), (700, 2)])
def test_any_size_of_frame_and_a_sample_with_no_background_work(size):
    model = Model("neural", tokens=48)
    image = np.full((*size[::-1], 3), ASPHALT, np.uint8)
    model.add_sample(image)
    result = segment(model, image)
    assert result.mask.shape == size[::-1]
    assert result.familiarity == 1


def test_a_frame_is_encoded_once_and_forgotten_with_its_model(monkeypatch):
    passes, forward = [], Backbone.forward
    monkeypatch.setattr(Backbone, "forward", lambda *given: passes.append(1) or forward(*given))
    model = taught(Model("neural", tokens=48))
    predictor_for(model.state)
    model.add_sample(scene(), box=(500, 10, 30, 30), positive=False)
    model.add_sample(scene(seed=1), box=ROAD_BOX)
    predictor_for(model.state)
    assert len(passes) == 2
    cached = weakref.ref(support._frames[model.samples[0].frame])
    del model
    gc.collect()
    assert cached() is None


def test_results_are_the_same_while_other_threads_fit_and_predict():
    def probability(seed):
        return segment(taught(Model("neural", tokens=48), scene(seed=seed)), scene()).probability

    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(probability, range(6)))
    np.testing.assert_array_equal(together, [probability(seed) for seed in range(6)])


def test_a_scene_of_another_kind_is_not_trusted(data):
    flight, street = (LabelledSet(data / name) for name in ("uav_rural", "street_day"))
    model = flight.teach(Model("neural"), flight.episodes[0])
    assert segment(model, flight.frame(flight.names[-1])).trusted
    assert "unlike" in segment(model, street.frame(street.names[0])).reason


def test_the_shipped_weights_find_real_objects_from_one_shot(data):
    """The weights have seen this set, so this guards against damage and measures nothing."""
    labelled = LabelledSet(data / "vdt_fold3")
    outcomes = run_episodes(labelled, labelled.episodes[::2], Model("neural"))
    assert fmean(outcome.score.scores.iou for outcome in outcomes) > 0.7
