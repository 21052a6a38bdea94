"""Samples that are whole files: patches, and pictures with masks."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from pathlib import Path

from ...errors import MediaError
from ...model.region import make_region
from ..files import files_in, pictures_by_stem
from ..folder import FrameFiles, color_folder
from ..pictures import read_mask, read_opaque
from .document import as_name
from .mark import Mark, Options, blaming, both_sides, check_count

_log = logging.getLogger(__name__)


def patch_marks(path: Path, positive: bool, target: str) -> Iterator[Mark]:
    """Each picture is one sample, less what is transparent in it."""
    patches, files = _pictures(path), FrameFiles()
    with blaming(path):
        check_count(len(patches))
    for patch in patches:
        frame = files.read(patch).reduced()
        with blaming(patch):
            region = make_region(frame.size, mask=read_opaque(patch))
        yield Mark(str(patch), frame, region, positive, target)


def masked_marks(images: Path, masks: Path, options: Options) -> Iterator[Mark]:
    """`masks` is one mask, a folder of them, or a folder with one such folder for each target."""
    pictures, files = _pictures(images), FrameFiles()
    by_target = _masks_by_target(masks, pictures, options)
    paired = [p for p in pictures if any(p.stem in found for found in by_target.values())]
    if not paired:
        raise MediaError(f"no picture in {images} has a mask of the same name in {masks}")
    with blaming(masks):
        check_count(sum(p.stem in found for p in paired for found in by_target.values()))
    if len(paired) < len(pictures):
        _log.warning("pictures without a mask are left out: %d", len(pictures) - len(paired))
    for picture in paired:
        frame = files.read(picture).reduced()
        for target, found in by_target.items():
            if mask := found.get(picture.stem):
                inside = read_mask(mask, options.mask_value)
                with blaming(mask):
                    sides = list(both_sides(frame, inside))
                yield from (Mark(str(mask), frame, *side, target) for side in sides)


def subfolders(folder: Path) -> dict[str, Path]:
    visible = (path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))
    return {path.name: path for path in sorted(visible) if path.is_dir()}


def _pictures(path: Path) -> list[Path]:
    pictures = files_in(color_folder(path)) if path.is_dir() else [path]
    if not pictures:
        raise MediaError(f"{path} holds no pictures")
    return pictures


def _masks_by_target(
    masks: Path, pictures: list[Path], options: Options
) -> dict[str, dict[str, Path]]:
    if not masks.is_dir():
        if len(pictures) > 1:
            raise MediaError(f"{masks} must be a folder, as there are several pictures")
        return {options.target: {pictures[0].stem: masks}}
    named = {as_name("a target", name): path for name, path in subfolders(masks).items()}
    folders = {options.target: masks} if files_in(masks) else named
    if options.targets:
        folders = {target: folders[target] for target in options.targets if target in folders}
    return {target: _masks_by_stem(folder, pictures) for target, folder in folders.items()}


def _masks_by_stem(folder: Path, pictures: list[Path]) -> dict[str, Path]:
    """NAME or NAME_mask, and never the picture itself."""
    own = {picture.resolve() for picture in pictures}
    return {
        stem.removesuffix("_mask"): path
        for stem, path in pictures_by_stem(folder).items()
        if stem.endswith("_mask") or path.resolve() not in own
    }
