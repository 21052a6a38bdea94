"""How long the teaching page takes from the end of a drag to the new mask, in headless Chromium.

scripts/env --with dev python benchmarks/teaching_page.py
"""

import sys
import tempfile
import threading
import time
from pathlib import Path

import cv2
import numpy as np
from road_sets import print_head, print_row
from sensor_msgs.msg import CompressedImage

from roadseg_ros import Model
from roadseg_ros.media.video import VideoWriter
from roadseg_ros.nodes.harness import Graph, compressed_message, stay_on_loopback
from roadseg_ros.synthetic import Flight, pick_boxes

sys.path.append(str(Path(__file__).parents[1] / "test"))
from teaching import Server, Tab, chromium

SIZE, EDITS = (1920, 1080), 12
# From the pointer's event to the animation frame that paints the new picture.
STOPWATCH = """() => {
  window.waits = [];
  const picture = document.getElementById("picture");
  let released = null, before;
  addEventListener("pointerup", (event) => {
    [released, before] = [event.timeStamp, picture.dataset.revision];
  });
  new MutationObserver(() => {
    if (released === null || picture.dataset.revision === before) return;
    const start = released;
    released = null;
    requestAnimationFrame(() => waits.push(performance.now() - start));
  }).observe(picture, { attributes: true });
}"""


def measure(name, browser, boxes, *arguments, size=SIZE):
    started = time.perf_counter()
    viewport = {"width": 1440, "height": 900}
    with Server(*arguments) as server, Tab(browser, server.url, size, viewport=viewport) as tab:
        opened = time.perf_counter() - started
        tab.page.evaluate(STOPWATCH)
        for box, positive in boxes:
            tab.box(np.multiply(box, size[0] / SIZE[0]), shift=not positive)
            # An operator's pace, at which the timeline's survey is under way at the next drag.
            time.sleep(0.5)
        waits = tab.page.evaluate("waits")
    assert len(waits) == len(boxes)
    print_row(name, f"{opened:.1f}", round(np.median(waits)), round(max(waits)))


def measure_live(browser, boxes, image):
    stay_on_loopback()
    with Graph() as graph, tempfile.TemporaryDirectory() as home:
        graph.start("segmenter", parameters={"model": "empty"}, environment={"ROS_HOME": home})
        camera, done = graph.publisher(CompressedImage, "image/compressed"), threading.Event()
        message = compressed_message(image)

        def film():
            while not done.wait(0.1):
                camera.publish(message)

        thread = threading.Thread(target=film)
        thread.start()
        try:
            measure(
                "live, 1080p JPEG at 10 fps", browser, boxes, "--live", f"{graph.namespace}/roadseg"
            )
        finally:
            done.set()
            thread.join()


def main(folder):
    flight = Flight(size=SIZE)
    images, road = [flight[index].color for index in range(4)], flight[0].road
    signed = [
        [(box, sign) for box in pick_boxes((road > 0) == sign, EDITS // 2)]
        for sign in (True, False)
    ]
    boxes = [box for pair in zip(*signed, strict=False) for box in pair]
    with VideoWriter(folder / "flight.mp4", 10) as video:
        for image in images * 25:
            video.write(image)
    cv2.imwrite(str(folder / "8k.jpg"), cv2.resize(images[0], (7680, 4320)))
    large = Model()
    for number in range(500):
        box, positive = boxes[number % len(boxes)]
        large.add_sample(np.roll(images[0], number // 5, 0), box=box, positive=positive)
    large.save(folder / "large.npz")
    print_head("Teaching", "Start to first picture, s", "Edit to mask, median ms", "Worst ms")
    with chromium() as browser:
        for name, source, model, size in (
            ("1080p video", "flight.mp4", "a.npz", SIZE),
            ("8K picture", "8k.jpg", "b.npz", (7680, 4320)),
            ("1080p video, 500 samples", "flight.mp4", "large.npz", SIZE),
        ):
            measure(name, browser, boxes, folder / source, "-o", folder / model, size=size)
        measure_live(browser, boxes, images[0])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
