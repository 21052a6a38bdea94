import numpy as np
import pytest
from footage import cut, save, scene, write_bag

from roadseg_ros import MediaError
from roadseg_ros.media.recording import open_recording


def names(path):
    return [shot.name for shot in open_recording(path).shots()]


def test_pictures_come_in_natural_order_without_the_strays(tmp_path):
    for name in ("f10.JPG", "F2.png", "f1.jpeg", "straße 3.png", "._f1.jpg", "sub.png/x.png"):
        save(tmp_path / name, scene())
    (tmp_path / "Thumbs.db").write_bytes(b"junk")
    assert names(tmp_path) == ["f1", "F2", "f10", "straße 3"]


def test_a_stray_bag_or_screenshot_does_not_change_what_a_folder_is(tmp_path, caplog):
    bag = write_bag(tmp_path / "bag", [0])
    (bag / "metadata.yaml").unlink()
    save(bag / "1.png", scene())
    assert (names(bag), caplog.messages) == (["000000"], [])
    save(bag / "2.png", scene())
    assert names(bag) == ["1", "2"]
    assert "to read bag.mcap" in caplog.text


def test_pictures_that_share_a_stem_get_different_names(tmp_path):
    for name in ("a.jpg", "a.png", "b.png"):
        save(tmp_path / name, scene())
    assert names(tmp_path) == ["a.jpg", "a.png", "b"]


def test_a_damaged_picture_is_reported_and_passed_over(tmp_path, caplog):
    for index in range(3):
        save(tmp_path / f"{index}.jpg", scene(index))
    cut(tmp_path / "1.jpg", 0.7)
    assert [shot.index for shot in open_recording(tmp_path).shots()] == [0, 2]
    assert "1.jpg" in caplog.text
    with pytest.raises(MediaError, match="truncated"):
        names(tmp_path / "1.jpg")


def test_thermal_and_depth_are_paired_by_name(tmp_path):
    depth = np.full((60, 80), 40_000, np.uint16)
    for name in "ab":
        save(tmp_path / f"color/{name}.jpg", scene())
        save(tmp_path / f"depth/{name}.png", depth)
    save(tmp_path / "thermal/b.PNG", scene()[..., 0])
    first, second = open_recording(tmp_path)
    assert (first.thermal, first.depth.dtype) == (None, np.uint16)
    assert np.array_equal(second.thermal, scene()[..., 0])
    assert np.array_equal(next(iter(open_recording(tmp_path / "color/b.jpg"))).depth, depth)


def test_nothing_to_read_is_an_error(tmp_path):
    with pytest.raises(MediaError, match="holds no pictures"):
        open_recording(tmp_path)
    with pytest.raises(MediaError, match="no file or folder"):
        open_recording(tmp_path / "absent.mp4")
