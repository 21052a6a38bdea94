"""Tells which kind of samples a path holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...errors import MediaError
from ..files import files_in, has_suffix
from ..folder import COLOR_FOLDERS, FrameFiles
from .document import DOCUMENT_SUFFIXES, read_document
from .folders import masked_marks, patch_marks, subfolders
from .labelme import Annotation, is_labelme, labelme_marks, read_annotation
from .listing import listed_marks
from .mark import Mark, Options, blaming, check_count

_PATCH_FOLDERS = {"positive": True, "positives": True, "negative": False, "negatives": False}
_IMAGE_FOLDERS = (*COLOR_FOLDERS, "images")
_MASK_FOLDERS = ("masks", "labels")


def read_marks(sources: Sequence[Path], options: Options) -> Iterator[Mark]:
    """The samples of samples files, LabelMe files and folders."""
    annotated: list[Annotation] = []
    files = FrameFiles()
    for source in sources:
        if source.is_dir() and (found := _folder_marks(source, options)):
            for marks in found:
                yield from marks
            continue
        known = len(annotated)
        for path in _documents(source):
            with blaming(path):
                document = read_document(path)
            if is_labelme(document):
                annotated.append(read_annotation(path, document, files))
                check_count(sum(len(annotation.shapes) for annotation in annotated))
            elif path == source:
                yield from listed_marks(path, document, options)
        if source.is_dir() and len(annotated) == known:
            raise MediaError(
                f"{source} has no positive/ or negative/, no images/ with masks/, and no LabelMe"
                " files; for a plain folder of patches, use --positive or --negative"
            )
    yield from labelme_marks(annotated, options)


def _documents(source: Path) -> list[Path]:
    if source.is_dir():
        return files_in(source, (".json",))
    if not source.exists():
        raise MediaError(f"there is no file or folder {source}")
    if not has_suffix(source, DOCUMENT_SUFFIXES):
        raise MediaError(
            f"{source} is not a .json or .yaml file; for a patch, use --positive or --negative,"
            " and to draw on a recording, roadseg teach"
        )
    return [source]


def _folder_marks(folder: Path, options: Options) -> list[Iterator[Mark]]:
    inner = {name.lower(): path for name, path in subfolders(folder).items()}
    found = [
        patch_marks(inner[name], positive, options.target)
        for name, positive in _PATCH_FOLDERS.items()
        if name in inner and any(inner[name].iterdir())
    ]
    images = [inner[name] for name in _IMAGE_FOLDERS if name in inner]
    masks = [inner[name] for name in _MASK_FOLDERS if name in inner]
    return [*found, masked_marks(images[0], masks[0], options)] if images and masks else found
