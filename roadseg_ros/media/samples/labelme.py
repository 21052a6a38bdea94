"""LabelMe files. A label names a target, or is one of the words for background."""

from __future__ import annotations

import base64
import logging
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ...errors import MediaError
from ...frame import Frame, Size
from ...model import Region
from ...model.region import make_region
from ...model.sample import DEFAULT_TARGET
from ..folder import FrameFiles
from ..pictures import read_mask, read_picture
from ..strokes import stroke_mask
from .document import as_count, as_list, as_mapping, as_name, as_path, as_points, as_text, refuse
from .mark import Mark, Options, blaming, check_count

_log = logging.getLogger(__name__)

# LabelMe's own labels for a hole in a shape and for what must not be learned from.
_HOLE, _IGNORED = "_background_", "__ignore__"
_BACKGROUND = ("background", "negative")
_NEGATION = re.compile(r"no[tn][ _-](.+)", re.IGNORECASE)
_OUTLINES = ("polygon", "mask")
_CORNERS = {"rectangle": 2, "circle": 2, "mask": 2, "line": 2, "point": 1}
_STROKE_WIDTH = 10  # As LabelMe draws a line or a point.


@dataclass(frozen=True, eq=False)
class Shape:
    label: str
    region: Region
    is_outline: bool


@dataclass(frozen=True, eq=False)
class Annotation:
    path: Path
    frame: Frame
    shapes: list[Shape]


def is_labelme(document: object) -> bool:
    return isinstance(document, dict) and "shapes" in document


def read_annotation(path: Path, document: dict[str, Any], files: FrameFiles) -> Annotation:
    with blaming(path):
        entries = as_list("shapes", document["shapes"])
        check_count(len(entries))
        frame = _frame(path, document, files).reduced()
    shapes = []
    for number, entry in enumerate(entries, 1):
        with blaming(f"{path}, shape {number}"):
            entry = as_mapping("a shape", entry)
            kind = as_text("shape_type", entry.get("shape_type") or "polygon")
            label = as_name("label", entry.get("label"))
            shapes.append(Shape(label, _region(kind, entry, frame.size), kind in _OUTLINES))
    return Annotation(path, frame, shapes)


def labelme_marks(annotations: Sequence[Annotation], options: Options) -> Iterator[Mark]:
    """Whoever marks patches of background has not outlined all of the road, and the other way."""
    labels = {shape.label for annotation in annotations for shape in annotation.shapes}
    meanings = {label: _meaning(label, options) for label in labels - {_HOLE, _IGNORED}}
    patches = any(label.lower() in _BACKGROUND or _NEGATION.fullmatch(label) for label in labels)
    told = False
    for annotation in annotations:
        origin, frame = str(annotation.path), annotation.frame
        owners = _owners(annotation)
        covered: dict[str, list[int]] = {}
        outlined = set()
        for number, shape in enumerate(annotation.shapes):
            if shape.label in meanings and (visible := owners == number).any():
                target, positive = meanings[shape.label]
                yield Mark(origin, frame, make_region(frame.size, mask=visible), positive, target)
                if positive:
                    covered.setdefault(target, []).append(number)
                    outlined |= {target} if shape.is_outline and not patches else set()
        ignored = [n for n, shape in enumerate(annotation.shapes) if shape.label == _IGNORED]
        for target, numbers in covered.items():
            rest = ~np.isin(owners, numbers + ignored)
            if rest.any() and (
                target in outlined if options.unmarked is None else options.unmarked
            ):
                if options.unmarked is None and not told:
                    told = True
                    _log.warning(
                        "what lies outside the outlines is learned as background;"
                        " if they are only patches, pass --unmarked ignore"
                    )
                yield Mark(origin, frame, make_region(frame.size, mask=rest), False, target)


def _meaning(label: str, options: Options) -> tuple[str, bool]:
    """The target and the sign."""
    spellings = {target.lower(): target for target in (DEFAULT_TARGET, *options.targets)}
    negation = _NEGATION.fullmatch(label)
    name = negation[1] if negation else label
    name = options.target if name.lower() == "positive" else spellings.get(name.lower(), name)
    if name.lower() in _BACKGROUND or (options.targets and name not in options.targets):
        return options.target, False
    return name, not negation


def _owners(annotation: Annotation) -> np.ndarray:
    """Each pixel's shape, or -1. The smaller shape wins, as a car does on a road."""
    owners = np.full(annotation.frame.color.shape[:2], -1, np.int16)
    regions = [shape.region for shape in annotation.shapes]
    for number, region in sorted(enumerate(regions), key=lambda pair: -pair[1].pixels.sum()):
        region.crop(owners)[region.pixels] = number
    return owners


def _frame(path: Path, document: dict[str, Any], files: FrameFiles) -> Frame:
    named = as_path("imagePath", document.get("imagePath") or path.stem, path.parent)
    found = named if named.is_file() else files.find(path.parent, named.stem)
    embedded = document.get("imageData")
    if found is not None and (not embedded or files.beside(found)):
        frame = files.read(found)
    elif embedded:
        frame = Frame(read_picture(Path("imageData"), _decoded("imageData", embedded)))
    else:
        raise MediaError(f"its picture {named} is missing")
    for key, side in zip(("imageWidth", "imageHeight"), frame.size, strict=True):
        if document.get(key) is not None and as_count(key, document[key]) != side:
            raise MediaError(f"its {key} is {document[key]}, but that of the picture is {side}")
    return frame


def _region(kind: str, entry: dict[str, Any], size: Size) -> Region:
    points = np.reshape(as_points("points", entry.get("points")), (-1, 2))
    # Tools built on LabelMe give a rectangle's four corners.
    if kind in ("polygon", "oriented_rectangle") or (kind, len(points)) == ("rectangle", 4):
        return make_region(size, polygon=points.tolist())
    if not len(points) or len(points) != _CORNERS.get(kind, len(points)):
        raise MediaError(f"a {kind} cannot have {len(points)} points")
    if kind == "rectangle":
        return make_region(size, box=[*points.min(axis=0), *np.ptp(points, axis=0)])
    if kind == "circle":
        turn = np.linspace(0, 2 * math.pi, 48, endpoint=False)
        rim = points[0] + math.dist(*points) * np.column_stack([np.cos(turn), np.sin(turn)])
        return make_region(size, polygon=rim.tolist())
    if kind == "mask":
        patch = read_mask(Path("mask"), data=_decoded("mask", entry.get("mask")))
        shift = np.column_stack([np.eye(2), points.min(axis=0).astype(int)])
        placed = cv2.warpAffine(patch.view(np.uint8), shift, size, flags=cv2.INTER_NEAREST)
        return make_region(size, mask=placed)
    if kind in ("line", "linestrip", "point"):
        return make_region(size, mask=stroke_mask(size, points, _STROKE_WIDTH))
    return refuse("shape_type", "one of LabelMe's", kind)


def _decoded(name: str, text: object) -> bytes:
    try:
        return base64.b64decode(as_text(name, text))
    except ValueError as error:
        raise MediaError(f"{name} is not valid base64") from error
