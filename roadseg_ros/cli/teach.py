"""`roadseg teach`: the teaching page, for a recording or for a running node."""

from __future__ import annotations

import argparse
import os
import socket
import sys
import threading
import webbrowser
from contextlib import ExitStack, closing
from pathlib import Path

from ..errors import ModelError, SettingError
from ..media.folder import MODALITIES
from ..media.recording import open_recording
from ..model import Model
from ..teach.access import Access
from ..teach.feed import RecordedFeed
from ..teach.pupil import ModelFile
from ..teach.server import serve
from ..teach.session import Session
from ..teach.survey import Survey
from .console import describe
from .flags import (
    add_overwrite_flag,
    add_settings_flags,
    add_topic_flag,
    apply_settings,
    check_output,
    chosen_settings,
    user_path,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument(
        "input", nargs="?", type=user_path, help="a picture, a folder, a video or a bag"
    )
    source.add_argument(
        "--live",
        nargs="?",
        const="",
        metavar="NODE",
        help="teach a running segmenter; its name is needed only if there are several",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=user_path,
        metavar="MODEL",
        help="the model file to make or continue (default: the input's name with .npz, here)",
    )
    parser.add_argument(
        "--from", dest="base", metavar="MODEL", help="a file or shipped model to start from"
    )
    add_topic_flag(parser)
    for sensor in MODALITIES:
        parser.add_argument(
            f"--{sensor}-topic", metavar="TOPIC", help=f"with --live, if its name lacks '{sensor}'"
        )
    add_overwrite_flag(parser)
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on; all but loopback get a token"
    )
    parser.add_argument("--port", type=int, default=8642, help="default 8642; 0 is any free one")
    parser.add_argument(
        "--token", action="store_true", help="use a token on loopback too, on a shared computer"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    add_settings_flags(parser)


def run(args: argparse.Namespace) -> int:
    def ready(address: str) -> None:
        for everywhere in ("//0.0.0.0:", "//[::]:"):
            address = address.replace(everywhere, f"//{socket.gethostname()}:")
        print(f"Teach at {address} (Ctrl-C ends)", flush=True)
        if not args.no_browser and _has_desktop():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    with ExitStack() as stack:
        session = _recorded(args, stack) if args.live is None else _live(args, stack)
        access = Access.for_host(args.host, with_token=args.token)
        serve(session, access, args.host, args.port, ready)
    return 0


def _recorded(args: argparse.Namespace, stack: ExitStack) -> Session:
    if args.thermal_topic or args.depth_topic:
        raise SettingError("--thermal-topic and --depth-topic are for --live")
    feed = RecordedFeed(stack.enter_context(open_recording(args.input, args.topic)))
    path = args.output or Path(f"{args.input.resolve().stem}.npz")
    continues = path.exists() and not args.base
    check_output(path, overwrite=continues or args.overwrite)
    model = Model.load(path if continues else args.base) if continues or args.base else Model()
    pupil = ModelFile(path, model, is_saved=continues)
    stack.callback(_report, pupil)
    stack.callback(pupil.close)
    apply_settings(pupil.model, args)
    if continues:
        print(f"Continuing {path}: {describe(pupil.model)}")
    recording = stack.enter_context(open_recording(args.input, args.topic))
    survey = Survey(recording, feed.describe()["count"], lambda: pupil.state)
    return Session(feed, pupil, stack.enter_context(closing(survey)))


def _live(args: argparse.Namespace, stack: ExitStack) -> Session:
    if args.output or args.base or args.method or chosen_settings(args):
        raise SettingError("with --live, the model and its settings are the node's own")
    try:
        from ..nodes.teach import connect
    except ImportError as error:
        advice = "source ROS 2 and the workspace that has roadseg_ros"
        raise ModelError(f"--live needs ROS ({error}): {advice}") from error
    topics = {"color": args.topic, "thermal": args.thermal_topic, "depth": args.depth_topic}
    chosen = {role: topic for role, topic in topics.items() if topic}
    return Session(*stack.enter_context(connect(args.live, chosen)))


def _report(pupil: ModelFile) -> None:
    if pupil.describe()["saved"]:
        print(f"{pupil.path}: {describe(pupil.model)}")


def _has_desktop() -> bool:
    """Without one, a text browser would take over the terminal."""
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
