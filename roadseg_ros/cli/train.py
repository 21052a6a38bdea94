"""roadseg train: train the neural method's weights, and score them on classes it has not seen."""

from __future__ import annotations

import argparse
from dataclasses import fields
from pathlib import Path

from ..errors import MediaError
from ..evaluation import LabelledSet, run_episodes
from ..evaluation.sets import set_folders
from ..methods.neural import check_installed
from ..model import Model
from ..training.protocol import iou_by_shots
from ..training.pst900 import TEST_CLASSES, TRAINING_CLASSES, Pst900, is_pst900
from ..training.recipe import BLOCKS, LOSSES, Recipe
from .console import progress, say
from .flags import add_overwrite_flag, check_output

_NUMBERS = (
    ("epochs", int, "0 gives the closed-form classifier alone"),
    ("batch", int, "episodes a step"),
    ("steps", int, "steps an epoch; None is an episode for each frame"),
    ("learning_rate", float, "Adam's, at its peak"),
    ("weight_decay", float, "Adam's"),
    ("shots", int, "the most support frames of an episode"),
    ("tokens", int, "the size of a training scene; the weights serve any size"),
    ("seed", int, "of the first weights and of the episodes"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, nargs="+", help="a labelled set, a folder of sets, or PST900")
    add("-o", "--output", type=Path, required=True, metavar="FILE", help="the weights to write")
    add("--without", nargs="+", default=[], metavar="SET", help="names of sets not to train on")
    add("--test", action="store_true", help="then score those sets, or PST900's 1, 5 and 10 shots")
    add("--start", type=Path, metavar="FILE", help="weights to train further; default: random ones")
    add("--resume", action="store_true", help="go on from FILE.checkpoint, saved at each epoch")
    add("--device", choices=("auto", "cpu", "cuda"), default="auto", help="default: a GPU, if any")
    add_overwrite_flag(parser)
    add = parser.add_argument_group("recipe (by default, the paper's)").add_argument
    for name, kind, meaning in _NUMBERS:
        flag, text = f"--{name.replace('_', '-')}", f"{meaning} (default %(default)s)"
        add(flag, type=kind, default=getattr(Recipe, name), metavar="N", help=text)
    add("--loss", nargs="+", choices=LOSSES, default=Recipe.loss, help="several are summed")
    add("--blocks", choices=BLOCKS, default=Recipe.blocks, help="plain: ordinary convolutions")
    add("--backbone", default=Recipe.backbone, help="a DINOv2 or a ResNet (default %(default)s)")


def run(args: argparse.Namespace) -> int:
    recipe = Recipe(**{field.name: getattr(args, field.name) for field in fields(Recipe)})
    training, held_out = _split(args.data, args.without)
    if args.test and not (held_out and all(labelled.episodes for labelled in held_out)):
        raise MediaError("--test needs PST900, or --without sets that have an episodes.json")
    checkpoint = args.output.with_name(f"{args.output.name}.checkpoint")
    if args.output.is_dir():
        raise MediaError(f"{args.output} is a folder: name a file for the weights")
    check_output(args.output, overwrite=args.overwrite)
    if checkpoint.exists() and not (args.resume or args.overwrite):
        raise MediaError(f"{checkpoint} exists: pass --resume to go on, or --overwrite to restart")
    check_installed()
    from ..training.trainer import Trainer

    trainer = Trainer(training, recipe, args.device)
    if args.start:
        trainer.start_from(args.start)
    if args.resume:
        trainer.resume(checkpoint)
    say(f"training on the {trainer.device}: {recipe.epochs} epochs of {trainer.steps} steps")
    while trainer.epoch < recipe.epochs:
        label = f"epoch {trainer.epoch + 1}/{recipe.epochs}"
        losses = progress(trainer.run_epoch(), total=trainer.steps, unit="step", label=label)
        mean_loss = float(sum(losses)) / trainer.steps
        trainer.save_checkpoint(checkpoint)
        say(f"{label}: loss {mean_loss:.4f}")
    trainer.save_weights(args.output)
    checkpoint.unlink(missing_ok=True)
    say(f"wrote {args.output}; set ROADSEG_WEIGHTS to it to use it")
    if args.test:
        _print_scores(args.output, held_out)
    return 0


def _split(data: list[Path], without: list[str]) -> tuple[list[LabelledSet], list[LabelledSet]]:
    training: list[LabelledSet] = []
    held_out: list[LabelledSet] = []
    for folder in (each for root in data for each in set_folders(root)):
        if is_pst900(folder):
            held_out += [Pst900(folder, target) for target in TEST_CLASSES]
            if folder.resolve().name not in without:
                training += [Pst900(folder, target) for target in TRAINING_CLASSES]
        else:
            labelled = LabelledSet(folder)
            (held_out if labelled.name in without else training).append(labelled)
    if unknown := set(without) - {labelled.name for labelled in held_out}:
        raise MediaError(f"--without names no set of the data: {', '.join(sorted(unknown))}")
    if not training:
        raise MediaError("--without leaves no set to train on")
    return training, held_out


def _print_scores(weights: Path, sets: list[LabelledSet]) -> None:
    from ..methods.neural.engine import using_weights

    print("| Set | Target | Shots | Mean IoU |\n|---|---|---|---|")
    with using_weights(weights):
        for labelled in sets:
            total = sum(len(episode.score) for episode in labelled.episodes)
            outcomes = run_episodes(labelled, labelled.episodes, Model("neural"))
            scores = iou_by_shots(labelled, progress(outcomes, total=total, label=labelled.name))
            for (target, shots), iou in scores.items():
                print(f"| {labelled.name} | {target} | {shots} | {iou:.3f} |", flush=True)
