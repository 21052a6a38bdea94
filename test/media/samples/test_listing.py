import json

import numpy as np
import pytest
from footage import road_mask, save, scene, write_bag, write_video

from roadseg_ros import MediaError
from roadseg_ros.media.samples import Options, read_marks

CLEAN = [
    {"image": "shots/straße 1.png", "label": "positive", "box": [55, 20, 25, 60]},
    {"image": "shots/straße 1.png", "label": "negative", "polygon": [[0, 0], [30, 0], [0, 30]]},
]
AS_YAML = """# typed by hand
Image: shots\\straße 1.png
samples:
  - {label: Positive, box: [055, 20.0, 25, 60], note: the lane}
  - positive: no
    polygon:
      - [0, 0]
      - [30, 0]
      - [0, 30]
"""


@pytest.fixture
def read(tmp_path):
    save(tmp_path / "shots/straße 1.png", scene())
    save(tmp_path / "mask.png", road_mask().astype(np.uint8))

    def read(content, name="samples.json", encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return list(read_marks([tmp_path / name], Options()))

    return read


def facts(marks):
    return [(mark.target, mark.positive, mark.region.box) for mark in marks]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_as_people_save_them(read, encoding, newline):
    expected = [("road", True, (55, 20, 25, 60)), ("road", False, (0, 0, 31, 31))]
    as_json = json.dumps({"samples": CLEAN}, indent="\t", ensure_ascii=False)
    for text, name in ((as_json, "a.JSON"), (AS_YAML, "a.yml")):
        assert facts(read(text.replace("\n", newline), name, encoding)) == expected


def test_an_episode_is_a_samples_file_and_names_keep_their_zeros(read, tmp_path):
    save(tmp_path / "color/0010_001.jpg", scene())
    save(tmp_path / "thermal/0010_001.png", scene()[..., 0])
    episode = "- target: no\n  score: [x]\n  samples:\n  - {frame: 0010_001, mask: mask.png}"
    marks = read(episode, "a.yaml")
    assert facts(marks) == [("no", True, (48, 0, 40, 120)), ("no", False, (0, 0, 160, 120))]
    assert np.array_equal(marks[0].frame.thermal, scene()[..., 0])


def test_a_labelled_mask_is_one_sample_and_depth_can_be_named(read, tmp_path):
    save(tmp_path / "far.png", np.full((12, 16), 2500, np.uint16))
    entry = {"image": "shots/straße 1.png", "depth": "far.png", "mask": "mask.png"}
    (mark,) = read([{**entry, "positive": False, "target": "car"}])
    assert (facts([mark]), mark.frame.depth.max()) == ([("car", False, (48, 0, 40, 120))], 2.5)


def test_two_spellings_of_a_name_are_one_target(read):
    names = ["Road", " road", "for\u00eat", "fore\u0302t"]
    marks = read([CLEAN[0] | {"target": name} for name in names])
    assert [mark.target for mark in marks] == ["road", "road", "forêt", "forêt"]


def test_frames_of_a_video_and_a_bag(read, tmp_path):
    write_video(tmp_path / "a.mp4")
    write_bag(tmp_path / "bag")
    video, bag = read(
        [{"image": name, "frame": 7, "label": "positive"} for name in ("a.mp4", "bag")]
    )
    assert np.abs(video.frame.color.astype(int) - scene(7)).mean() < 4
    assert np.array_equal(bag.frame.color, scene(7))
    with pytest.raises(MediaError, match="no frame 12"):
        read([{"image": "a.mp4", "frame": 12, "label": "positive"}])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"bbox": [1, 2, 3, 4]}, "not 'bbox'"),
        ({"box": [1, 2, 3]}, r"box must be \[x, y, width, height\]"),
        ({"box": None}, "box has no value"),
        ({"box": [1, 2, "3,5", 4]}, "a number"),
        ({"box": [0.1, 0.2, 0.3, 0.4]}, "pixels"),
        ({"box": [500, 2, 3, 4]}, "covers no pixel"),
        ({"label": "raod"}, "positive or negative"),
        ({"positive": False}, "contradict"),
        ({"mask": "mask.png"}, "only one of"),
        ({"image": "absent.png"}, "No such file"),
        ({"image": "shots\tab.png"}, "backslash"),
        ({"image": "a.mp4"}, "give a frame"),
    ],
)
def test_a_mistake_is_named_with_its_place(read, change, cause):
    with pytest.raises(MediaError, match=f"samples.json, sample 2: .*{cause}"):
        read([CLEAN[0], CLEAN[0] | change])


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("", "a.yaml", "no samples"),
        ("[{}", "a.json", "not valid JSON.*line 1"),
        ("a: [\n", "a.yaml", "not valid YAML.*line 2"),
        ('{"box": 1, "box": 2}', "a.json", "twice"),
        ("- label: positive\n  label: negative", "a.yaml", "twice"),
        ("- image: mask.png\n  box: [1, 2, 3, 4]", "a.yaml", "needs a label"),
        ("[" * 100_000, "a.json", "nested too deeply"),
        ("- " * 5000 + "x", "a.yaml", "nested too deeply"),
        ("#" * 3_000_000, "a.yaml", "over the limit"),
        ("- &s {image: absent.png}\n" + "- *s\n" * 2000, "a.yaml", "at most 2000"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_that_is_no_list_of_samples(read, text, name, cause):
    with pytest.raises(MediaError, match=cause):
        read(text, name)


def test_aliases_that_stand_for_a_huge_value_are_never_expanded(read):
    levels = "".join(f"  - &n{n + 1} [{', '.join([f'*n{n}'] * 9)}]\n" for n in range(30))
    for key in ("box", "polygon", "label", "target", "mask"):
        text = f"image: mask.png\nnote:\n  - &n0 [1, 2]\n{levels}{key}: *n30"
        with pytest.raises(MediaError, match="must be") as refusal:
            read(text, "a.yaml")
        assert len(str(refusal.value)) < 1000
