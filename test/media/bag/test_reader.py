import shutil
import sqlite3
import struct
from contextlib import closing

import numpy as np
import pytest
from footage import LATENCY, PERIOD, START, cut, scene, write_bag

from roadseg_ros import MediaError
from roadseg_ros.media.bag import BagReader
from roadseg_ros.media.recording import open_recording

FORMS = [
    ("mcap", None),
    ("mcap", "STORAGE"),
    ("mcap", "FILE"),
    ("mcap", "MESSAGE"),
    ("sqlite3", None),
    ("sqlite3", "FILE"),
    ("sqlite3", "MESSAGE"),
    ("ros1", None),
    ("ros1", "LZ4"),
    ("ros1", "BZ2"),
]


def make(tmp_path, storage, compression, count=12, **options):
    path = tmp_path / ("flight.bag" if storage == "ros1" else "flight")
    return write_bag(path, range(count), storage, compression, **options)


def data_file(bag):
    return bag if bag.is_file() else next(bag.glob("flight.*"))


def exact_frames(path, start=0):
    """How many frames there are, each having been checked against what was recorded."""
    with open_recording(path) as recording:
        shots = list(recording.shots(start))
    for index, shot in enumerate(shots, start):
        assert np.array_equal(shot.frame.color, scene(index))
        assert (shot.index, shot.frame_id) == (index, "gimbal")
        assert (shot.stamp, shot.recorded) == (START + index * PERIOD, shot.stamp + LATENCY)
    return len(shots)


@pytest.mark.parametrize(("storage", "compression"), FORMS)
def test_every_form_gives_the_recorded_frames(tmp_path, caplog, storage, compression):
    bag = make(tmp_path, storage, compression)
    assert exact_frames(bag) == 12
    (bag.parent / "flight" / "metadata.yaml").unlink(missing_ok=True)
    assert exact_frames(bag) == exact_frames(data_file(bag)) == 12
    assert exact_frames(bag, start=9) == 3
    assert not caplog.messages


@pytest.mark.parametrize(("storage", "compression"), FORMS)
def test_a_truncated_bag_gives_the_frames_it_has(tmp_path, caplog, storage, compression):
    bag = make(tmp_path, storage, compression, count=40)
    cut(data_file(bag), 0.6)
    # bzip2 gives nothing of a block, 900 kB, until it has all of it.
    assert (15 if compression == "BZ2" else 19) <= exact_frames(bag) <= 25
    assert "truncated" in caplog.text
    assert exact_frames(bag, start=10) > 4


@pytest.mark.parametrize("storage", ["mcap", "sqlite3", "ros1"])
def test_a_bag_cut_or_damaged_anywhere_gives_frames_or_our_error(tmp_path, storage):
    file = data_file(make(tmp_path, storage, None, count=3))
    whole, random, outcomes = file.read_bytes(), np.random.default_rng(0), set()
    for case in range(120):
        data = bytearray(whole[: int(len(whole) * random.random() ** 3)] if case % 2 else whole)
        for place in random.integers(-2000, 2000, 0 if case % 2 else 6):
            data[place] = random.integers(256)
        file.write_bytes(data)
        try:
            with open_recording(file) as recording:
                outcomes.add(bool(list(recording)))
        except MediaError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_a_record_that_claims_to_be_huge_is_not_believed(tmp_path):
    file = tmp_path / "huge.mcap"
    file.write_bytes(b"\x89MCAP0\r\n" + struct.pack("<BQ", 1, 2**60) + bytes(100))
    with pytest.raises(MediaError, match="no Image or CompressedImage messages"):
        open_recording(file)


def test_split_files_are_read_in_natural_order_and_an_empty_last_one_is_reported(tmp_path, caplog):
    bag = tmp_path / "split"
    bag.mkdir()
    for part in range(11):
        source = write_bag(tmp_path / f"part{part}", [2 * part, 2 * part + 1])
        shutil.move(source / f"part{part}.mcap", bag / f"split_{part}.mcap")
    (bag / "split_11.mcap").touch()
    assert exact_frames(bag) == 22
    assert "split_11.mcap is left out" in caplog.text


def test_seeking_back_and_forth_finds_the_same_frames(tmp_path):
    with open_recording(make(tmp_path, "mcap", None, count=30)) as recording:
        assert (recording.count, recording.rate) == (30, pytest.approx(20))
        for index in (20, 3, 29, 0, 21):
            assert np.array_equal(next(recording.shots(index)).frame.color, scene(index))


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
def test_a_path_is_never_taken_for_a_url(tmp_path, caplog, storage):
    bag = make(tmp_path, storage, None).rename(tmp_path / "Flüge #2 100%25?")
    assert exact_frames(bag) == 12
    assert not caplog.messages


def test_messages_still_in_sqlites_log_are_read(tmp_path):
    first, later = (write_bag(tmp_path / n, r, "sqlite3") for n, r in (("a", [0]), ("b", [1, 2])))
    with closing(sqlite3.connect(first / "a.db3")) as recorder:
        recorder.execute("PRAGMA journal_mode = WAL")
        recorder.execute("ATTACH ? AS later", [str(later / "b.db3")])
        recorder.execute(
            "INSERT INTO messages SELECT NULL, topic_id, timestamp, data FROM later.messages"
        )
        recorder.commit()
        crashed = shutil.copytree(first, tmp_path / "crashed")
    assert exact_frames(crashed) == 3


def test_a_humble_bag_without_definitions_is_read(tmp_path):
    bag = make(tmp_path, "sqlite3", None)
    with closing(sqlite3.connect(data_file(bag))) as database:
        database.executescript("DROP TABLE message_definitions; UPDATE schema SET schema_version=3")
    assert exact_frames(bag) == 12


def test_one_of_several_image_topics_must_be_named(tmp_path):
    bag = make(tmp_path, "mcap", None, topics=("/front/image", "/down/compressed"))
    with pytest.raises(MediaError, match="/front/image, /down/compressed: choose one with --topic"):
        open_recording(bag)
    with pytest.raises(MediaError, match="on /note, only on /front/image"):
        open_recording(bag, "/note")
    with open_recording(bag, "down/compressed") as recording:
        assert np.array_equal(list(recording)[5].color, scene(5))


@pytest.mark.parametrize("storage", ["mcap", "sqlite3", "ros1"])
def test_other_topics_come_in_the_order_recorded(tmp_path, storage):
    with BagReader(make(tmp_path, storage, None, count=3)) as bag:
        assert (bag.topics["/note"].type, bag.topics["/note"].count) == ("std_msgs/msg/String", 3)
        notes = [entry.message.data for entry in bag.messages(["/note"])]
        assert notes == ["frame 0", "frame 1", "frame 2"]
        assert list(bag.messages(["/absent"])) == []
