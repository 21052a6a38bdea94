"""Writes a ROS 2 bag in MCAP."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final

import numpy as np
from rosbags.interfaces import Connection, Nodetype
from rosbags.rosbag2 import (
    CompressionFormat,
    CompressionMode,
    StoragePlugin,
    Writer,
    WriterError,
)
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from ...errors import MediaError

# Version 9 of metadata.yaml spells QoS in a way that recorders before Jazzy do not.
_METADATA_VERSION: Final = 8


class BagWriter:
    """A new folder with metadata.yaml and one file. It is closed properly on an error too.

    definitions: the .msg text of each type that ROS does not come with, by name.
    compress: use zstd, which every MCAP reader undoes by itself.
    """

    def __init__(
        self, path: Path, *, definitions: Mapping[str, str] | None = None, compress: bool = True
    ) -> None:
        self._types = get_typestore(Stores.ROS2_JAZZY)
        for kind, text in (definitions or {}).items():
            self._types.register(get_types_from_msg(text, kind))
        self._connections: dict[str, Connection] = {}
        try:
            self._writer = Writer(
                path, version=_METADATA_VERSION, storage_plugin=StoragePlugin.MCAP
            )
            if compress:
                self._writer.set_compression(CompressionMode.STORAGE, CompressionFormat.ZSTD)
            self._writer.open()
        except (WriterError, OSError) as error:
            raise MediaError(f"cannot write the bag {path}: {error}") from error

    def message(self, kind: str, /, **fields: Any) -> Any:
        """A message such as "sensor_msgs/msg/Image". A dict stands for a nested message, and
        a field that is left out is zero or empty."""
        layout = dict(self._types.fielddefs[kind][1])
        values = {name: self._value(layout[name], value) for name, value in fields.items()}
        zeros = {name: self._value(field) for name, field in layout.items() if name not in fields}
        return self._types.types[kind](**values, **zeros)

    def header(self, stamp: int, frame_id: str = "") -> Any:
        """`stamp` is in nanoseconds."""
        time = dict(zip(("sec", "nanosec"), divmod(stamp, 10**9), strict=True))
        return self.message("std_msgs/msg/Header", stamp=time, frame_id=frame_id)

    def image(self, header: Any, image: np.ndarray) -> Any:
        """An Image for a uint8 array, grey or BGR."""
        return self.message(
            "sensor_msgs/msg/Image",
            header=header,
            height=image.shape[0],
            width=image.shape[1],
            encoding="mono8" if image.ndim == 2 else "bgr8",
            step=image[0].nbytes,
            data=image.ravel(),
        )

    def jpeg(self, header: Any, data: bytes) -> Any:
        """A CompressedImage, described as image_transport describes it."""
        return self.message(
            "sensor_msgs/msg/CompressedImage",
            header=header,
            format="bgr8; jpeg compressed bgr8",
            data=np.frombuffer(data, np.uint8),
        )

    def write(self, topic: str, time: int, message: Any) -> None:
        """Record `message` at `time`, in nanoseconds."""
        kind = message.__msgtype__
        if topic not in self._connections:
            connection = self._writer.add_connection(topic, kind, typestore=self._types)
            self._connections[topic] = connection
        self._writer.write(self._connections[topic], time, self._types.serialize_cdr(message, kind))

    def close(self) -> None:
        self._writer.close()

    def __enter__(self) -> BagWriter:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _value(self, field: Any, value: Any = None) -> Any:
        node, detail = field
        if node == Nodetype.NAME:
            given = value is not None and not isinstance(value, Mapping)
            return value if given else self.message(detail, **(value or {}))
        if node == Nodetype.BASE:
            return value if value is not None else "" if detail[0] == "string" else 0
        item, length = detail
        if value is None:
            value = [self._value(item)] * (length if node == Nodetype.ARRAY else 0)
        if item[0] == Nodetype.NAME or item[1][0] == "string":
            return [self._value(item, each) for each in value]
        return np.asarray(value, item[1][0])
