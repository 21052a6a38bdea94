import time

import numpy as np
import pytest
from geometry_msgs.msg import Point, Point32, PointStamped, Polygon
from roadseg_ros.msg import ModelInfo
from roadseg_ros.srv import AddSample, EditModel, GetModel, LoadModel, RemoveSample, SaveModel
from scenes import ASPHALT, GRASS_BOX, ROAD_BOX, SOIL, scene, stripe
from std_msgs.msg import Header

from roadseg_ros import Frame, Model, Segmenter
from roadseg_ros.evaluation import iou
from roadseg_ros.nodes.harness import compressed_message, image_message, wait_until
from roadseg_ros.nodes.stamps import to_stamp

PERSON = (210, 60, 20)
CORNERS = [Point32(x=x, y=y) for x, y in ((260.0, 50.0), (380.0, 50.0), (320.0, 200.0))]


@pytest.fixture(scope="module")
def infos(module_graph):
    return module_graph.listen(ModelInfo, "roadseg/model", latched=True)


def info_at(infos, revision):
    return wait_until(lambda: infos and infos[-1].revision == revision and infos[-1])


def test_an_empty_model_gives_an_empty_untrusted_mask_and_a_warning(drone):
    answer = drone.show(scene())
    assert answer["mask"].shape == (360, 640)
    assert not answer["mask"].any()
    assert not answer["status"].trusted
    assert "[WARN]" in next(x for x in drone.process.output.splitlines() if "model is empty" in x)


@pytest.mark.parametrize(
    "fields",
    [
        {"box": ROAD_BOX},
        {"polygon": Polygon(points=CORNERS)},
        {"mask": image_message(stripe().astype(np.uint8))},
        {"image": image_message(scene()[:, 250:390])},
        {"compressed_image": compressed_message(scene(), codec="png"), "box": ROAD_BOX},
    ],
    ids=lambda fields: "+".join(fields),
)
def test_the_next_frame_uses_a_sample_of_any_form(drone, fields):
    reply = drone.teach(**fields)
    answer = drone.show(scene(seed=1))
    assert reply.success
    assert reply.saved
    assert answer["status"].revision == reply.revision
    assert iou(answer["mask"], stripe()) > 0.9


def test_gives_the_masks_that_the_library_gives(drone):
    segmenter = Segmenter(Model())
    for index in range(6):
        image = scene((400 + 20 * index, 700, ASPHALT), size=(1000, 562), seed=index)
        answer, result = (
            drone.show(image, 9 + index / 8),
            segmenter.segment(Frame(image, stamp=9 + index / 8)),
        )
        for name in ("mask", "probability", "labels"):
            assert np.array_equal(answer[name], getattr(result, name))
        if index < 2:
            box, positive = [((500, 99, 99, 99), True), (GRASS_BOX, False)][index]
            drone.teach(box, positive)
            segmenter.model.add_sample(image, box=box, positive=positive)
    assert result.mask.any()


def test_a_stamp_names_an_earlier_frame(drone):
    start = round(time.time()) + 0.0
    drone.show(scene(), start)
    drone.show(scene((0, 100, ASPHALT)), start + 2)
    assert drone.teach(ROAD_BOX, stamp=to_stamp(start + 0.01)).stamp == to_stamp(start)
    assert iou(drone.show(scene())["mask"], stripe()) > 0.9


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "region is empty"),
        ({"box": (5, 5, 0, 9)}, "box is empty"),
        ({"box": (700, 0, 9, 9)}, "covers no pixel of the 640x360"),
        ({"box": ROAD_BOX, "polygon": Polygon(points=CORNERS)}, "only one"),
        ({"box": ROAD_BOX, "stamp": to_stamp(5)}, "no frame is kept near"),
        ({"box": ROAD_BOX, "combine": "intersection"}, "only the hs method"),
        ({"mask": image_message(np.ones((9, 9), np.uint8))}, "the mask is 9x9"),
        ({"image": image_message(scene(), encoding="h264")}, "h264 video"),
    ],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(taught_drone, fields, cause):
    before = taught_drone.show(scene())["status"].revision
    reply = taught_drone.teach(**fields)
    assert (reply.success, reply.saved) == (False, False)
    assert cause in reply.message
    assert taught_drone.show(scene())["status"].revision == before


