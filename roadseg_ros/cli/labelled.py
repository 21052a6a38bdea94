"""The arguments that `evaluate` and `tune` share: which sets, and which model to start from."""

from __future__ import annotations

import argparse
from pathlib import Path

from ..errors import MediaError, SettingError
from ..evaluation import Episode, LabelledSet
from ..evaluation.sets import set_folders
from ..model import Model
from ..model.sample import DEFAULT_TARGET
from .flags import add_overwrite_flag, add_settings_flags, apply_settings


def add_labelled_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sets", nargs="+", type=Path, metavar="SET", help="a set, a folder of sets, or of pictures"
    )
    parser.add_argument("--masks", type=Path, help="the true masks, if they are not in SET/masks")
    parser.add_argument("--mask-value", type=int, metavar="N", help="the target's value in them")
    parser.add_argument("--model", help="start from this model, not from an empty one")
    parser.add_argument(
        "--shots",
        type=int,
        metavar="N",
        help="ignore episodes.json: learn from the first N masks and score the other frames"
        " (without that file, 0 with --model and else 1)",
    )
    parser.add_argument("--target", help="the target to score (default: the model's first)")
    add_overwrite_flag(parser)
    add_settings_flags(parser)


def starting_model(args: argparse.Namespace) -> Model:
    return apply_settings(Model.load(args.model) if args.model else Model(), args)


def chosen_episodes(
    args: argparse.Namespace, model: Model
) -> list[tuple[LabelledSet, list[Episode]]]:
    if args.shots is not None and args.shots < 0:
        raise SettingError(f"--shots must be 0 or more, not {args.shots}")
    chosen = []
    for folder in (folder for given in args.sets for folder in set_folders(given)):
        labelled = LabelledSet(folder, args.masks, args.mask_value)
        if args.shots is None and labelled.episodes:
            episodes = [each for each in labelled.episodes if args.target in (None, each.target)]
        else:
            shots = int(not args.model) if args.shots is None else args.shots
            target = args.target or next(iter(model.targets), DEFAULT_TARGET)
            episodes = [labelled.whole_episode(target, shots)]
        episodes = [episode for episode in episodes if episode.score]
        if not episodes:
            raise MediaError(f"{folder} has no labelled frame of the target left to score")
        chosen.append((labelled, episodes))
    return chosen
