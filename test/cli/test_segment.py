import csv
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from footage import (
    GRASS_BOX,
    LATENCY,
    PERIOD,
    PERSON_BOX,
    ROAD_BOX,
    START,
    cut,
    iou,
    load,
    road_mask,
    save,
    scene,
    write_bag,
    write_video,
)
from rosbags.highlevel import AnyReader

from roadseg_ros import Model, Segmenter
from roadseg_ros.media.bag.output import STATUS_DEFINITION
from roadseg_ros.media.recording import open_recording

pytestmark = pytest.mark.usefixtures("site")


def rows(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def messages(path, topic):
    with AnyReader([Path(path)]) as bag:
        entries = bag.messages([c for c in bag.connections if c.topic == f"/roadseg/{topic}"])
        return [(time, bag.deserialize(data, c.msgtype)) for c, time, data in entries]


def test_a_picture_gives_the_librarys_mask(roadseg, site, tmp_path):
    save(tmp_path / "Überflug 1.PNG", scene(4))
    roadseg("segment", "site.npz", "Überflug 1.PNG", "-o", "m.png", "--probability", "p.png")
    result = Segmenter(site).segment(scene(4))
    assert np.array_equal(load(tmp_path / "m.png"), result.mask)
    assert np.array_equal(load(tmp_path / "p.png"), result.probability)
    assert iou(result.mask, road_mask(4)) > 0.85


def test_a_bag_gives_the_librarys_results_with_its_stamps(roadseg, site, tmp_path):
    write_bag(tmp_path / "flight", range(6))
    outputs = ["-o", "masks", "-o", "out.mcap", "-o", "out.csv", "--bag", "bag"]
    assert "6 frames" in roadseg("segment", "site.npz", "flight", *outputs).out
    segmenter = Segmenter(site)
    for index, (recorded, mask) in enumerate(messages("out.mcap", "mask")):
        expected, stamp = segmenter.segment(scene(index)).mask, mask.header.stamp
        assert np.array_equal(mask.data.reshape(120, 160), expected)
        assert np.array_equal(load(tmp_path / f"masks/{index:06d}.png"), expected)
        assert stamp.sec * 10**9 + stamp.nanosec == START + index * PERIOD == recorded - LATENCY
        assert (mask.header.frame_id, mask.encoding) == ("gimbal", "mono8")
    for topic in ("mask", "probability", "status", "overlay/compressed"):
        assert len(messages("bag", topic)) == len(messages("out.mcap", topic)) == 6
    row, status = rows("out.csv")[1], messages("bag", "status")[1][1]
    assert (row["stamp"], row["trusted"], status.trusted) == ("1700000000.173456789", "1", True)
    assert float(row["road_share"]) == pytest.approx(0.25, abs=0.04)
    assert not list(tmp_path.glob("*partial*"))


def test_the_bags_status_is_the_nodes():
    text = (Path(__file__).parents[2] / "msg/Status.msg").read_text()
    fields = [line.partition("#")[0].split() for line in text.splitlines()]
    assert list(filter(None, fields)) == [line.split() for line in STATUS_DEFINITION.splitlines()]


def test_a_video_gives_an_overlay_of_every_frame(roadseg, tmp_path):
    roadseg(
        "segment", "site.npz", write_video(tmp_path / "a.mp4"), "-o", "out/o.mp4", "--style=cutout"
    )
    with open_recording("out/o.mp4") as overlay:
        frames = list(overlay)
        assert (len(frames), overlay.rate) == (12, 20)
    assert iou(frames[11].color.max(axis=2) > 75, road_mask(11)) > 0.8


def test_several_targets_give_labels_and_shares(roadseg, tmp_path):
    model = Model()
    model.add_sample(scene(), box=ROAD_BOX)
    model.add_sample(scene(), box=PERSON_BOX, target="person")
    for target in model.targets:
        model.add_sample(scene(), box=GRASS_BOX, positive=False, target=target)
    model.save("two.npz")
    save(tmp_path / "in/=1+1.png", scene())
    roadseg("segment", "two.npz", "in", "--labels", "labels", "--csv", "t.csv", "--bag", "bag")
    labels = load(tmp_path / "labels/=1+1.png")
    assert (labels[60, 10], labels[60, 68], labels[100, 140]) == (0, 1, 2)
    assert np.array_equal(messages("bag", "labels")[0][1].data, labels.ravel())
    (row,) = rows("t.csv")
    assert row["name"] == "'=1+1"
    assert float(row["share_of_person"]) == pytest.approx((labels == 2).mean(), abs=0.005)


def test_frames_that_cannot_be_trusted_are_counted(roadseg, tmp_path):
    save(tmp_path / "in/1.png", scene())
    save(tmp_path / "in/2.png", scene()[..., 1])
    warning = roadseg("segment", "site.npz", "in", "-o", "t.csv").err
    assert "1 of 2 frames cannot be trusted: the stream is grey" in warning
    assert [row["trusted"] for row in rows("t.csv")] == ["1", "0"]


def test_a_truncated_video_ends_well_and_says_so(roadseg, tmp_path):
    cut(write_video(tmp_path / "a.avi", 40), 0.6)
    assert "truncated" in roadseg("segment", "site.npz", "a.avi", "-o", "t.csv").err
    assert 10 < len(rows("t.csv")) < 30


@pytest.mark.parametrize("output", ["-o=masks", "-o=o.mp4", "-o=t.csv", "-o=b.mcap", "--bag=bag"])
def test_nothing_is_overwritten_unasked(roadseg, tmp_path, output):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    write_video(tmp_path / "a.mp4", 2)
    write_video(tmp_path / "b.mp4", 3)
    roadseg("segment", "site.npz", "a.mp4", output)
    before = contents()
    roadseg("segment", "site.npz", "b.mp4", output, fails="--overwrite")
    assert contents() == before
    roadseg("segment", "site.npz", "b.mp4", output, "--overwrite")
    assert contents() != before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["in", "-o", "in"], "holds the input"),
        (["in", "-o", "in/1.png"], "holds the input"),
        (["in/1.png", "-o", "in"], "holds the input"),
        (["a.mp4", "-o", "./a.mp4"], "holds the input"),
        (["a.mp4", "--csv", "site.npz"], "holds the input"),
        (["bag", "--bag", "bag"], "holds the input"),
        (["bag", "-o", "bag/masks.mcap"], "holds the input"),
        (["bag/bag.mcap", "--bag", "bag"], "holds the input"),
        (["a.mp4", "-o", "x", "--labels", "x"], "two outputs"),
        (["a.mp4", "-o", "one.png"], "several frames"),
        (["a.mp4", "--labels", "l.mp4"], "would blur"),
        (["a.mp4", "-o", "o.gif"], "name a folder"),
        (["a.mp4"], "nothing to write"),
        (["a.mp4", "-o", "x", "--topic", "/image"], "not a bag"),
        (["site.npz", "-o", "x"], "not a picture, a video or a bag"),
    ],
)
def test_refusals_hold_even_with_overwrite(roadseg, tmp_path, arguments, cause):
    save(tmp_path / "in/1.png", scene())
    write_video(tmp_path / "a.mp4", 2)
    write_bag(tmp_path / "bag", [0])
    roadseg("segment", "site.npz", *arguments, "--overwrite", fails=cause)


