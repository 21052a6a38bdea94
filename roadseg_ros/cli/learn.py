"""`roadseg learn`: a model from files."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path

from ..errors import SampleError
from ..media.samples import Mark, Options, masked_marks, patch_marks, read_marks
from ..media.samples.document import as_name
from ..media.samples.mark import check_count
from ..model import Model
from ..model.shipped import find_model
from .console import describe, progress
from .flags import (
    add_overwrite_flag,
    add_settings_flags,
    apply_settings,
    check_output,
    user_path,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        type=user_path,
        metavar="SOURCE",
        help="a samples file, a LabelMe file, or a folder that has LabelMe files,"
        " positive/ and negative/, or images/ and masks/",
    )
    parser.add_argument("-o", "--output", type=user_path, required=True, metavar="MODEL")
    parser.add_argument(
        "--from", "--extend", dest="base", metavar="MODEL", help="a file or shipped model to add to"
    )
    for sign in ("positive", "negative"):
        parser.add_argument(
            f"--{sign}",
            nargs="+",
            action="extend",
            default=[],
            type=user_path,
            metavar="PATH",
            help=f"{sign} patches, or folders of them",
        )
    parser.add_argument("--images", type=user_path, metavar="PATH", help="pictures, for --masks")
    parser.add_argument("--masks", type=user_path, metavar="PATH", help="masks of the same names")
    parser.add_argument("--mask-value", type=int, metavar="N", help="the class to take from masks")
    parser.add_argument(
        "--target",
        action="append",
        default=[],
        metavar="NAME",
        help="what the samples show (default: road); repeat it to choose among labels or folders",
    )
    parser.add_argument(
        "--unmarked",
        choices=("background", "ignore"),
        help="what lies outside a LabelMe file's shapes (default: background around outlines,"
        " unless some shape is labelled background)",
    )
    add_overwrite_flag(parser)
    add_settings_flags(parser)


def run(args: argparse.Namespace) -> int:
    if not (args.sources or args.positive or args.negative or args.images or args.base):
        raise SampleError("there is nothing to learn from: give a SOURCE, --positive or --images")
    if (args.images is None) != (args.masks is None):
        raise SampleError("--images and --masks go together")
    model = apply_settings(Model.load(args.base) if args.base else Model(), args)
    extends = bool(args.base) and _is_same(find_model(args.base), args.output)
    check_output(args.output, overwrite=args.overwrite or extends)
    unmarked = None if args.unmarked is None else args.unmarked == "background"
    targets = tuple(as_name("--target", target) for target in args.target)
    options = Options(targets, args.mask_value, unmarked)
    marks: list[Mark] = []
    for mark in progress(_marks(args, options), unit="sample"):
        marks.append(mark)
        check_count(len(model.samples) + len(marks))
    # The first target taught is the mask's, and a folder's or a LabelMe file's order is chance.
    ranks = {target: rank for rank, target in enumerate(options.targets or [options.target])}
    marks.sort(key=lambda mark: 0 if mark.in_order else ranks.get(mark.target, len(ranks)))
    for mark in marks:
        mark.add_to(model)
    for target in (*options.targets, *(model.targets or [options.target])):
        if target not in model.targets or not model.state.knows(target):
            raise SampleError(f"there is no positive sample of {target!r}, so nothing was written")
    model.save(args.output)
    print(f"{args.output}: {describe(model)}")
    return 0


def _marks(args: argparse.Namespace, options: Options) -> Iterator[Mark]:
    yield from read_marks(args.sources, options)
    for positive, paths in ((True, args.positive), (False, args.negative)):
        for path in paths:
            yield from patch_marks(path, positive, options.target)
    if args.images:
        yield from masked_marks(args.images, args.masks, options)


def _is_same(file: Path, other: Path) -> bool:
    return other.exists() and file.samefile(other)
