import cv2
import numpy as np
import pytest
from scenes import ASPHALT, BRICK, GRASS, GRASS_BOX, ROAD_BOX, SOIL, scene, stripe, taught

from roadseg_ros import Frame, Model, Segmenter
from roadseg_ros.evaluation import LabelledSet, iou
from roadseg_ros.evaluation.scoring import run_episodes, summary
from roadseg_ros.methods.adaptive.smoothing import EdgeSmoother
from roadseg_ros.methods.colors import color_codes


def mask_of(model, image):
    return Segmenter(model).segment(image).mask > 0


def test_two_separate_roads_both_survive():
    found = mask_of(taught(Model()), scene((40, 200, ASPHALT), (480, 560, ASPHALT)))
    assert iou(found, stripe(40, 200) | stripe(480, 560)) > 0.9


def test_a_thin_branch_survives_and_joins_its_wide_road():
    image = scene()
    image[176:184, 400:] = scene(ground=ASPHALT)[176:184, 400:]
    found = mask_of(taught(Model()), image)
    assert found[180, 380:].all()
    assert not found[:150, 420:].any()


def test_a_car_stays_out_of_the_mask_and_a_marking_stays_in():
    image = scene()
    image[220:300, 270:310] = (40, 40, 190)
    image[:200, 348:352] = 230
    found = mask_of(taught(Model()), image)
    assert not found[230:290, 278:302].any()
    assert found[:200, 348:352].mean() > 0.9


def test_a_frame_without_road_gets_no_mask():
    assert not mask_of(taught(Model()), scene((0, 200, SOIL))).any()


@pytest.mark.parametrize("positive", [True, False])
def test_a_later_sample_corrects_the_area_that_it_marks(positive):
    other = BRICK if positive else np.add(ASPHALT, (14, 12, 12))
    image = scene((240, 400, ASPHALT), (480, 620, other), seed=1)
    model = taught(Model())
    assert mask_of(model, image)[:, 500:600].mean() == pytest.approx(1 - positive, abs=0.1)
    model.add_sample(image, box=(520, 150, 50, 50), positive=positive)
    found = mask_of(model, image)
    assert found[:, 500:600].mean() == pytest.approx(int(positive), abs=0.1)
    assert found[:, 260:380].mean() > 0.9


def test_one_box_in_a_shadow_brings_its_edges_too():
    image = scene(seed=1)
    shade = cv2.GaussianBlur(cv2.circle(np.ones((360, 640)), (320, 250), 60, 0.4, -1), (0, 0), 3)
    image = (image * shade[..., None]).astype(np.uint8)
    model = taught(Model(), image)
    model.add_sample(image, box=(300, 230, 40, 40))
    assert mask_of(model, image)[170:330, 255:385].mean() > 0.97


@pytest.mark.parametrize(
    "gain", [(0.7, 0.7, 0.7), (1.3, 1.3, 1.3), (0.9, 1, 1.1), (1.1, 1, 0.9), (1, 0.9, 1)]
)
def test_a_change_of_light_after_teaching_is_undone(gain):
    image = cv2.multiply(scene(seed=1), (*gain, 0))
    assert iou(mask_of(taught(Model()), image), stripe()) > 0.9


def test_a_roof_that_fills_the_frame_is_not_taken_for_the_road_in_another_light():
    roof = scene((0, 640, np.multiply(ASPHALT, (0.9, 1, 1.1))))
    assert not mask_of(taught(Model()), roof).any()


@pytest.mark.parametrize(
    "next_frame",
    [
        Frame(scene((0, 160, ASPHALT), seed=2), stamp=11),
        Frame(scene((244, 404, ASPHALT), seed=2), stamp=3),
        Frame(cv2.resize(scene((244, 404, ASPHALT), seed=2), (1280, 720)), stamp=11),
    ],
    ids=["cut", "time goes back", "new size"],
)
def test_nothing_is_carried_across_a_break(next_frame):
    model = taught(Model())
    segmenter = Segmenter(model)
    segmenter.segment(Frame(scene(), stamp=10))
    alone = Segmenter(model).segment(next_frame).probability
    assert np.array_equal(segmenter.segment(next_frame).probability, alone)


