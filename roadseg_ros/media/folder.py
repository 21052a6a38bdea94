"""Pictures as frames. Beside a folder `color`, `thermal` and `depth` hold their other images."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from ..errors import MediaError, RoadsegError
from ..frame import Frame
from .files import files_in, pictures_by_stem
from .pictures import read_picture, read_plane
from .recording import Recording, Shot

COLOR_FOLDERS = ("color", "rgb")
MODALITIES = ("thermal", "depth")


def color_folder(folder: Path) -> Path:
    """Where the colour pictures of `folder` are: in a subfolder of that name, or in itself."""
    return next((folder / name for name in COLOR_FOLDERS if (folder / name).is_dir()), folder)


class FrameFiles:
    """Reads pictures as frames, with the thermal and depth pictures of the same name."""

    def __init__(self) -> None:
        self._listings: dict[Path, dict[str, Path]] = {}

    def find(self, folder: Path, stem: str) -> Path | None:
        """The picture of that name, whatever its suffix."""
        if folder not in self._listings:
            self._listings[folder] = pictures_by_stem(folder)
        return self._listings[folder].get(stem)

    def beside(self, color: Path) -> dict[str, Path]:
        """The other pictures of the frame, by modality."""
        folder = color.absolute().parent
        kinds = MODALITIES if folder.name in COLOR_FOLDERS else ()
        found = {kind: self.find(folder.with_name(kind), color.stem) for kind in kinds}
        return {kind: path for kind, path in found.items() if path}

    def read(self, color: Path, **others: Path) -> Frame:
        """`others` can name a `thermal` and a `depth` picture that are kept elsewhere."""
        planes = {kind: read_plane(path) for kind, path in (self.beside(color) | others).items()}
        return Frame(read_picture(color), planes.get("thermal"), planes.get("depth"))


class PictureRecording(Recording):
    """One picture, or a folder of them in natural order."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.files = files_in(color_folder(path)) if path.is_dir() else [path]
        if not self.files:
            raise MediaError(f"{path} holds no pictures and no bag")
        self.count = len(self.files)
        self._stems = Counter(file.stem.casefold() for file in self.files)
        self._frames = FrameFiles()

    @property
    def places(self) -> list[Path]:
        others = [path for file in self.files for path in self._frames.beside(file).values()]
        files = [*self.files, *others]
        return [self.path, *files, *{file.parent for file in files}]

    def _read(self, start: int) -> Iterator[Shot]:
        for index, file in enumerate(self.files[start:], start):
            try:
                frame = self._frames.read(file)
            except RoadsegError as error:
                self._skip(index, error)
                continue
            name = file.stem if self._stems[file.stem.casefold()] == 1 else file.name
            stamp = round(index / self.rate * 1e9)
            yield Shot(frame, index, name, stamp, stamp)
