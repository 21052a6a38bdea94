"""Flags that several subcommands share."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from ..errors import MediaError, SettingError
from ..methods.neural import check_installed
from ..model import Model
from ..settings import METHODS, SETTINGS, check_settings


def user_path(text: str) -> Path:
    """The shell leaves the ~ of `--output=~/site.npz` as it is."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib's raises for an unknown user)


def add_model_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a model file, or a shipped model's name")


def add_settings_flags(parser: argparse.ArgumentParser) -> None:
    """`--method`, and a flag for each setting. One that is not given is None."""
    group = parser.add_argument_group("method and settings (by default, the model's own)")
    group.add_argument("--method", choices=METHODS, help=f"a new model uses {METHODS[0]}")
    for setting in SETTINGS.values():
        only = "" if setting.methods == METHODS else f"; {' and '.join(setting.methods)} only"
        limits = f"{setting.low} to {setting.high}, default {setting.default}{only}"
        group.add_argument(
            _flag(setting.name),
            type=type(setting.default),
            metavar="N",
            help=f"{setting.description} ({limits})".replace("%", "%%"),
        )


def chosen_settings(args: argparse.Namespace) -> dict[str, float]:
    given = {name: getattr(args, name) for name in SETTINGS}
    return check_settings({name: value for name, value in given.items() if value is not None})


def apply_settings(model: Model, args: argparse.Namespace) -> Model:
    """Configure `model` as the flags say. An idle flag and a missing method are refused."""
    settings, method = chosen_settings(args), args.method or model.method
    for name in settings:
        if method not in SETTINGS[name].methods:
            raise SettingError(f"{_flag(name)} is not a setting of the {method} method")
    if method == "neural":
        check_installed()
    if settings or method != model.method:
        model.configure(method=method, **settings)
    return model


def add_topic_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--topic", help="the colour image topic, if there is more than one")


def add_overwrite_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-f", "--overwrite", "--force", action="store_true", help="replace outputs that exist"
    )


def check_output(path: Path, *, overwrite: bool) -> Path:
    """Refuse a file or a filled folder at `path` unless asked, and make the folder above it."""
    taken = any(path.iterdir()) if path.is_dir() else path.exists()
    if taken and not overwrite:
        raise MediaError(f"{path} exists: choose another name, or pass --overwrite")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _flag(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"
