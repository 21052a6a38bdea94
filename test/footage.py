"""Small recordings with known masks, in each form that the command line reads."""

import cv2
import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

from roadseg_ros import Model

WIDTH, HEIGHT = 160, 120
ROAD, GRASS, PERSON = (150, 110, 100), (50, 150, 70), (30, 40, 220)
ROAD_BOX, GRASS_BOX, PERSON_BOX = (55, 20, 25, 60), (5, 20, 30, 60), (132, 92, 16, 16)
START = 1_700_000_000_123_456_789
PERIOD = 50_000_000
LATENCY = 7_000_000


def road_mask(index=0):
    mask = np.zeros((HEIGHT, WIDTH), bool)
    mask[:, 48 + index % 20 * 2 : 88 + index % 20 * 2] = True
    return mask


def scene(index=0):
    """A road that drifts to the right over grass, and a person at the lower right."""
    image = np.where(road_mask(index)[..., None], ROAD, GRASS)
    image[88:112, 128:152] = PERSON
    noise = np.random.default_rng(index).integers(-4, 5, image.shape)
    return (image + noise).astype(np.uint8)


def taught_model(method="adaptive"):
    model = Model(method)
    model.add_sample(scene(), box=ROAD_BOX)
    model.add_sample(scene(), box=GRASS_BOX, positive=False)
    model.add_sample(scene(), box=PERSON_BOX, positive=False)
    return model


def iou(first, second):
    first, second = first > 0, second > 0
    return (first & second).sum() / (first | second).sum()


def save(path, image):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix.lower(), image)[1].tobytes())
    return path


def load(path):
    return cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED)


def write_video(path, count=12):
    codec = cv2.VideoWriter_fourcc(*("MJPG" if path.suffix == ".avi" else "mp4v"))
    writer = cv2.VideoWriter(str(path), cv2.CAP_FFMPEG, codec, 20, (WIDTH, HEIGHT))
    for index in range(count):
        writer.write(scene(index))
    writer.release()
    return path


def write_bag(path, indices=range(12), storage="mcap", compression=None, topics=("/cam/image",)):
    """Written by rosbags itself. A topic that ends in /compressed holds PNGs."""
    if storage == "ros1":
        types, writer = get_typestore(Stores.ROS1_NOETIC), rosbag1.Writer(path)
        serialize, extra = types.serialize_ros1, {"seq": 0}
        if compression:
            writer.set_compression(writer.CompressionFormat[compression])
    else:
        types, extra = get_typestore(Stores.ROS2_JAZZY), {}
        plugin, serialize = rosbag2.StoragePlugin[storage.upper()], types.serialize_cdr
        writer = rosbag2.Writer(path, version=8, storage_plugin=plugin)
        if compression:
            mode = rosbag2.CompressionMode[compression]
            writer.set_compression(mode, rosbag2.CompressionFormat.ZSTD)
    connections = {}
    with writer:
        for index in indices:
            stamp = START + index * PERIOD
            time = types.types["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9))
            header = types.types["std_msgs/msg/Header"](stamp=time, frame_id="gimbal", **extra)
            messages = {topic: _image(types, topic, header, scene(index)) for topic in topics}
            messages["/note"] = types.types["std_msgs/msg/String"](f"frame {index}")
            for topic, message in messages.items():
                kind = message.__msgtype__
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, kind, typestore=types)
                writer.write(connections[topic], stamp + LATENCY, serialize(message, kind))
    return path


def cut(path, share):
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * share)])
    return path


def _image(types, topic, header, bgr):
    if topic.endswith("/compressed"):
        data = cv2.imencode(".png", bgr)[1].ravel()
        return types.types["sensor_msgs/msg/CompressedImage"](header, "png", data)
    fields = (header, HEIGHT, WIDTH, "rgb8", 0, 3 * WIDTH, bgr[..., ::-1].ravel())
    return types.types["sensor_msgs/msg/Image"](*fields)
