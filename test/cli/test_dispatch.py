import subprocess
import sys

import pytest
from footage import write_bag, write_video

from roadseg_ros.cli.dispatch import COMMANDS
from roadseg_ros.settings import SETTINGS

WITHOUT = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[1].split(",")))
from roadseg_ros.cli import main
sys.exit(main(sys.argv[2:]))
"""


def run_without(modules, *arguments, cwd):
    command = [sys.executable, "-c", WITHOUT, modules, *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=60)


def test_help_lists_every_command(roadseg):
    assert all(name in roadseg().out for name in COMMANDS)


@pytest.mark.parametrize("command", ["learn", "segment", "teach"])
def test_every_setting_is_a_flag(roadseg, command):
    text = roadseg(command, "--help").out
    assert all(f"--{name.replace('_', '-')}" in text for name in SETTINGS)


def test_a_mistyped_command_line_gets_one_line(roadseg):
    assert roadseg("segmnet", fails="invalid choice").code == 2
    roadseg("learn", fails="-o/--output")


def test_a_name_cannot_break_the_line(roadseg):
    roadseg("segment", "general", "a\nb\x1b[2J.mp4", "-o", "out", fails="no file or folder a b")


def test_a_video_needs_neither_ros_nor_the_other_formats_libraries(tmp_path):
    write_video(tmp_path / "a.mp4", 2)
    absent = "rclpy,rosbags,aiohttp,yaml"
    done = run_without(absent, "segment", "general", "a.mp4", "-o", "out", cwd=tmp_path)
    assert (done.returncode, len(list((tmp_path / "out").iterdir()))) == (0, 2)


def test_a_terminal_that_lacks_a_names_letters_is_no_error(tmp_path, site, monkeypatch):
    (tmp_path / "site.npz").rename(tmp_path / "道.npz")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert run_without("rclpy", "inspect", "道.npz", cwd=tmp_path).stdout.startswith("\\u9053.npz")


def test_a_missing_library_is_named_with_its_cure(tmp_path):
    write_bag(tmp_path / "bag", [0])
    done = run_without("rosbags", "segment", "general", "bag", "-o", "out", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "pip install rosbags" in done.stderr
    assert "--live needs ROS" in run_without("rclpy", "teach", "--live", cwd=tmp_path).stderr
