"""Puts the mapper's parts together, and serves its map."""

from __future__ import annotations

import threading
from collections import deque
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from std_srvs.srv import Trigger

from ...errors import RoadsegError, SettingError
from ...ground import Mapper, MapSettings
from ...ground.rig import Placement
from ...ground.road_map import RoadMap, Snapshot
from ...srv import SaveMap
from ..parameters import Parameters
from ..segmenter.allocator import keep_frame_buffers
from .frames import Frames
from .outputs import Outputs
from .store import maps_folder, save_as
from .table import OF_MAP, PARAMETERS

MAX_GRID_SIDE = 4096  # cells
_GRID_STEP = 0.1  # of its size: the grid moves in such steps, and not with every metre flown


class MapperNode(Node):
    _frames: Frames | None = None  # Kilted destroys even a node whose start has failed.

    def __init__(self) -> None:
        super().__init__("road_mapper")
        cv2.setNumThreads(1)
        keep_frame_buffers()
        self._table = Parameters(self, PARAMETERS, self._change)
        self._retired: deque[RoadMap] = deque(maxlen=8)
        settings = MapSettings(**{row.name: self._table[row.name] for row in OF_MAP})
        _check_grid(self._table["grid_size"], settings.resolution)
        self._mapper, self._lock = Mapper(settings, self._retired.append), threading.Lock()
        self._outputs = Outputs(self)
        self._shown: tuple[RoadMap, Placement] | None = None
        self._saved: Placement | None = None
        self.create_service(SaveMap, "~/save_map", self._save)
        self.create_service(Trigger, "~/clear", self._clear)
        steady = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(self._table["grid_period"], self._tend_map, clock=steady)
        self._frames = Frames(self, self._table, self._mapper, self._lock, self._outputs)

    def destroy_node(self) -> None:
        if self._frames:
            self._frames.stop()
            self._mapper.clear()
            self._save_retired()
        super().destroy_node()

    def _change(self, values: dict[str, Any]) -> None:
        ours = {row.name: values[row.name] for row in OF_MAP if row.name in values}
        settings = replace(self._mapper.settings, **ours)
        _check_grid(values.get("grid_size", self._table["grid_size"]), settings.resolution)
        with self._lock:
            self._mapper.settings = settings

    def _tend_map(self) -> None:
        self._save_retired()
        side = self._table["grid_size"]
        with self._lock:
            road_map = self._mapper.map
            # A map that has just been cleared must replace the latched one too.
            place = road_map.latest or (self._shown[1] if self._shown else None)
            if place is None or self._shown == (road_map, place):
                return
            steps = np.rint(place.drone.position[:2] / (side * _GRID_STEP))
            window = road_map.window(steps * side * _GRID_STEP * self._table["grid_follows"], side)
        self._outputs.publish_map(window, place)
        self._shown = road_map, place
        if road_map.grid.forgotten:
            self.get_logger().warning("the map is full: its oldest parts are dropped", once=True)

    def _save(self, request: SaveMap.Request, _: SaveMap.Response) -> SaveMap.Response:
        with self._lock:
            snapshot, place = self._mapper.map.snapshot(), self._mapper.map.latest
        try:
            files = self._write(snapshot, request.name, overwrite=request.overwrite)
        except RoadsegError as error:
            return SaveMap.Response(success=False, message=str(error))
        self._saved = place
        remark = "" if len(snapshot.fixes) else ", without GeoJSON, since no fix has arrived"
        message = f"saved in {files[0].parent}{remark}"
        return SaveMap.Response(success=True, message=message, files=[str(file) for file in files])

    def _clear(self, *_: Any) -> Trigger.Response:
        with self._lock:
            self._mapper.clear()
        self._tend_map()
        return Trigger.Response(success=True, message="the map is cleared")

    def _save_retired(self) -> None:
        while self._retired:
            old = self._retired.popleft()
            if self._table["autosave"] and old.grid.tiles and old.latest is not self._saved:
                try:
                    folder = self._write(old.snapshot(), "")[0].parent
                    self.get_logger().info(f"the map so far is saved in {folder}")
                except RoadsegError as error:
                    self.get_logger().error(str(error))

    def _write(self, snapshot: Snapshot, name: str, *, overwrite: bool = False) -> list[Path]:
        folder = maps_folder(self._table["map_folder"], self.get_fully_qualified_name())
        return save_as(snapshot, folder, name, overwrite=overwrite)


def _check_grid(size: float, resolution: float) -> None:
    if size / resolution > MAX_GRID_SIDE:
        most = MAX_GRID_SIDE * resolution
        raise SettingError(f"grid_size can be at most {most:g} m at {resolution:g} m a cell")
