"""Models as each format version wrote them. The files in stored/ must never be written again."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from roadseg_ros import Model, Segmenter
from roadseg_ros.evaluation import iou
from roadseg_ros.model.format import FORMAT_VERSION
from roadseg_ros.model.journal import Journal

STORED = Path(__file__).with_name("stored")


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def folder(request):
    return STORED / f"v{request.param}"


@pytest.fixture(params=["file", "journal"])
def model(request, folder):
    if request.param == "file":
        return Model.load(folder / "model.npz")
    return Model.from_state(Journal(folder / "edits").read())


def test_a_stored_model_opens_whole(model):
    assert (model.method, model.targets, model.revision) == ("hs", ("road", "person"), 7)
    assert model.state.settings == {"beta": 0.7}
    assert model.state.prior.source == "drawn"
    assert model.state.prior.positive.counts.sum() == 64
    assert [(s.id, s.positive, s.target, s.combine, s.colors.shape[0]) for s in model.samples] == [
        (1, True, "road", "union", 400),
        (2, True, "road", "intersection", 600),
        (4, False, "road", "union", 900),
        (5, True, "person", "union", 300),
    ]
    frame = model.samples[-1].frame
    assert (frame.size, frame.stamp) == ((192, 108), 12.5)
    assert (frame.thermal.dtype, frame.thermal.max(), frame.depth.max()) == (np.uint16, 7600, 20)


@pytest.mark.parametrize("method", ["hs", "adaptive"])
def test_a_stored_model_gives_its_masks(model, folder, method):
    """Not bit for bit: a stored model is meant to gain from a better algorithm."""
    model.configure(method=method)
    labels = Segmenter(model).segment(model.samples[-1].frame).labels
    expected = cv2.imread(str(folder / f"{method}.png"), cv2.IMREAD_GRAYSCALE)
    assert iou(labels == 1, expected == 1) > 0.9
    assert iou(labels == 2, expected == 2) > 0.7
