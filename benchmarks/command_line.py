"""`roadseg segment` beside plain decoding and encoding; each command's time and memory.

scripts/env python benchmarks/command_line.py [--hour]

With --hour, only the memory is measured, on an hour of video. That takes many minutes.
"""

import io
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stderr, redirect_stdout
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
from road_sets import print_head, print_row

from roadseg_ros import Model, Segmenter
from roadseg_ros.cli import main as roadseg
from roadseg_ros.media.bag import BagReader, BagWriter
from roadseg_ros.media.overlay import draw_overlay
from roadseg_ros.media.pictures import encode_picture
from roadseg_ros.media.video import VideoWriter
from roadseg_ros.synthetic import Flight, pick_boxes

FRAMES, DISTINCT, RATE = 120, 6, 30
FULL_HD, EIGHT_K = (1920, 1080), (7680, 4320)


def there_and_back(images, count=FRAMES):
    return islice(cycle([*images, *images[-2:0:-1]]), count)


def write_video(path, images, count):
    with VideoWriter(path, RATE) as video:
        for image in there_and_back(images, count):
            video.write(image)


def write_inputs(images, boxes):
    write_video("flight.mp4", images, FRAMES)
    Path("pictures").mkdir()
    with BagWriter(Path("flight"), compress=False) as bag:
        for index, jpeg in enumerate(there_and_back([encode_picture(i, ".jpg") for i in images])):
            Path(f"pictures/{index}.jpg").write_bytes(jpeg)
            stamp = index * 10**9 // RATE
            bag.write("/image/compressed", stamp, bag.jpeg(bag.header(stamp), jpeg))
    cv2.imwrite("8k.jpg", cv2.resize(images[0], EIGHT_K))
    samples = [
        {"image": "pictures/0.jpg", "box": box, "positive": positive} for box, positive in boxes
    ]
    large = [s | {"image": "8k.jpg", "box": [4 * side for side in s["box"]]} for s in samples]
    many = [samples[n % 8] | {"image": "flight.mp4", "frame": n // 5} for n in range(500)]
    for name, listed in (("8", samples), ("8k", large), ("500", many)):
        Path(f"{name}.json").write_text(json.dumps(listed))


def plain_video():
    capture = cv2.VideoCapture("flight.mp4")
    while (read := capture.read())[0]:
        yield read[1]


def plain_pictures():
    return (cv2.imread(f"pictures/{index}.jpg") for index in range(FRAMES))


def plain_bag():
    with BagReader(Path("flight")) as bag:
        for entry in bag.messages(["/image/compressed"]):
            yield cv2.imdecode(entry.message.data, cv2.IMREAD_COLOR)


def write_masks(outputs):
    for index, (mask, _, _) in enumerate(outputs):
        cv2.imwrite(f"masks/{index}.png", mask)


def write_overlay(outputs):
    video = cv2.VideoWriter("overlay.mp4", cv2.VideoWriter_fourcc(*"mp4v"), RATE, FULL_HD)
    for _, _, overlay in outputs:
        video.write(overlay)
    video.release()


def write_bag(outputs):
    with tempfile.TemporaryDirectory(dir=".") as folder, BagWriter(Path(folder, "bag")) as bag:
        for stamp, (mask, probability, overlay) in enumerate(outputs):
            header = bag.header(stamp)
            bag.write("/mask", stamp, bag.image(header, mask))
            bag.write("/probability", stamp, bag.image(header, probability))
            bag.write("/overlay", stamp, bag.jpeg(header, encode_picture(overlay, ".jpg")))


def seconds(work, *arguments):
    """On the clock and of the processor."""
    start = np.array([time.perf_counter(), time.process_time()])
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        assert not work(*arguments)
    return np.array([time.perf_counter(), time.process_time()]) - start


def compare_speed(images):
    """The plain loop decodes each frame, and encodes outputs that were computed beforehand."""
    segmenter, ready = Segmenter(Model.load("8.npz")), []
    for image in images:
        result = segmenter.segment(image)
        ready.append((result.mask, result.probability, draw_overlay(image, result)))
    titles = ("plain loop, fps", "`segment`, fps", "ratio", "CPU ms a frame, plain and `segment`")
    print_head("1080p", *titles)
    for name, source, decode, output, encode in (
        ("video to masks", "flight.mp4", plain_video, "masks", write_masks),
        ("video to overlay video", "flight.mp4", plain_video, "overlay.mp4", write_overlay),
        ("JPEG folder to masks", "pictures", plain_pictures, "masks", write_masks),
        ("JPEG bag to bag", "flight", plain_bag, "out.mcap", write_bag),
    ):
        ours = seconds(roadseg, ["segment", "8.npz", source, "-o", output, "-f"])
        pairs = zip(decode(), there_and_back(ready), strict=True)
        plain = seconds(encode, (outputs for _, outputs in pairs))
        rates = (round(FRAMES / spent[0]) for spent in (plain, ours))
        processor = " and ".join(f"{1000 * spent[1] / FRAMES:.0f}" for spent in (plain, ours))
        print_row(name, *rates, f"{plain[0] / ours[0]:.0%}", processor)


def measure(name, command):
    """In a process of its own, so that the start counts."""
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "roadseg_ros.cli", *command.split()]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        status, peak = Path(f"/proc/{child.pid}/status"), 0
        # The rusage of a child starts from the size of its parent.
        while child.poll() is None:
            fields = status.read_text().partition("VmHWM:")[2].split()
            peak = int(fields[0]) if fields else peak
            time.sleep(0.01)
    assert child.returncode == 0, command
    print_row(name, f"{time.perf_counter() - start:.1f}", round(peak * 1024 / 1e6))


def main():
    flight = Flight(size=FULL_HD, fps=RATE)
    images, road = [flight[index].color for index in range(DISTINCT)], flight[0].road
    boxes = [(box, sign) for sign in (True, False) for box in pick_boxes((road > 0) == sign)]
    write_inputs(images, boxes)
    print_head("Command", "Seconds", "Peak MB")
    measure("`learn`, 8 samples at 1080p", "learn 8.json -o 8.npz")
    is_long = "--hour" in sys.argv
    if not is_long:
        measure("`learn`, 8 samples at 8K", "learn 8k.json -o 8k.npz")
        measure("`learn`, 500 samples on 100 frames of a video", "learn 500.json -o 500.npz")
        for count in (8, 500):
            measure(
                f"`inspect` with a picture, {count} samples", f"inspect {count}.npz -o {count}.png"
            )
        measure("`segment`, one 1080p picture", "segment 8.npz pictures/0.jpg -o 1.png")
        measure("`segment`, one 8K picture", "segment 8.npz 8k.jpg -o 2.png")
        measure(
            "`segment`, one 1080p picture, 500 samples", "segment 500.npz pictures/0.jpg -o 3.png"
        )
    small = [cv2.resize(image, (320, 180), interpolation=cv2.INTER_AREA) for image in images]
    for count in (300, 3600 * RATE if is_long else 2400):
        write_video(f"{count}.mp4", small, count)
        outputs = f"-o {count} -o {count}.csv -o overlay-{count}.mp4 -o {count}.mcap"
        measure(
            f"`segment`, {count:,} frames of 320×180, four outputs",
            f"segment 8.npz {count}.mp4 {outputs}",
        )
    if not is_long:
        compare_speed(images)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main()