def test_an_empty_model_is_refused(roadseg, tmp_path):
    Model().save("empty.npz")
    picture = save(tmp_path / "a.png", scene())
    roadseg("segment", "empty.npz", picture, "-o", "m.png", fails="no positive sample")


def long_run(tmp_path, *outputs, **options):
    picture = save(tmp_path / "in/0.png", scene())
    for index in range(1, 3000):
        (tmp_path / f"in/{index}.png").hardlink_to(picture)
    command = [sys.executable, "-m", "roadseg_ros.cli", "segment", "site.npz", "in", *outputs]
    return subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_leaves_every_output_usable(tmp_path, how):
    with long_run(tmp_path, "-o=masks", "-o=o.mp4", "-o=t.csv", "--bag=bag") as process:
        deadline = time.monotonic() + 60
        while not (tmp_path / "masks/5.png").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        process.send_signal(how)
        assert process.communicate(timeout=60)[1].endswith("roadseg: interrupted\n")
    count = len(rows(tmp_path / "t.csv"))
    assert (process.returncode, 5 < count < 3000) == (130, True)
    assert [load(path).shape for path in (tmp_path / "masks").iterdir()] == [(120, 160)] * count
    assert len(messages(tmp_path / "bag", "mask")) == count
    assert len(list(open_recording(tmp_path / "o.mp4"))) == count


@pytest.mark.parametrize("output", ["-o=o.mp4", "-o=o.avi", "-o=t.csv", "--bag=bag"])
def test_a_disk_that_takes_no_more_is_an_error(tmp_path, output):
    resource = pytest.importorskip("resource")
    write_video(tmp_path / "a.mp4", 60)
    done = subprocess.run(
        [sys.executable, "-B", "-m", "roadseg_ros.cli", "segment", "site.npz", "a.mp4", output],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=60,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
    )
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("roadseg: error:")
