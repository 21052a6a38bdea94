"""The samples file: a list of pictures or frames, each with a region and a label."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ...errors import MediaError
from ...frame import Frame
from ...model import Region
from ...model.region import make_region
from ..files import PICTURE_SUFFIXES, has_suffix
from ..folder import MODALITIES, FrameFiles, color_folder
from ..pictures import read_mask
from ..recording import Recording, open_recording
from .document import (
    as_count,
    as_list,
    as_mapping,
    as_name,
    as_numbers,
    as_path,
    as_points,
    as_text,
    refuse,
)
from .mark import Mark, Options, blaming, both_sides, check_count

_REGION_KEYS = ("box", "polygon", "mask")
_SHARED_KEYS = ("target", "image", "topic")
_KEYS = (
    *_SHARED_KEYS,
    "frame",
    *MODALITIES,
    "label",
    "positive",
    *_REGION_KEYS,
    "value",
    "combine",
)
_SIGNS = {
    "label": {"positive": True, "negative": False, "background": False},
    "positive": {"true": True, "yes": True, "false": False, "no": False},
}


def listed_marks(path: Path, document: object, options: Options) -> Iterator[Mark]:
    with blaming(path):
        entries = _entries(document)
    with ExitStack() as stack:
        frames = _Frames(path.parent, stack)
        for number, entry in enumerate(entries, 1):
            origin = f"{path}, sample {number}"
            with blaming(origin):
                entry = _known_keys(entry, _KEYS)
                target = as_name("target", entry.get("target", options.target))
                combine = as_text("combine", entry.get("combine", "union")).lower()
                frame = frames.read(entry)
                regions = _regions(entry, frame, path.parent, options)
            for region, positive in regions:
                yield Mark(origin, frame, region, positive, target, combine, in_order=True)


def _entries(document: object) -> list[dict[str, Any]]:
    """A file is a list of samples, a group of them under `samples`, or a list of groups."""
    entries: list[dict[str, Any]] = []
    for item in document if isinstance(document, list) else [document] if document else []:
        group = _tidied(as_mapping("a sample", item))
        if "samples" not in group:
            group = {"samples": [group]}
        # `score` lets an episode of a labelled set serve as a samples file.
        _known_keys(group, (*_SHARED_KEYS, "samples", "score"))
        shared = {key: group[key] for key in _SHARED_KEYS if key in group}
        samples = as_list("samples", group["samples"])
        check_count(len(entries) + len(samples))
        entries += [shared | _tidied(as_mapping("a sample", sample)) for sample in samples]
    if not entries:
        raise MediaError("it lists no samples")
    return entries


def _tidied(entry: dict[str, Any]) -> dict[str, Any]:
    tidied = {key.strip().lower(): value for key, value in entry.items()}
    if len(tidied) < len(entry):
        raise MediaError("a key stands twice in one entry, spelt in two ways")
    return tidied


def _known_keys(entry: dict[str, Any], known: tuple[str, ...]) -> dict[str, Any]:
    """A misspelt `box` must not turn the whole picture into the sample."""
    for key in entry:
        if key not in known and key != "note":
            refuse("a key", f"one of {', '.join(known)}, note", key)
        if entry[key] in (None, "") and key in _REGION_KEYS and not _has_region(entry):
            raise MediaError(f"{key} has no value; for the whole picture, leave it out")
    return {key: value for key, value in entry.items() if value not in (None, "")}


def _has_region(entry: dict[str, Any]) -> bool:
    return any(entry.get(key) for key in _REGION_KEYS)


def _sign(entry: dict[str, Any]) -> bool | None:
    signs = set()
    for key, words in _SIGNS.items():
        if key in entry:
            word = str(entry[key]) if isinstance(entry[key], bool) else as_text(key, entry[key])
            if word.lower() not in words:
                refuse(key, " or ".join(words), entry[key])
            signs.add(words[word.lower()])
    if len(signs) > 1:
        raise MediaError("label and positive contradict each other")
    return signs.pop() if signs else None


def _regions(
    entry: dict[str, Any], frame: Frame, folder: Path, options: Options
) -> list[tuple[Region, bool]]:
    positive = _sign(entry)
    shape: dict[str, Any] = {}
    if "box" in entry:
        shape["box"] = as_numbers("box", entry["box"], "x, y, width, height")
        if max(shape["box"][2:]) < 1:
            refuse("box", "in pixels", entry["box"])
    if "polygon" in entry:
        shape["polygon"] = as_points("polygon", entry["polygon"])
    if "mask" in entry:
        value = as_count("value", entry["value"]) if "value" in entry else options.mask_value
        shape["mask"] = read_mask(as_path("mask", entry["mask"], folder), value)
    if positive is not None:
        return [(make_region(frame.size, **shape), positive)]
    if list(shape) != ["mask"]:
        raise MediaError("it needs a label: positive or negative")
    return list(both_sides(frame, shape["mask"]))


class _Frames:
    """Reads each frame once, however many samples are on it."""

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self._folder = folder
        self._stack = stack
        self._files = FrameFiles()
        self._recordings: dict[tuple[Path, str | None], Recording] = {}
        self._frames: dict[tuple[object, ...], Frame] = {}

    def read(self, entry: dict[str, Any]) -> Frame:
        others = {k: as_path(k, entry[k], self._folder) for k in MODALITIES if k in entry}
        topic = as_text("topic", entry["topic"]) if "topic" in entry else None
        path, index = self._locate(entry)
        key = (path, index, topic, *others.items())
        if key not in self._frames:
            if index is None:
                self._frames[key] = self._files.read(path, **others).reduced()
            elif others:
                raise MediaError("thermal and depth go with a picture, not with a video or a bag")
            else:
                self._frames[key] = self._recorded(path, topic, index).reduced()
        return self._frames[key]

    def _locate(self, entry: dict[str, Any]) -> tuple[Path, int | None]:
        if "image" in entry:
            path = as_path("image", entry["image"], self._folder)
            if "frame" in entry:
                return path, as_count("frame", entry["frame"])
            if not has_suffix(path, PICTURE_SUFFIXES):
                raise MediaError(f"{path} is not a picture: for a video or a bag, give a frame too")
            return path, None
        if "frame" not in entry:
            raise MediaError("it needs an image or a frame")
        named = as_path("frame", entry["frame"], color_folder(self._folder))
        found = named if named.is_file() else self._files.find(named.parent, named.name)
        if found is None:
            raise MediaError(f"{named.parent} has no picture named {named.name}")
        return found, None

    def _recorded(self, path: Path, topic: str | None, index: int) -> Frame:
        if (path, topic) not in self._recordings:
            self._recordings[path, topic] = self._stack.enter_context(open_recording(path, topic))
        recording = self._recordings[path, topic]
        beyond = 0 < recording.count <= index
        shot = None if beyond else next(recording.shots(index), None)
        if shot is None or shot.index != index:
            raise MediaError(f"{path} has no frame {index}; it lists {recording.count}, from 0")
        return shot.frame
