"""Plays a recording into a real node, each frame once the last is answered."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from typing import Any

import cv2
import numpy as np
from tqdm import tqdm

from ...errors import ModelError, SampleError
from ...evaluation import iou
from ...frame import fitted_size, resized, size_of
from ...media.overlay import draw_caption
from ...media.pictures import write_picture
from ...media.recording import Recording, Shot
from ...media.video import VideoWriter
from ...srv import SaveModel
from ..harness import Drone, Graph, stay_on_loopback
from .generated import Truth
from .operators import Box, Operator

_PANEL_SIDE = 720
_BOX_COLORS = {True: (80, 255, 80), False: (40, 40, 255)}


def play(
    recording: Recording, model: str, operator: Operator, truth: Truth | None, folder: Path
) -> None:
    """Write overlay.mp4, before_after.jpg and model.npz into `folder`."""
    stretches: list[list[float]] = [[]]
    panels: list[np.ndarray] = []
    with _drone(model) as drone, VideoWriter(folder / "overlay.mp4", recording.rate) as video:
        shots = recording.shots()
        for shot in tqdm(
            shots, "Flying", recording.count or None, False, unit="frame", disable=None
        ):
            answer = drone.show(shot.frame.color, shot.stamp / 1e9)
            road = truth(shot.index) if truth else None
            if road is not None:
                stretches[-1].append(iou(answer["mask"], road))
            if boxes := operator.look(shot.index, answer["mask"], answer["probability"]):
                before, answer = answer, _teach(drone, shot, boxes)
                lesson = "one more box" if len(boxes) == 1 else f"{len(boxes)} boxes"
                panels = [
                    _panel(before, "Before", road, boxes),
                    _panel(answer, f"After {lesson}", road),
                ]
                stretches.append([])
                if road is not None:
                    was, now = (iou(each["mask"], road) for each in (before, answer))
                    tqdm.write(f"Frame {shot.index}: IoU {was:.3f} before, {now:.3f} after")
            video.write(answer["overlay"])
        saved = drone.call(SaveModel, "save_model", name="demo")
        if not saved.success:
            raise ModelError(saved.message)
        shutil.copyfile(saved.path, folder / "model.npz")
    if not panels:
        print("Nothing was taught. Mark the road on a frame with --road X,Y,W,H,FRAME.")
        panels = [_panel(answer, "Untaught", None)]
    write_picture(folder / "before_after.jpg", np.hstack(panels))
    _print_scores([stretch for stretch in stretches[1:] if stretch])


@contextmanager
def _drone(model: str) -> Iterator[Drone]:
    """The node's edits go to a folder of its own, so the user's ROS_HOME is left alone."""
    with tempfile.TemporaryDirectory() as home:
        stay_on_loopback()
        with Graph() as graph:
            outputs = ("mask", "probability", "overlay")
            yield Drone(graph, outputs, parameters={"model": model}, environment={"ROS_HOME": home})


def _teach(drone: Drone, shot: Shot, boxes: list[Box]) -> dict[str, Any]:
    """Gives the node's new answer to the same frame."""
    for box, positive in boxes:
        reply = drone.teach(box, positive)
        if not reply.success:
            raise SampleError(f"the box {box} on frame {shot.index} is refused: {reply.message}")
        tqdm.write(f"Frame {shot.index}: taught {box} as {'road' if positive else 'background'}")
    return drone.show(shot.frame.color, shot.stamp / 1e9)


def _panel(
    answer: dict[str, Any], title: str, road: np.ndarray | None, boxes: list[Box] | None = None
) -> np.ndarray:
    picture = answer["overlay"].copy()
    for box, positive in boxes or []:
        cv2.rectangle(picture, box, _BOX_COLORS[positive], max(2, picture.shape[1] // 250))
    picture = resized(picture, fitted_size(size_of(picture), _PANEL_SIDE), cv2.INTER_AREA)
    score = "" if road is None else f": IoU {iou(answer['mask'], road):.2f}"
    # Under the picture, since an untrusted overlay has a caption of its own.
    strip = np.zeros((max(1, picture.shape[1] // 24), picture.shape[1], 3), np.uint8)
    draw_caption(strip, title + score)
    return cv2.copyMakeBorder(np.vstack([picture, strip]), 0, 0, 2, 2, cv2.BORDER_CONSTANT)


def _print_scores(stretches: list[list[float]]) -> None:
    """Each frame is scored as it was first answered, before any box was drawn on it."""
    for number, scores in enumerate(stretches):
        when = "the correction" if number else "the first boxes"
        print(f"Mean IoU after {when}: {fmean(scores):.3f} over {len(scores)} frames")
