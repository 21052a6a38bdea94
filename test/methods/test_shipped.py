import numpy as np
import pytest
from scenes import ROAD_BOX, SOIL, scene, stripe, taught

from roadseg_ros import Model, Segmenter
from roadseg_ros.evaluation import LabelledSet, iou

FLIGHTS = {
    "general": "uav_brick",
    "asphalt": "uav_rural",
    "asphalt_hs": "uav_rural",
    "brick": "uav_brick",
    "brick_hs": "uav_brick",
}


@pytest.mark.parametrize("name", FLIGHTS)
def test_a_shipped_model_credits_its_source_and_holds_no_picture(name):
    model = Model.load(name)
    assert "AeroScapes" in model.state.prior.source
    assert not model.samples
    assert model.method == ("hs" if name.endswith("_hs") else "adaptive")


@pytest.mark.parametrize(("name", "flight"), FLIGHTS.items())
def test_a_shipped_model_finds_the_road_that_it_learned_from(data, name, flight):
    labelled, segmenter = LabelledSet(data / flight), Segmenter(Model.load(name))
    scores = [
        iou(segmenter.segment(labelled.frame(frame)).mask, labelled.truth("road", frame))
        for frame in labelled.names[::8]
    ]
    assert np.mean(scores) > 0.7


@pytest.mark.parametrize("name", FLIGHTS)
def test_a_shipped_model_learns_a_road_unlike_its_own(name):
    dirt = scene((240, 400, SOIL))
    assert iou(Segmenter(taught(Model.load(name), dirt)).segment(dirt).mask, stripe()) > 0.85


def test_resetting_brings_back_the_shipped_model():
    model = Model.load("general")
    untaught = Segmenter(model).segment(scene()).probability
    model.add_sample(scene((240, 400, SOIL)), box=ROAD_BOX)
    model.reset()
    assert np.array_equal(Segmenter(model).segment(scene()).probability, untaught)
