import re
import subprocess
import sys

import cv2
from scenes import scene

from roadseg_ros import Model
from roadseg_ros.media.recording import open_recording


def demo(*arguments):
    command = [sys.executable, "-m", "roadseg_ros.nodes.demo", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def test_teaches_a_generated_flight_and_writes_what_it_saw(tmp_path):
    done = demo("--seconds", 1, "-o", tmp_path)
    assert done.returncode == 0, done.stderr
    assert float(re.search(r"after the first boxes: ([\d.]+)", done.stdout)[1]) > 0.75
    assert next((tmp_path / "flight").glob("*.mcap")).stat().st_size > 10**6
    assert len(list(open_recording(tmp_path / "overlay.mp4"))) == 10
    assert cv2.imread(str(tmp_path / "before_after.jpg")).shape[1] > 1400
    assert "is not empty" in demo("-o", tmp_path).stderr


def test_teaches_the_given_boxes_on_a_users_folder(tmp_path):
    for index in range(3):
        cv2.imwrite(str(tmp_path / f"{index}.png"), scene(seed=index))
    boxes = "--road", "290,100,50,50", "--background", "30,100,50,50,2"
    done = demo(tmp_path, *boxes, "-o", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    assert [s.positive for s in Model.load(tmp_path / "out/model.npz").samples] == [True, False]
