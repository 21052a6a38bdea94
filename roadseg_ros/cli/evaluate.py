"""roadseg evaluate: score a method on labelled sets."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from statistics import fmean
from typing import Any

from ..evaluation import Scores, run_episodes
from ..evaluation.contact_sheet import ContactSheet
from ..evaluation.scoring import FrameScore, summary
from ..media.pictures import write_picture
from .console import progress
from .flags import check_output
from .labelled import add_labelled_arguments, chosen_episodes, starting_model

_MEASURES = (*Scores._fields, "ms")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_labelled_arguments(parser)
    parser.add_argument("--json", type=Path, metavar="FILE", help="write every frame's scores")
    parser.add_argument("--sheet", type=Path, metavar="PICTURE", help="draw the 12 worst frames")


def run(args: argparse.Namespace) -> int:
    model = starting_model(args)
    chosen = chosen_episodes(args, model)
    for path in filter(None, (args.json, args.sheet)):
        check_output(path, overwrite=args.overwrite)
    sheet = ContactSheet()
    sets = []
    for labelled, episodes in chosen:
        frames = []
        total = sum(len(episode.score) for episode in episodes)
        outcomes = run_episodes(labelled, episodes, model)
        for outcome in progress(outcomes, total=total, label=labelled.name):
            frames.append(outcome.score)
            if args.sheet:
                sheet.offer(labelled.name, outcome)
        sets.append({"name": labelled.name, **summary(frames), "scores": list(map(_row, frames))})
    mean = {measure: fmean(each[measure] for each in sets) for measure in _MEASURES}
    total_row = {"name": "mean", "frames": sum(each["frames"] for each in sets), **mean}
    print(_table([*sets, total_row] if len(sets) > 1 else sets))
    if args.json:
        report = {"method": model.method, "settings": model.settings, "mean": mean, "sets": sets}
        args.json.write_text(json.dumps(report, indent=1) + "\n")
    if args.sheet:
        write_picture(args.sheet, sheet.draw())
    return 0


def _row(frame: FrameScore) -> dict[str, Any]:
    return {
        "episode": frame.episode,
        "frame": frame.frame,
        **frame.scores._asdict(),
        "ms": frame.milliseconds,
        "trusted": frame.trusted,
    }


def _table(rows: list[dict[str, Any]]) -> str:
    width = max(3, *(len(row["name"]) for row in rows))
    titles = ("frames", "IoU", "precision", "recall", "DT", "ms")
    lines = ["set".ljust(width) + "".join(f"{title:>10}" for title in titles)]
    for row in rows:
        scores = "".join(f"{row[measure]:10.3f}" for measure in Scores._fields)
        lines.append(f"{row['name']:{width}}{row['frames']:10}{scores}{row['ms']:10.1f}")
    return "\n".join(lines)
