"""roadseg tune: search for the settings that score best."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from ..errors import MediaError, ModelError, SettingError
from ..evaluation.search import make_trial, mean_iou, search
from .console import progress
from .flags import check_output
from .labelled import add_labelled_arguments, chosen_episodes, starting_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_labelled_arguments(parser)
    parser.add_argument(
        "--frames", type=int, default=20, metavar="N", help="score at most N an episode (20)"
    )
    parser.add_argument("--json", type=Path, metavar="FILE", help="write every point's score")
    parser.add_argument("--plot", type=Path, metavar="PICTURE", help="draw the searches")
    parser.add_argument("-o", "--output", type=Path, help="save --model with the best settings")


def run(args: argparse.Namespace) -> int:
    _check(args)
    model = starting_model(args)
    trials = []
    for labelled, episodes in chosen_episodes(args, model):
        for episode in episodes:
            trials.append(make_trial(labelled, episode, model, args.frames))
            if trials[-1].model.targets[:1] != (episode.target,):
                raise ModelError(f"{episode.target!r} must be the model's first target to tune it")
    sweeps = search(trials, lambda points: progress(points, unit="point"))
    best = {name: value for sweep in sweeps for name, value in sweep.best.items()}
    before, after = mean_iou(trials, {}), mean_iou(trials, best)
    # The paper picks its bins by DT, which need not be where IoU is best.
    if after <= before:
        best, after = {name: model.settings[name] for name in best}, before
    print(f"mean IoU on the searched frames: {before:.3f} before, {after:.3f} with")
    print(" ".join(f"--{name.replace('_', '-')} {value:g}" for name, value in best.items()))
    if args.json:
        grids = [
            {"measure": s.stage.measure, "axes": s.stage.axes, "scores": s.scores.tolist()}
            for s in sweeps
        ]
        report = {"best": best, "iou_before": before, "iou": after, "searches": grids}
        args.json.write_text(json.dumps(report, indent=1) + "\n")
    if args.plot:
        from ..evaluation.plots import plot_sweeps

        plot_sweeps(sweeps, args.plot)
    if args.output:
        model.configure(method=None, **best)
        model.save(args.output)
    return 0


def _check(args: argparse.Namespace) -> None:
    if args.frames < 1:
        raise SettingError(f"--frames must be 1 or more, not {args.frames}")
    if args.output and not args.model:
        raise SettingError("--output saves --model with the best settings, so it needs --model")
    if args.plot and args.plot.suffix.lower() not in (".png", ".jpg", ".pdf", ".svg"):
        raise MediaError("the plot's name must end in .png, .jpg, .pdf or .svg")
    for path in filter(None, (args.json, args.plot, args.output)):
        check_output(path, overwrite=args.overwrite)
