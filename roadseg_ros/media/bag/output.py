"""Results as the bag that recording the segmenter node would have made."""

from __future__ import annotations

import tempfile
from pathlib import Path

from ...errors import MediaError
from ...result import Result
from ..files import BAG_SUFFIXES, files_in, has_suffix
from ..overlay import draw_overlay
from ..pictures import encode_picture
from ..recording import Shot
from .writer import BagWriter

NODE = "/roadseg"
STATUS = "roadseg_ros/msg/Status"
# msg/ is not installed by pip. A test keeps this equal to it.
STATUS_DEFINITION = """std_msgs/Header header
bool trusted
string reason
float32 familiarity
float32 road_share
uint64 revision
"""


class BagOutput:
    """`path` is a bag's folder, or an .mcap file. It is replaced only by a bag that is closed."""

    def __init__(self, path: Path, style: str) -> None:
        self._path = path.resolve()
        self._is_file = has_suffix(path, [".mcap"])
        if not self._is_file and has_suffix(path, BAG_SUFFIXES):
            raise MediaError(f"cannot write {path}: bags are MCAP, so name a folder or an .mcap")
        if path.exists() and path.is_file() != self._is_file:
            raise MediaError(f"cannot write the bag {path}: something else has that name")
        self._style = style
        self._bag: BagWriter | None = None

    def write(self, shot: Shot, result: Result) -> None:
        bag = self._bag or self._open()
        header = bag.header(shot.stamp, shot.frame_id)
        overlay = encode_picture(draw_overlay(shot.frame.color, result, self._style), ".jpg")
        fields = ("trusted", "reason", "familiarity", "road_share", "revision")
        messages = {
            "status": bag.message(STATUS, header=header, **{f: getattr(result, f) for f in fields}),
            "mask": bag.image(header, result.mask),
            "probability": bag.image(header, result.probability),
            "overlay/compressed": bag.jpeg(header, overlay),
        }
        if len(result.targets) > 1:
            messages["labels"] = bag.image(header, result.labels)
        for topic, message in messages.items():
            bag.write(f"{NODE}/{topic}", shot.recorded, message)

    def close(self) -> None:
        if self._bag is None:
            return
        self._bag.close()
        metadata, data = self._draft / "metadata.yaml", next(self._draft.glob("*.mcap"))
        if self._is_file:
            data.replace(self._path)
            metadata.unlink()
        else:
            self._path.mkdir(exist_ok=True)
            for earlier in files_in(self._path, BAG_SUFFIXES):
                earlier.unlink()
            for file in (data, metadata):
                file.replace(self._path / file.name)
        self._draft.rmdir()
        self._draft.parent.rmdir()

    def _open(self) -> BagWriter:
        scratch = tempfile.mkdtemp(".partial", f"{self._path.name}.", self._path.parent)
        self._draft = Path(scratch, self._path.name)
        self._bag = BagWriter(self._draft, definitions={STATUS: STATUS_DEFINITION})
        return self._bag
