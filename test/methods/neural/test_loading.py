import sys

import pytest
from scenes import scene, taught

from roadseg_ros import Model, ModelError, Segmenter, SettingError


def segment():
    return Segmenter(taught(Model("neural"))).segment(scene())


@pytest.fixture
def torch():
    return pytest.importorskip("torch", reason="needs the neural extra")


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(SettingError, match=r"needs torch.*--with neural"):
        segment()


@pytest.mark.parametrize("damage", ["missing", "pickle", "cut short", "other tensors"])
def test_bad_weights_are_named(damage, torch, tmp_path, monkeypatch):
    from roadseg_ros.methods.neural.engine import SHIPPED_WEIGHTS
    from roadseg_ros.methods.neural.network import write_tensors

    path = tmp_path / "bad.safetensors"
    if damage == "pickle":
        torch.save({"weight": torch.zeros(1)}, path)
    elif damage == "cut short":
        path.write_bytes(SHIPPED_WEIGHTS.read_bytes()[:-100])
    elif damage == "other tensors":
        write_tensors(path, {"weight": torch.zeros(1)}, {})
    monkeypatch.setenv("ROADSEG_WEIGHTS", str(path))
    with pytest.raises(ModelError, match=r"bad\.safetensors"):
        segment()


def test_a_folder_that_holds_no_backbone_is_named(torch, tmp_path, monkeypatch):
    monkeypatch.setenv("ROADSEG_BACKBONE", str(tmp_path))
    with pytest.raises(ModelError, match=tmp_path.name):
        segment()


def test_another_backbone_than_the_weights_own_is_refused(torch, tmp_path, monkeypatch):
    from tiny_backbone import write_tiny_backbone

    monkeypatch.setenv("ROADSEG_BACKBONE", str(write_tiny_backbone(tmp_path)))
    with pytest.raises(ModelError, match="is not facebook/dinov2-small"):
        segment()
