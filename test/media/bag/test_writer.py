import numpy as np
import pytest
from footage import START, scene
from rosbags.highlevel import AnyReader

from roadseg_ros import MediaError
from roadseg_ros.media.bag import BagWriter


def read_back(path):
    with AnyReader([path]) as reader:
        return {
            connection.topic: (time, reader.deserialize(data, connection.msgtype))
            for connection, time, data in reader.messages()
        }


def test_images_nested_messages_and_own_types_are_written(tmp_path):
    own = {"site/msg/Wind": "std_msgs/Header header\nfloat32 speed\nstring[] notes"}
    with BagWriter(tmp_path / "bag", definitions=own) as bag:
        header = bag.header(START, "camera")
        bag.write("/image", START + 1, bag.image(header, scene()[:, ::-1]))
        info = bag.message("sensor_msgs/msg/CameraInfo", width=160, k=range(9), roi={"height": 3})
        bag.write("/info", START + 2, info)
        bag.write("/wind", START + 3, bag.message("site/msg/Wind", speed=2.5, notes=["gusty"]))
    found = read_back(tmp_path / "bag")
    time, image = found["/image"]
    assert (time, image.header.stamp.nanosec, image.encoding) == (START + 1, 123_456_789, "bgr8")
    assert np.array_equal(image.data.reshape(120, image.step // 3, 3), scene()[:, ::-1])
    info = found["/info"][1]
    assert (info.k[8], info.roi.height, len(info.p), len(info.d)) == (8, 3, 12, 0)
    assert (found["/wind"][1].speed, found["/wind"][1].notes) == (2.5, ["gusty"])


def test_an_interrupted_bag_is_closed_properly(tmp_path):
    with pytest.raises(KeyboardInterrupt), BagWriter(tmp_path / "bag") as bag:
        bag.write("/note", 5, bag.message("std_msgs/msg/String", data="kept"))
        raise KeyboardInterrupt
    assert read_back(tmp_path / "bag")["/note"][1].data == "kept"


def test_an_existing_folder_is_refused(tmp_path):
    with pytest.raises(MediaError, match="exists"):
        BagWriter(tmp_path)
