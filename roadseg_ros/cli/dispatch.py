"""Chooses the subcommand, and turns whatever stops it into one line and an exit code."""

from __future__ import annotations

import argparse
import io
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import NoReturn

import cv2

from ..errors import RoadsegError
from .console import say, showing_warnings

COMMANDS = {
    "teach": "teach a model by drawing in a browser, on a recording or a running node",
    "learn": "make or extend a model from samples files, patches, masks or LabelMe files",
    "inspect": "list a model's samples and draw its histograms",
    "segment": "segment a picture, a folder, a video or a bag",
    "evaluate": "score a method on labelled sets",
    "tune": "search for the settings that score best",
    "map": "make a road map and a centre line from a bag",
    "train": "train the neural method's weights",
}
FAILED = 1
INTERRUPTED = 128 + signal.SIGINT

_PIP_NAMES = {"PIL": "pillow", "yaml": "pyyaml"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"roadseg: error: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    # OpenCV and FFmpeg would print their own accounts of a damaged video beside ours.
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with showing_warnings(), _termination_as_interrupt():
            return _run(list(sys.argv[1:] if argv is None else argv))
    except KeyboardInterrupt:
        say("interrupted")
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except ModuleNotFoundError as error:
        module = (error.name or "").partition(".")[0]
        say(f"error: {error}; install it with: pip install {_PIP_NAMES.get(module, module)}")
    except RoadsegError as error:
        say(f"error: {error}")
    except OSError as error:
        say(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
    return FAILED


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """Then `kill` closes the outputs as Ctrl-C does."""
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _run(argv: list[str]) -> int:
    parser = _Parser(prog="roadseg", description="Few-shot road segmentation for drones.")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        # Only the chosen one is imported, so it starts fast and needs only its own libraries.
        if argv[:1] == [name]:
            module = import_module(f"{__package__}.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(argv or ["--help"])
    return int(args.run(args))
