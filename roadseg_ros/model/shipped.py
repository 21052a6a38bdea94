"""Finds the files that ship in models/."""

from __future__ import annotations

from os import PathLike
from pathlib import Path

from ..errors import ModelError

DEFAULT_MODEL = "general"

_PACKAGE = Path(__file__).parents[1]
# Installed, the folder is inside the package; in a checkout it is beside it.
SHIPPED_FOLDER = (
    _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"
)


def shipped_models() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED_FOLDER.glob("*.npz"))}


def find_model(source: str | PathLike[str]) -> Path:
    """The file for a shipped model's name or for a path."""
    shipped = shipped_models()
    if isinstance(source, str) and source in shipped:
        return shipped[source]
    try:
        path = Path(source).expanduser()
        if path.is_file():
            return path
    except (OSError, RuntimeError) as error:
        raise ModelError(f"cannot open the model {str(source)!r:.200}: {error}") from error
    raise ModelError(f"no model file {str(source)!r}; the shipped models are {', '.join(shipped)}")
