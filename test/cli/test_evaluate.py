import json

import cv2
import numpy as np
import pytest
from scenes import ASPHALT, GRASS_BOX, ROAD_BOX, scene, stripe, taught

from roadseg_ros import Model
from roadseg_ros.cli import main

LEFTS = {"a": 240, "b": 100, "c": 400}


def write_set(pictures, masks):
    for folder in (pictures, masks):
        folder.mkdir(parents=True)
    for name, left in LEFTS.items():
        cv2.imwrite(str(pictures / f"{name}.png"), scene((left, left + 160, ASPHALT)))
        # Half of c's road is left out of its truth, so that one score is known to be a half.
        truth = stripe(left, left + (80 if name == "c" else 160))
        cv2.imwrite(str(masks / f"{name}.png"), truth.astype(np.uint8))


@pytest.fixture
def flight(tmp_path):
    folder = tmp_path / "sets/flight"
    write_set(folder / "color", folder / "masks/road")
    samples = [
        {"frame": "a", "label": "positive", "box": ROAD_BOX},
        {"frame": "a", "label": "negative", "box": GRASS_BOX},
    ]
    episodes = [{"target": "road", "samples": samples, "score": ["b", "c"]}]
    (folder / "episodes.json").write_text(json.dumps(episodes), encoding="utf-8-sig")
    return folder


def report_of(tmp_path, *arguments):
    assert main([*map(str, arguments), "--json", str(tmp_path / "report.json")]) == 0
    return json.loads((tmp_path / "report.json").read_text())


def test_a_folder_of_sets_gives_a_table_a_report_and_a_sheet(flight, tmp_path, capsys):
    report = report_of(tmp_path, "evaluate", flight.parent, "--sheet", tmp_path / "worst.png")
    ious = {row["frame"]: row["iou"] for row in report["sets"][0]["scores"]}
    assert ious == pytest.approx({"b": 1, "c": 0.5}, abs=0.05)
    assert f"{report['mean']['iou']:.3f}" in capsys.readouterr().out
    sheet = cv2.imread(str(tmp_path / "worst.png"))
    blue, green, red = sheet[150, 325].tolist()
    assert red > 1.5 * max(blue, green)


@pytest.mark.parametrize(("with_model", "scored"), [(False, ["b", "c"]), (True, ["a", "b", "c"])])
def test_own_pictures_and_masks_need_no_episodes(tmp_path, with_model, scored):
    write_set(tmp_path / "pictures", tmp_path / "truth")
    taught(Model()).save(tmp_path / "site.npz")
    model = ["--model", tmp_path / "site.npz"] if with_model else []
    arguments = ["evaluate", tmp_path / "pictures", "--masks", tmp_path / "truth", *model]
    rows = report_of(tmp_path, *arguments)["sets"][0]["scores"]
    assert [row["frame"] for row in rows] == scored
    assert rows[-2]["iou"] > 0.9


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "masks/road/b.png").unlink(), "no mask named 'b'"),
        (lambda folder: (folder / "color/a.png").unlink(), "no picture named 'a'"),
        (lambda folder: (folder / "episodes.json").write_text("[{}]"), "has no 'target'"),
        (lambda folder: cv2.imwrite(str(folder / "masks/road/b.png"), np.ones((4, 4))), "is 4x4"),
    ],
)
def test_a_broken_set_is_named_in_one_line(flight, capsys, damage, cause):
    damage(flight)
    capsys.readouterr()
    assert main(["evaluate", str(flight)]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(("method", "grid"), [("hs", (5, 5)), ("adaptive", (5, 4))])
def test_tuning_rescues_a_bad_setting(flight, tmp_path, method, grid):
    Model(
        method,
        **{"hs": {"hue_bins": 2, "saturation_bins": 2}, "adaptive": {"threshold": 0.98}}[method],
    ).save(tmp_path / "bad.npz")
    outputs = ["--plot", tmp_path / "search.png", "-o", tmp_path / "tuned.npz"]
    report = report_of(tmp_path, "tune", flight, "--model", tmp_path / "bad.npz", *outputs)
    assert np.shape(report["searches"][0]["scores"]) == grid
    assert report["iou"] > report["iou_before"]
    assert report["best"].items() <= Model.load(tmp_path / "tuned.npz").settings.items()
    assert cv2.imread(str(tmp_path / "search.png")).std() > 10
