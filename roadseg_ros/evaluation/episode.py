"""What to learn from and what to score: the entries of a set's episodes.json."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import MediaError


@dataclass(frozen=True)
class Mark:
    """A box with a sign, or a mask file that is positive inside and negative outside."""

    frame: str
    positive: bool = True
    box: tuple[int, int, int, int] | None = None
    mask: Path | None = None


@dataclass(frozen=True)
class Episode:
    """Learn `target` from `samples`, then segment the frames of `score` in order."""

    target: str
    samples: tuple[Mark, ...]
    score: tuple[str, ...]


def read_episodes(path: Path) -> list[Episode]:
    try:
        return [
            Episode(
                str(entry["target"]),
                tuple(_mark(sample, path.parent) for sample in entry["samples"]),
                tuple(map(str, entry["score"])),
            )
            for entry in json.loads(path.read_bytes())
        ]
    except KeyError as error:
        raise MediaError(f"cannot read {path}: an entry has no {error}") from error
    except (OSError, ValueError, TypeError, RecursionError) as error:
        raise MediaError(f"cannot read {path} as a list of episodes: {error}") from error


def _mark(sample: dict[str, Any], folder: Path) -> Mark:
    frame = str(sample["frame"])
    if "box" not in sample:
        return Mark(frame, mask=folder / sample["mask"])
    if sample["label"] not in ("positive", "negative"):
        raise ValueError(f"a label is positive or negative, not {sample['label']!r:.40}")
    return Mark(frame, sample["label"] == "positive", box=tuple(sample["box"]))
