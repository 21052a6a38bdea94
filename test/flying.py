"""Messages for the ROS-free mapper, which reads them by their fields alone."""

from types import SimpleNamespace as Message

import numpy as np

from roadseg_ros.ground import Camera, Mapper, MapSettings, Pose
from roadseg_ros.media.encodings_raw import RawImage

SIZE = (400, 300)
# At 20 m, straight down, each pixel is 0.1 m.
CAMERA = Camera.from_field_of_view(SIZE, 90)


def header(seconds, frame_id="odom"):
    sec, nanosec = divmod(round(seconds * 1e9), 10**9)
    return Message(stamp=Message(sec=sec, nanosec=nanosec), frame_id=frame_id)


def named(letters, values):
    return Message(**dict(zip(letters, values, strict=True)))


def pose_message(seconds, pose, frame_id="odom"):
    inner = Message(
        position=named("xyz", pose.position), orientation=named("xyzw", pose.quaternion)
    )
    return Message(header=header(seconds, frame_id), pose=inner)


def image(pixels):
    encoding = "mono8" if pixels.dtype == np.uint8 else "32FC1"
    return RawImage(*pixels.shape, encoding, 0, pixels[0].nbytes, pixels.tobytes())


def stripe(first=130, last=190):
    """From 20 m: a road 6 m wide, whose middle is 4 m to the left."""
    pixels = np.zeros(SIZE[::-1], np.uint8)
    pixels[:, first:last] = 255
    return pixels


def above(x=0.0, y=0.0, z=20.0, **angles):
    return Pose.from_euler((x, y, z), **angles)


def make_mapper(retire=lambda old: None, **settings):
    return Mapper(MapSettings(**{"mount_pitch": 90, "field_of_view": 90, **settings}), retire)


def offer(mapper, seconds, pixels, distrust="", now=0.0):
    mapper.add_status(Message(header=header(seconds), trusted=not distrust, reason=distrust))
    mapper.add_probability(round(seconds * 1e9), image(pixels), now)


def show(mapper, seconds, pixels, pose=None, distrust=""):
    """The frame's answer, once it has waited for all that may come."""
    if pose is not None:
        mapper.add_pose(pose_message(seconds, pose))
    offer(mapper, seconds, pixels, distrust)
    (answer,) = mapper.answers(now=100.0)
    return answer
