"""`roadseg inspect`: what a model holds."""

from __future__ import annotations

import argparse
import json
from typing import Any

from ..errors import SampleError
from ..frame import size_of
from ..media.charts import learning_sheet
from ..model import Model, Sample
from .console import describe
from .flags import add_model_argument, add_overwrite_flag, check_output, user_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_argument(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=user_path,
        metavar="PICTURE",
        help="draw each sample, with the HS histogram before and after it",
    )
    parser.add_argument("--target", metavar="NAME", help="show only this target")
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
    add_overwrite_flag(parser)


def run(args: argparse.Namespace) -> int:
    model = Model.load(args.model)
    targets = [target for target in model.targets if args.target in (None, target)]
    if args.target and not targets:
        raise SampleError(f"the model has no target {args.target!r}: {describe(model)}")
    if args.output:
        from ..media.pictures import write_picture

        if not any(map(model.state.knows, targets)):
            raise SampleError("there is no histogram to draw without a positive sample")
        check_output(args.output, overwrite=args.overwrite)
        write_picture(args.output, learning_sheet(model.state, targets))
    rows = [_row(sample) for sample in model.samples if sample.target in targets]
    prior = model.state.prior and model.state.prior.source
    if args.json:
        facts = {"method": model.method, "settings": model.settings, "targets": model.targets}
        print(json.dumps({**facts, "prior": prior, "samples": rows}))
        return 0
    print(f"{args.model}: {describe(model)}")
    print("settings:", ", ".join(f"{name} {value}" for name, value in model.settings.items()))
    if prior:
        print("prior:", json.dumps(prior, ensure_ascii=False))
    if rows:
        _print_table(rows)
    return 0


def _row(sample: Sample) -> dict[str, Any]:
    frame = sample.frame
    scale = [full / small for full, small in zip(frame.size, size_of(frame.color), strict=True)]
    return {
        "id": sample.id,
        "target": sample.target,
        "label": "positive" if sample.positive else "negative",
        "operation": sample.combine if sample.positive else "subtraction",
        "box": [round(side * by) for side, by in zip(sample.region.box, scale * 2, strict=True)],
        "frame_size": list(frame.size),
        "images": list(frame.images),
        "stamp": frame.stamp,
    }


def _print_table(rows: list[dict[str, Any]]) -> None:
    def cell(value: object) -> str:
        return ",".join(map(str, value)) if isinstance(value, list) else str(value)

    lines = [list(rows[0])]
    lines += [["-" if value is None else cell(value) for value in row.values()] for row in rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())
