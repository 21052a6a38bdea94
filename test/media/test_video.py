import struct

import numpy as np
import pytest
from footage import cut, scene, write_video

from roadseg_ros import MediaError
from roadseg_ros.media.recording import open_recording
from roadseg_ros.media.video import VIDEO_CODECS, VideoWriter


def nearest_scene(image):
    return min(range(20), key=lambda index: np.abs(scene(index).astype(int) - image).mean())


@pytest.mark.parametrize("suffix", VIDEO_CODECS)
def test_a_written_video_reads_back_frame_for_frame(tmp_path, caplog, suffix):
    path = tmp_path / f"Flug über 12:30 %d{suffix.upper()}"
    with VideoWriter(path, 29.97002997) as writer:
        for index in range(8):
            writer.write(scene(index))
    with open_recording(path) as recording:
        assert (recording.count, recording.rate) == (8, pytest.approx(29.97, abs=0.01))
        shots = list(recording.shots())
    assert [nearest_scene(shot.frame.color) for shot in shots] == list(range(8))
    assert [shot.frame.stamp for shot in shots] == pytest.approx(np.arange(8) / 29.97, abs=1e-3)
    assert not caplog.messages


def test_odd_and_changing_sizes_lose_no_frame(tmp_path):
    with VideoWriter(tmp_path / "odd.mp4", 10) as writer:
        writer.write(scene()[:99, :151])
        writer.write(scene())
    with open_recording(tmp_path / "odd.mp4") as recording:
        assert [frame.size for frame in recording] == [(152, 100)] * 2


def test_seeking_finds_the_frame(tmp_path):
    with open_recording(write_video(tmp_path / "a.mp4", 20)) as recording:
        for index in (15, 3, 19, 0, 13):
            shot = next(recording.shots(index))
            assert (shot.index, nearest_scene(shot.frame.color)) == (index, index)


@pytest.mark.parametrize("suffix", [".avi", ".mkv"])
def test_a_truncated_video_gives_its_frames_and_says_so(tmp_path, caplog, suffix):
    with open_recording(cut(write_video(tmp_path / f"a{suffix}", 60), 0.6)) as recording:
        assert 20 < len(list(recording)) < 45
    assert "truncated" in caplog.text


def test_a_trimmed_video_is_not_called_truncated(tmp_path, caplog):
    path = write_video(tmp_path / "a.mp4", 20)
    data = bytearray(path.read_bytes())
    struct.pack_into(">I", data, data.index(b"elst") + 12, 500)
    path.write_bytes(data)
    with open_recording(path) as recording:
        assert (recording.count, len(list(recording))) == (20, 10)
    assert not caplog.messages


def test_an_mp4_without_its_index_is_named_as_such(tmp_path):
    with pytest.raises(MediaError, match="truncated before its index"):
        open_recording(cut(write_video(tmp_path / "a.mp4"), 0.5))


def test_a_video_shot_on_its_side_is_turned_upright(tmp_path):
    path = write_video(tmp_path / "a.mp4")
    data = bytearray(path.read_bytes())
    matrix = data.index(b"tkhd") + 44
    struct.pack_into(">5i", data, matrix, 0, 65536, 0, -65536, 0)
    path.write_bytes(data)
    with open_recording(path) as recording:
        assert next(iter(recording)).size == (120, 160)


def test_other_files_are_refused(tmp_path):
    (tmp_path / "notes.mp4").write_text("not a video")
    with pytest.raises(MediaError, match="not a picture, a video or a bag"):
        open_recording(tmp_path / "notes.mp4")
    with pytest.raises(MediaError, match=r"must end in one of \.mp4"):
        VideoWriter(tmp_path / "out.gif", 10)
