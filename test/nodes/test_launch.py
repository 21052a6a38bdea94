"""Runs the launch files with the real `ros2 launch`, where there is one."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from roadseg_ros.msg import ModelInfo, RoadState
from scenes import scene
from sensor_msgs.msg import CompressedImage

from roadseg_ros.nodes.harness import compressed_message, wait_until

pytest.importorskip("launch_ros", reason="launch_ros comes only with an installed ROS 2")

# Stands in for `ros2 bag`: notes its arguments, and plays until told to end.
NOTING_ROS2 = """\
#!{python}
import json, pathlib, signal, sys, time
signal.signal(signal.SIGINT, lambda *_: sys.exit())
here = pathlib.Path(__file__).parent
(here / sys.argv[2]).write_text(json.dumps(sys.argv[3:]))
for _ in range(1200):
    if sys.argv[2] == "play" and (here / "end").exists():
        break
    time.sleep(0.05)
"""


@contextmanager
def launched(file, folder, **arguments):
    command = [shutil.which("ros2"), "launch", "roadseg_ros", file]
    command += [f"{name}:={value}" for name, value in arguments.items()]
    environment = {**os.environ, "PATH": f"{folder}:{os.environ['PATH']}"}
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            command, stdout=log, stderr=log, env=environment, start_new_session=True
        )
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)  # as Ctrl-C in a terminal does
        process.wait(60)
        print((folder / "log").read_text())
    assert "Traceback" not in (folder / "log").read_text()


def test_the_drone_file_wires_both_nodes_and_respawns(graph, tmp_path):
    parameters = tmp_path / "my parameters.yaml"
    parameters.write_text(
        "/**/roadseg:\n  ros__parameters:\n    model: asphalt\n    threshold: 0.7\n"
    )
    arguments = {"topic": "cam/raw", "transport": "compressed", "model": "brick", "mapper": "true"}
    roads = graph.listen(RoadState, "road_mapper/road")
    infos = graph.listen(ModelInfo, "roadseg/model", latched=True)
    with launched(
        "drone.launch.py", tmp_path, namespace=graph.namespace, params_file=parameters, **arguments
    ):
        camera = graph.publisher(CompressedImage, "cam/raw/compressed")
        frame = compressed_message(scene(), 77)
        wait_until(lambda: camera.publish(frame) or 77 in [r.header.stamp.sec for r in list(roads)])
        assert graph.node.count_subscribers("cam/camera_info") == 1
        assert wait_until(lambda: infos)[0].source == "brick"
        assert graph.get_parameter("roadseg", "threshold") == 0.7
        started = re.search(r"segmenter-1.*pid \[(\d+)", (tmp_path / "log").read_text())
        infos.clear()
        os.kill(int(started[1]), signal.SIGKILL)
        wait_until(lambda: infos, "the node to be started again")
    assert (tmp_path / "log").read_text().count("process has finished cleanly") == 2


def test_a_missing_parameter_file_stops_the_launch(tmp_path):
    with launched("drone.launch.py", tmp_path, params_file="typo.yaml") as process:
        assert process.wait(60) != 0
    assert "there is no params_file typo.yaml" in (tmp_path / "log").read_text()


def test_the_bag_file_plays_records_and_ends_with_the_bag(graph, tmp_path):
    (tmp_path / "ros2").write_text(NOTING_ROS2.format(python=sys.executable))
    (tmp_path / "ros2").chmod(0o755)
    bag, output = tmp_path / "a flight", tmp_path / "masks"
    arguments = {"bag": bag, "record": output, "rate": 2, "mapper": "true"}
    with launched("bag.launch.py", tmp_path, namespace=graph.namespace, **arguments) as process:
        assert graph.get_parameter("roadseg", "resume") is False
        assert graph.get_parameter("roadseg", "use_sim_time")
        assert graph.get_parameter("road_mapper", "use_sim_time")
        (tmp_path / "end").touch()
        assert process.wait(60) == 0
    play, record = (json.loads((tmp_path / v).read_text()) for v in ("play", "record"))
    assert play[:2] == [str(bag), "--clock"]
    assert play[play.index("--rate") + 1] == "2"
    assert record[-2:] == ["--output", str(output)]
    pattern = record[record.index("--regex") + 1]
    topics = ["/roadseg/mask", "/a/roadseg/status", "/a/road_mapper/grid", "/a/roadseg/overlay"]
    assert [bool(re.search(pattern, topic)) for topic in topics] == [True, True, True, False]
