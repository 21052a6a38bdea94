"""What the node's benchmarks share: a camera and readers that cost as little as they can."""

import os
import struct
import tempfile
import time
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np
from rclpy.serialization import serialize_message
from roadseg_ros.msg import Status
from sensor_msgs.msg import CompressedImage, Image

from roadseg_ros import Model
from roadseg_ros.nodes.harness import (
    image_message,
    stay_on_loopback,
    wait_until,
)
from roadseg_ros.nodes.harness.graph import make_qos
from roadseg_ros.synthetic import Flight, pick_boxes

FULL_HD = (1920, 1080)
STAMP = struct.Struct("<iI")


@contextmanager
def bench(*, profile=True):
    """A private ROS_HOME and domain, and for the camera the large-image profile or none."""
    stay_on_loopback(large_images=profile)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ROS_HOME"] = folder
        yield Path(folder)


@cache
def shots():
    flight = Flight()
    return [flight[index] for index in range(4)]


def pictures(size):
    return [cv2.resize(shot.color, size) for shot in shots()]


def taught_model(folder):
    """The path of a model of the generated flight, taught with eight boxes."""
    model, shot = Model(), shots()[0]
    for positive, area in ((True, shot.road), (False, shot.road == 0)):
        for box in pick_boxes(area):
            model.add_sample(shot.color, box=box, positive=positive)
    model.save(folder / "flight.npz")
    return str(folder / "flight.npz")


class Feed:
    """ages: for each output, the seconds from a frame's stamp to the arrival of its answer."""

    def __init__(self, graph, messages, outputs=("mask", "probability"), reliable=True):
        self._frames = [serialize_message(message) for message in messages]
        topic = "image" if isinstance(messages[0], Image) else "image/compressed"
        self._camera = graph.publisher(
            type(messages[0]), topic, wait=False, reliable=reliable, depth=2
        )
        self._node, self._readers, self._sent = graph.node, [], 0
        self.ages = {name: [] for name in outputs}
        for name, ages in self.ages.items():
            kind = {"status": Status, "overlay/compressed": CompressedImage}.get(name, Image)
            hear = partial(self._hear, ages)
            reader = graph.node.create_subscription(
                kind, f"roadseg/{name}", hear, make_qos(), raw=True
            )
            self._readers.append(reader)

    def close(self):
        self._node.destroy_publisher(self._camera)
        for reader in self._readers:
            self._node.destroy_subscription(reader)

    @classmethod
    def of_flight(cls, graph, size=FULL_HD, **options):
        return cls(graph, [image_message(picture) for picture in pictures(size)], **options)

    @property
    def answered(self):
        return min(map(len, self.ages.values()))

    def milliseconds(self, *percentiles):
        ages = np.concatenate(list(self.ages.values()))
        return 1000 * np.percentile(ages if len(ages) else np.nan, percentiles)

    def send(self):
        frame = memoryview(self._frames[self._sent % len(self._frames)])
        self._sent += 1
        stamp = STAMP.pack(*divmod(time.time_ns(), 10**9))
        self._camera.publish(b"".join([frame[:4], stamp, frame[4 + STAMP.size :]]))

    def connect(self):
        """Send frames until every output answers."""

        def is_answered():
            self.send()
            time.sleep(0.03)
            return self.answered

        wait_until(is_answered, "the first answer")

    def play(self, count, rate):
        """Forget earlier answers, send `count` frames, and give the rate that was reached."""
        self._settle()
        started = time.monotonic()
        for index in range(count):
            time.sleep(max(0, started + index / rate - time.monotonic()))
            self.send()
        reached = (count - 1) / (time.monotonic() - started)
        time.sleep(0.3)
        return reached

    def step(self, count):
        """Forget earlier answers, and send each of `count` frames once the last is answered."""
        self._settle()
        for index in range(count):
            self.send()
            wait_until(lambda: self.answered > index, "an answer")  # noqa: B023

    def _settle(self):
        time.sleep(0.3)
        for ages in self.ages.values():
            ages.clear()

    @staticmethod
    def _hear(ages, serialised):
        sec, nanosec = STAMP.unpack_from(serialised, 4)
        ages.append(time.time() - sec - nanosec / 1e9)