def test_remove_undo_reset_save_and_load_show_in_the_latched_model(taught_drone, infos):
    def samples_after(service, name, /, **fields):
        reply = taught_drone.call(service, name, **fields)
        assert reply.saved, reply.message
        return [sample.positive for sample in info_at(infos, reply.revision).samples]

    added = taught_drone.teach((10, 20, 30, 40), positive=False)
    roi = info_at(infos, added.revision).samples[-1].roi
    assert (roi.x_offset, roi.y_offset, roi.width, roi.height) == (10, 20, 30, 40)
    assert samples_after(RemoveSample, "remove_sample", id=added.id) == [True, False]
    assert not taught_drone.call(RemoveSample, "remove_sample", id=added.id).success
    assert samples_after(EditModel, "undo") == [True, False, False]
    assert (
        len(Model.load(taught_drone.call(SaveModel, "save_model", name="süd 1").path).samples) == 3
    )
    assert "exists" in taught_drone.call(SaveModel, "save_model", name="süd 1").message
    assert samples_after(EditModel, "reset") == []
    assert samples_after(LoadModel, "load_model", name="süd 1") == [True, False, False]
    assert "choose from" in taught_drone.call(LoadModel, "load_model", name="nord").message


def test_a_second_target_gets_a_label_and_stays_out_of_the_mask(taught_drone, infos):
    image = scene((240, 400, ASPHALT), (500, 580, PERSON))
    taught_drone.show(image)
    reply = taught_drone.teach((510, 100, 60, 60), target="person")
    answer = taught_drone.show(image)
    assert info_at(infos, reply.revision).targets == ["road", "person"]
    assert answer["labels"][180, [100, 320, 540]].tolist() == [0, 1, 2]
    assert answer["mask"][180, [100, 320, 540]].tolist() == [0, 255, 0]


def test_a_model_larger_than_one_reply_is_fetched_whole(drone):
    for seed in range(8):
        drone.teach(ROAD_BOX, image=image_message(scene(seed=seed)))
    assert not drone.call(GetModel, "get_model").complete
    samples = drone.graph.fetch_model().samples
    assert all(np.array_equal(samples[seed].frame.color, scene(seed=seed)) for seed in range(8))


def test_clicks_of_both_viewers_teach_once_switched_on(drone, infos):
    graph, stamp = drone.graph, time.time()
    assert not graph.node.count_subscribers("roadseg/click_positive")
    assert graph.set_parameter("roadseg", "clicks", True).successful
    drone.show(scene(), stamp)
    drone.show(scene(ground=SOIL), stamp + 1)
    clicks = {
        "positive": PointStamped(
            header=Header(stamp=to_stamp(stamp)), point=Point(x=320.0, y=99.0)
        ),
        "negative": Point(x=640.0, y=0.0),
    }
    for sign, click in clicks.items():
        publisher = graph.publisher(type(click), f"roadseg/click_{sign}")
        count = len(drone.graph.fetch_model().samples)
        publisher.publish(click)
        wait_until(lambda: len(drone.graph.fetch_model().samples) > count)  # noqa: B023
    stamped, plain = drone.graph.fetch_model().samples
    assert (stamped.positive, stamped.region.box) == (True, (310, 89, 20, 20))
    assert (plain.positive, plain.region.box) == (False, (630, 0, 10, 10))
    assert np.array_equal(stamped.frame.color, scene())
    assert np.array_equal(plain.frame.color, scene(ground=SOIL))


def test_only_sign_and_roi_are_needed_and_the_default_model_takes_them(drone):
    assert drone.call(LoadModel, "load_model", name="general").success
    request = AddSample.Request(positive=True)
    request.roi.x_offset, request.roi.y_offset, request.roi.width, request.roi.height = ROAD_BOX
    assert drone.graph.send(AddSample, "roadseg/add_sample", request).success
    assert iou(drone.show(scene())["mask"], stripe()) > 0.9
