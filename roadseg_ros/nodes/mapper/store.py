"""Where a node's maps are saved, and which names may reach there."""

from __future__ import annotations

import os
import time
from itertools import count
from pathlib import Path

from ...errors import MediaError
from ...ground import save_map
from ...ground.road_map import Snapshot
from ..home import ros_home

MAX_NAME_BYTES = 120


def maps_folder(chosen: str, full_node_name: str) -> Path:
    own = full_node_name.strip("/").replace("/", ".")
    default = ros_home() / "roadseg" / "maps" / own
    return Path(os.path.expanduser(chosen or default)).absolute()  # noqa: PTH111 - Path's can raise


def save_as(snapshot: Snapshot, folder: Path, name: str, *, overwrite: bool = False) -> list[Path]:
    """An empty name becomes the time, and never replaces a map."""
    if not name:
        now = time.strftime("%Y-%m-%d_%H-%M-%S")
        names = (f"{now}_{number}" if number > 1 else now for number in count(1))
        name = next(name for name in names if not os.path.lexists(folder / name))
    plain = name.isprintable() and not name.startswith((".", "~")) and not set(name) & set("/\\")
    if not plain or not name.strip() or len(name.encode()) > MAX_NAME_BYTES:
        raise MediaError(
            f"a map's name is a plain folder name of at most {MAX_NAME_BYTES} bytes,"
            f" not a path: {name!r:.80} will not do"
        )
    return save_map(snapshot, folder / name, overwrite=overwrite)
