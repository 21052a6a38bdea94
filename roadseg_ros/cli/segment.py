"""`roadseg segment`: masks and more for every frame of a recording."""

from __future__ import annotations

import argparse
import logging
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

from ..errors import MediaError, ModelError
from ..media.files import BAG_SUFFIXES, PICTURE_SUFFIXES, has_suffix
from ..media.outputs import Output, kind_of, open_output
from ..media.overlay import STYLES
from ..media.recording import Recording, Shot, open_recording
from ..model import Model
from ..model.shipped import find_model
from ..result import Result
from ..segmenter import Segmenter
from .console import counted, progress
from .flags import (
    add_model_argument,
    add_overwrite_flag,
    add_settings_flags,
    add_topic_flag,
    apply_settings,
    check_output,
    user_path,
)

_log = logging.getLogger(__name__)

_OUTPUTS = {
    "probability": "probabilities, 255 for certain: a folder, or a picture",
    "labels": "0 for background and targets from 1: a folder, or a picture",
    "overlay": "the result drawn on the frames: a video, a folder, or a picture",
    "csv": "a row for each frame",
    "bag": "a ROS 2 bag with the node's topics: a folder, or an .mcap file",
}
_FRAMES_IN_FLIGHT = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_argument(parser)
    parser.add_argument("input", type=user_path, help="a picture, a folder, a video or a bag")
    outputs = parser.add_argument_group("outputs (any number, written in one pass)")
    outputs.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        type=user_path,
        metavar="OUT",
        help="by its name: a folder of masks, one mask (.png), an overlay video (.mp4, .avi),"
        " a table (.csv) or a bag (.mcap)",
    )
    for kind, summary in _OUTPUTS.items():
        outputs.add_argument(f"--{kind}", type=user_path, metavar="PATH", help=summary)
    parser.add_argument("--style", choices=STYLES, default=STYLES[0], help="of the overlay")
    add_topic_flag(parser)
    add_overwrite_flag(parser)
    add_settings_flags(parser)


def run(args: argparse.Namespace) -> int:
    plan = [(kind_of(path), path) for path in args.output]
    plan += [(kind, path) for kind in _OUTPUTS if (path := getattr(args, kind))]
    if not plan:
        raise MediaError("there is nothing to write: give -o OUT")
    model = apply_settings(Model.load(args.model), args)
    if model.state.is_empty:
        raise ModelError(f"the model {args.model} has no positive sample, so it finds nothing")
    with ExitStack() as stack:
        recording = stack.enter_context(open_recording(args.input, args.topic))
        _check_paths([path for _, path in plan], recording, args)
        outputs = [
            stack.enter_context(closing(open_output(kind, path, recording, args.style)))
            for kind, path in plan
        ]
        reasons = _segment(recording, Segmenter(model), outputs)
    frames = counted(reasons.total(), "frame")
    for reason, count in reasons.items():
        if reason:
            _log.warning("%d of %s cannot be trusted: %s", count, frames, reason)
    print(f"{frames} written to {', '.join(str(path) for _, path in plan)}")
    return 0


def _check_paths(paths: list[Path], recording: Recording, args: argparse.Namespace) -> None:
    inputs = {path.resolve() for path in (*recording.places, find_model(args.model))}
    resolved = [path.resolve() for path in paths]
    for path, place in zip(paths, resolved, strict=True):
        read_along = has_suffix(place, (*PICTURE_SUFFIXES, *BAG_SUFFIXES))
        if place in inputs or (read_along and place.parent == recording.path.resolve()):
            raise MediaError(f"{path} is or holds the input: choose another place for the output")
        if resolved.count(place) > 1:
            raise MediaError(f"{path} is given for two outputs")
    # Outer folders first, because checking a path makes the folder above it.
    for path in sorted(paths, key=lambda path: len(path.resolve().parts)):
        check_output(path, overwrite=args.overwrite)


def _segment(recording: Recording, segmenter: Segmenter, outputs: Sequence[Output]) -> Counter[str]:
    """Decode, segment and encode side by side. Returns how often each reason for distrust came."""

    def write(shot: Shot, result: Result) -> None:
        for output in outputs:
            output.write(shot, result)

    reasons: Counter[str] = Counter()
    pending: deque[Future[None]] = deque()
    # Ctrl-C lands in this thread, so the other finishes its frame in every output.
    with ThreadPoolExecutor(1) as reader, ThreadPoolExecutor(1) as writer:
        for shot in progress(_ahead(recording.shots(), reader), total=recording.count or None):
            result = segmenter.segment(shot.frame)
            reasons[result.reason] += 1
            pending.append(writer.submit(write, shot, result))
            if len(pending) > _FRAMES_IN_FLIGHT:
                pending.popleft().result()
        for job in pending:
            job.result()
    return reasons


def _ahead(shots: Iterator[Shot], reader: ThreadPoolExecutor) -> Iterator[Shot]:
    coming = deque(reader.submit(next, shots, None) for _ in range(_FRAMES_IN_FLIGHT))
    while (shot := coming.popleft().result()) is not None:
        coming.append(reader.submit(next, shots, None))
        yield shot
