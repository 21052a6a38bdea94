import json

import cv2
import numpy as np
import pytest
from scenes import scene

from roadseg_ros.cli import main

torch = pytest.importorskip("torch", reason="needs the neural extra")

from tiny_backbone import write_tiny_backbone  # noqa: E402

from roadseg_ros.methods.neural.network import read_tensors  # noqa: E402
from roadseg_ros.training import pst900  # noqa: E402
from roadseg_ros.training.corpus import Corpus  # noqa: E402
from roadseg_ros.training.trainer import Trainer  # noqa: E402

SIZE = 96, 54


def write(path, image):
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), image)


def picture(classes, seed):
    labels = np.zeros(SIZE[::-1], np.uint8)
    for label in classes:
        labels[10 + seed : 30 + seed, 20 * label - 10 : 20 * label + 5] = label
    color = scene(size=SIZE, seed=seed)
    color[..., 2] += 40 * labels
    return color, labels


@pytest.fixture(scope="module")
def backbone(tmp_path_factory):
    return write_tiny_backbone(tmp_path_factory.mktemp("backbone"))


@pytest.fixture
def train(backbone, tmp_path):
    def run(data, *flags, output="out.safetensors"):
        quick = ["--batch", "1", "--steps", "1", "--shots", "1", "--device", "cpu"]
        paths = [data, "-o", tmp_path / output, "--backbone", backbone]
        return main(["train", *map(str, [*paths, *quick, *flags])])

    return run


@pytest.fixture
def boxes(tmp_path):
    for index in range(3):
        color, labels = picture([1], index)
        write(tmp_path / f"boxes/color/{index}.png", color)
        write(tmp_path / f"boxes/masks/box/{index}.png", labels * 255)
    return tmp_path / "boxes"


@pytest.fixture
def tunnel(tmp_path):
    """PST900's layout. In train/, only frames 0 and 1 are free of the test classes."""
    for split, frames in (("train", [(1, 2)] * 2 + [(1, 3, 4)] * 10), ("test", [(3, 4)])):
        for index, classes in enumerate(frames):
            color, labels = picture(classes, index)
            deep = 1000 + 50 * labels.astype(np.uint16)
            parts = dict(rgb=color, labels=labels, thermal=labels, thermal_raw=deep, depth=deep)  # noqa: C408
            for part, image in parts.items():
                write(tmp_path / f"tunnel/{split}/{part}/{index}.png", image)
    return tmp_path / "tunnel"


def test_an_interrupted_run_resumes_to_the_same_weights(
    train, boxes, tmp_path, monkeypatch, capsys
):
    flags = "--epochs", "2", "--loss", "dice", "bootstrapped"
    assert train(boxes, *flags, output="whole.safetensors") == 0
    save = Trainer.save_checkpoint

    def save_and_stop(*given):
        save(*given)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "save_checkpoint", save_and_stop)
        assert train(boxes, *flags) == 130
    capsys.readouterr()
    assert train(boxes, *flags) == 1
    assert "--resume" in capsys.readouterr().err
    assert train(boxes, *flags, "--resume", "--seed", "1") == 1
    assert "another run" in capsys.readouterr().err
    assert train(boxes, *flags, "--resume") == 0
    assert "epoch 1/2" not in capsys.readouterr().err
    whole, resumed = (read_tensors(tmp_path / f"{n}.safetensors")[0] for n in ("whole", "out"))
    torch.testing.assert_close(resumed, whole, atol=0, rtol=0)
    assert whole["decoder.up1.weight"].any()
    assert not list(tmp_path.glob("*.checkpoint"))


def test_training_can_start_from_weights_of_the_same_kind(train, boxes, tmp_path, capsys):
    first = tmp_path / "first.safetensors"
    assert train(boxes, "--epochs", "1", output=first.name) == 0
    assert train(boxes, "--epochs", "0", "--start", first, "--blocks", "plain") == 1
    assert "--blocks paper" in capsys.readouterr().err
    assert train(boxes, "--epochs", "0", "--start", first) == 0
    tensors, notes = read_tensors(tmp_path / "out.safetensors")
    torch.testing.assert_close(tensors, read_tensors(first)[0])
    assert json.loads(notes["recipe"])["start"]["epochs"] == 1


def test_one_command_runs_the_pst900_protocol(train, tunnel, capsys, monkeypatch):
    monkeypatch.setattr(pst900, "DRAWS", 1)
    assert train(tunnel, "--epochs", "1", "--test") == 0
    rows = [line.split(" | ")[1:3] for line in capsys.readouterr().out.splitlines()[2:]]
    assert rows == [[name, shots] for name in ("drill", "survivor") for shots in ("1", "5", "10")]


def test_pst900_never_trains_on_a_test_class_and_prefers_raw_thermal(tunnel):
    extinguisher = pst900.Pst900(tunnel, "extinguisher")
    assert extinguisher.episodes[0].score == ("train/0", "train/1")
    assert extinguisher.frame("train/0").thermal.dtype == np.uint16
    corpus = Corpus([extinguisher], torch.device("cpu"))
    assert corpus.sensors.all()
    assert len(corpus.pictures) == 2


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--batch", "0"], "batch must be at least 1"),
        (["--learning-rate", "nan"], "learning rate"),
        (["--without", "bxoes"], "names no set"),
        (["--without", "boxes"], "leaves no set"),
        (["--test"], "--test needs"),
    ],
)
def test_a_mistake_is_named_before_any_training(train, boxes, tmp_path, capsys, flags, cause):
    assert train(boxes, *flags) == 1
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.glob("out*"))
