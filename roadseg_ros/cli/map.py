"""`roadseg map`: what the mapper node would have saved, from a bag."""

from __future__ import annotations

import argparse
import logging
from collections import Counter
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from types import SimpleNamespace
from typing import Any

from ..errors import MediaError, RoadsegError, SettingError
from ..frame import Frame
from ..ground import Mapper, MapSettings, save_map
from ..ground.messages import nanoseconds, seconds
from ..ground.road_map import RoadMap
from ..media.bag import BagReader
from ..media.bag.recording import IMAGE_TYPES
from ..media.encodings import decode_reduced
from ..media.encodings_raw import RawImage
from ..model import Model
from ..segmenter import Segmenter
from .console import counted, progress
from .flags import add_overwrite_flag, check_output, user_path

_log = logging.getLogger(__name__)

# name: the types of its messages, and who takes them
_SENSORS: dict[str, tuple[tuple[str, ...], Callable[[Mapper, Any], None]]] = {
    "pose": (("nav_msgs/msg/Odometry", "geometry_msgs/msg/PoseStamped"), Mapper.add_pose),
    "camera-info": (("sensor_msgs/msg/CameraInfo",), Mapper.add_camera_info),
    "status": (("roadseg_ros/msg/Status",), Mapper.add_status),
    "gimbal": (
        ("geometry_msgs/msg/QuaternionStamped", "geometry_msgs/msg/Vector3Stamped"),
        Mapper.add_gimbal,
    ),
    "range": (("sensor_msgs/msg/Range",), Mapper.add_range),
    "fix": (("sensor_msgs/msg/NavSatFix",), Mapper.add_fix),
}
_MAX_WARNINGS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bag", type=user_path, help="a bag's folder, or its file")
    parser.add_argument("-o", "--output", type=user_path, required=True, metavar="FOLDER")
    parser.add_argument(
        "--model", help="segment the camera with this model; otherwise, read recorded probabilities"
    )
    add_overwrite_flag(parser)
    topics = parser.add_argument_group(
        "topics (by default, the only one of each type; a range is used only if named)"
    )
    topics.add_argument("--topic", help="of the camera, or of the probabilities")
    for name in _SENSORS:
        topics.add_argument(f"--{name}-topic", metavar="TOPIC")
    group = parser.add_argument_group("settings (as the node's parameters)")
    for setting in fields(MapSettings):
        options: dict[str, Any] = {"type": float, "metavar": "N"}
        if isinstance(setting.default, bool):
            options = {"action": argparse.BooleanOptionalAction}
        elif isinstance(setting.default, str):
            options = {"choices": setting.metadata["choices"]}
        flag, summary = f"--{setting.name.replace('_', '-')}", setting.metadata["description"]
        group.add_argument(flag, default=setting.default, help=summary, **options)


def run(args: argparse.Namespace) -> int:
    settings = MapSettings(**{row.name: getattr(args, row.name) for row in fields(MapSettings)})
    if not settings.is_mounted:
        raise SettingError("the camera's mount is unknown: give --mount-pitch, or --gimbal")
    if args.gimbal_topic and settings.gimbal == "none":
        raise SettingError("--gimbal-topic needs --gimbal, which says what it is relative to")
    segmenter = Segmenter(Model.load(args.model)) if args.model else None
    check_output(args.output, overwrite=args.overwrite)
    maps: list[RoadMap] = []
    mapper = Mapper(settings, maps.append)
    with BagReader(args.bag) as bag:
        outcomes = _play(
            bag, _frame_topic(bag, args), _sensors(bag, args, mapper), mapper, segmenter
        )
    maps = [road_map for road_map in (*maps, mapper.map) if road_map.grid.tiles]
    frames = counted(outcomes.total(), "frame")
    mapped = outcomes.pop("", 0)
    if not maps:
        cause = outcomes.most_common(1)[0][0] if outcomes else "no frame shows any ground"
        raise MediaError(f"none of {frames} could be placed on the ground: {cause}")
    for reason, count in outcomes.most_common(_MAX_WARNINGS):
        _log.warning("%d of %s left out: %s", count, frames, reason)
    if len(maps) > 1:
        _log.warning("time goes back or the pose's frame changes, so there are %d maps", len(maps))
    for number, road_map in enumerate(maps, start=1):
        folder = args.output if len(maps) == 1 else args.output / f"part_{number}"
        files = save_map(road_map.snapshot(), folder, overwrite=args.overwrite)
        print(f"{folder}: {', '.join(file.name for file in files)}")
    print(f"{mapped} of {frames} mapped")
    return 0


def _frame_topic(bag: BagReader, args: argparse.Namespace) -> str:
    wanted = args.topic
    if not args.model and wanted is None:
        recorded = [topic for topic in bag.topics if topic.endswith("/probability")]
        if not recorded:
            raise MediaError(f"{bag.path} has no probability topic: give --model to segment it")
        wanted = recorded[0] if len(recorded) == 1 else None
    return bag.choose_topic(IMAGE_TYPES if args.model else IMAGE_TYPES[:1], wanted, "--topic")


def _sensors(
    bag: BagReader, args: argparse.Namespace, mapper: Mapper
) -> dict[str, Callable[[Any], None]]:
    settings = mapper.settings
    needed = {
        "pose": True,
        "camera-info": not settings.field_of_view,
        "status": settings.use_status and not args.model,
        "gimbal": settings.gimbal != "none",
        "range": args.range_topic,
        "fix": args.fix_topic
        or any(topic.type in _SENSORS["fix"][0] and topic.count for topic in bag.topics.values()),
    }
    takers: dict[str, Callable[[Any], None]] = {}
    for name, (types, add) in _SENSORS.items():
        if needed[name]:
            wanted = getattr(args, f"{name.replace('-', '_')}_topic")
            takers[bag.choose_topic(types, wanted, f"--{name}-topic")] = partial(add, mapper)
    return takers


def _play(
    bag: BagReader,
    frames: str,
    takers: dict[str, Callable[[Any], None]],
    mapper: Mapper,
    segmenter: Segmenter | None,
) -> Counter[str]:
    """How many frames were left out for each reason. Those that were mapped count under ""."""
    outcomes: Counter[str] = Counter()
    faulty: set[str] = set()
    topics = [frames, *takers]
    total = sum(bag.topics[topic].count for topic in topics)
    for entry in progress(bag.messages(topics), total=total, unit="message"):
        now = entry.time / 1e9
        try:
            message = entry.message
            if entry.topic != frames:
                takers[entry.topic](message)
            else:
                image = _segmented(message, segmenter, mapper) if segmenter else message
                mapper.add_probability(nanoseconds(message.header), image, now)
        except RoadsegError as error:
            if entry.topic == frames:
                outcomes[str(error)] += 1
            elif entry.topic not in faulty:
                faulty.add(entry.topic)
                _log.warning(
                    "a message on %s is ignored, as are any like it: %s", entry.topic, error
                )
        outcomes.update(_outcomes(mapper, now))
    outcomes.update(_outcomes(mapper, float("inf")))
    return outcomes


def _outcomes(mapper: Mapper, now: float) -> list[str]:
    return ["" if answer.place else answer.reason for answer in mapper.answers(now)]


def _segmented(message: Any, segmenter: Segmenter, mapper: Mapper) -> RawImage:
    color, size = decode_reduced(message)
    result = segmenter.segment(Frame(color, stamp=seconds(message.header), size=size))
    status = SimpleNamespace(header=message.header, trusted=result.trusted, reason=result.reason)
    mapper.add_status(status)
    return RawImage(size[1], size[0], "mono8", 0, size[0], result.probability.data)