def test_evidence_is_carried_along_a_steady_stream_and_repeats_exactly():
    frames = [scene(seed=seed) for seed in range(4)]

    def last_probability(**settings):
        segmenter = Segmenter(taught(Model(**settings)))
        return [segmenter.segment(frame).probability for frame in frames][-1]

    assert np.array_equal(last_probability(), last_probability())
    assert not np.array_equal(last_probability(), last_probability(steadiness=0))


def test_a_long_stretch_without_road_leaves_no_trace():
    segmenter = Segmenter(taught(Model()))
    first, fields = segmenter.segment(scene()).mask, [scene((0, 300, SOIL)), scene((0, 0, GRASS))]
    for index in range(200):
        segmenter.segment(fields[index // 20 % 2])
    again = [segmenter.segment(scene()).mask for _ in range(5)]
    assert iou(again[0], first > 0) > 0.97
    assert iou(again[-1], first > 0) > 0.998


@pytest.mark.parametrize(
    ("sensor", "ground", "road"),
    [("thermal", np.uint16(7000), 7400), ("depth", np.float32(18), 20)],
)
def test_another_sensor_tells_apart_what_colour_cannot(sensor, ground, road):
    image = scene((240, 400, ASPHALT), (480, 620, ASPHALT))
    plane = np.full((90, 160), ground)
    plane[:, 60:100] = road
    frame = Frame(image, **{sensor: plane})
    model = Model()
    model.add_sample(frame, box=ROAD_BOX)
    for box in (GRASS_BOX, (520, 150, 50, 50)):
        model.add_sample(frame, box=box, positive=False)
    assert iou(mask_of(model, frame), stripe()) > 0.85
    assert not mask_of(model, image)[:, :200].any()


def test_smoothing_evens_out_a_surface_and_stops_at_its_edge():
    image = np.full((20, 40, 3), ASPHALT, np.uint8)
    image[:, 20:] = GRASS
    values = np.random.default_rng(0).normal(0, 1, (20, 40)).astype(np.float32)
    values[:, 20:] += 10
    smooth = EdgeSmoother(color_codes(image))(values)
    assert np.abs(smooth[:, :20]).max() < 0.5
    assert np.abs(smooth[:, 20:] - 10).max() < 0.5


@pytest.mark.parametrize(
    ("name", "least"),
    [("uav_rural", 0.92), ("uav_brick", 0.94), ("uav_crossing", 0.85), ("street_day", 0.75)],
)
def test_real_footage(data, name, least):
    labelled = LabelledSet(data / name)
    outcomes = run_episodes(labelled, labelled.episodes, Model())
    assert summary([outcome.score for outcome in outcomes])["iou"] > least


def test_a_look_alike_is_corrected_at_its_place_and_the_road_is_kept():
    ground = scene((240, 400, ASPHALT), size=(640, 720))
    ground[400:520, 480:600] = ground[:120, 260:380]
    random = np.random.default_rng(0)
    for x, y in random.integers(0, (220, 720), (150, 2)).tolist():
        cv2.rectangle(ground, (x, y, 12, 9), random.integers(20, 110, 3).tolist(), -1)
    model = taught(Model(), ground[:360])
    assert mask_of(model, ground[300:660])[110:210, 490:590].all()
    model.add_sample(ground[300:660], box=(515, 135, 50, 50), positive=False)
    assert iou(mask_of(model, ground[260:620]), stripe()) > 0.9
    assert iou(mask_of(model, ground[:360]), stripe()) > 0.9
    assert mask_of(model, scene(size=(3, 2))).shape == (2, 3)
