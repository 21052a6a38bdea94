"""Plays footage into the real node, teaches it in flight, and writes what it saw.

With no INPUT, a flight is generated, and its true masks stand in for an operator's eyes.
"""

from __future__ import annotations

import argparse
import itertools
import logging
import signal
import sys
from pathlib import Path

from ...errors import MediaError, RoadsegError
from ...media.recording import open_recording
from ...model.shipped import DEFAULT_MODEL
from ..segmenter.folders import EMPTY
from .generated import write_flight
from .operators import Box, GivenBoxes, GuessingOperator, Operator, TruthfulOperator
from .playback import play


def main() -> int:
    args = _parser().parse_args()
    logging.basicConfig(format="warning: %(message)s")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _run(args)
    except (RoadsegError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("scripts/demo", description=__doc__)
    add = parser.add_argument
    add("input", nargs="?", type=Path, metavar="INPUT", help="a video, a bag or a folder")
    add("-o", "--output", type=Path, help="a new folder; by default out/demo, out/demo-2...")
    add("--topic", help="the bag's image topic, if it has several")
    add("--model", help=f"to start from; by default {DEFAULT_MODEL}, or {EMPTY} without INPUT")
    for name in ("road", "background"):
        meaning = f"teach this box of {name}, on frame 0 unless another is named; repeatable"
        add(f"--{name}", type=_box, action="append", metavar="X,Y,W,H[,FRAME]", help=meaning)
    add("--seconds", type=_seconds, default=24.0, help="the length of the generated flight")
    return parser


def _box(text: str) -> list[int]:
    numbers = text.split(",")
    if len(numbers) not in (4, 5) or not all(n.strip().isdecimal() and len(n) < 9 for n in numbers):
        raise argparse.ArgumentTypeError(f"{text!r} is not four or five whole numbers")
    return [*map(int, numbers), 0][:5]


def _seconds(text: str) -> float:
    if not 1 <= float(text) <= 600:
        raise argparse.ArgumentTypeError("a flight lasts from 1 to 600 seconds")
    return float(text)


def _run(args: argparse.Namespace) -> None:
    boxes = [
        (frame, Box((x, y, width, height), positive))
        for positive, given in ((True, args.road), (False, args.background))
        for x, y, width, height, frame in given or []
    ]
    operator: Operator
    if args.input:
        recording = open_recording(args.input, args.topic)
        folder = _new_folder(args.output)
        operator, truth = GuessingOperator(), None
    else:
        folder = _new_folder(args.output)
        truth = write_flight(folder / "flight", args.seconds)
        recording = open_recording(folder / "flight")
        operator = TruthfulOperator(truth, recording.count)
    model = args.model or (DEFAULT_MODEL if args.input else EMPTY)
    with recording:
        play(recording, model, GivenBoxes(boxes) if boxes else operator, truth, folder)
    print(f"Wrote {', '.join(str(path) for path in sorted(folder.iterdir()))}")


def _new_folder(chosen: Path | None) -> Path:
    names = (Path("out", f"demo-{n}" if n > 1 else "demo") for n in itertools.count(1))
    folder = chosen or next(name for name in names if not name.exists())
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()):
        raise MediaError(f"{folder} is not empty: name a new folder")
    return folder


if __name__ == "__main__":
    sys.exit(main())
