"""A segmenter node with a camera in front of it and readers behind it."""

from __future__ import annotations

import itertools
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from sensor_msgs.msg import CompressedImage, Image, RegionOfInterest

from ...media.encodings_raw import unpack
from ...msg import Status
from ...srv import AddSample
from ..segmenter.stream import REFUSAL
from .graph import Graph
from .messages import image_message
from .waiting import wait_until

_TYPES = {"status": Status, "overlay/compressed": CompressedImage}


class Drone:
    """Starts the node; `options` are those of `NodeProcess`.

    heard: the latest messages on the status topic and on each of `outputs`.
    """

    def __init__(self, graph: Graph, outputs: Sequence[str] = ("mask",), **options: Any) -> None:
        self.graph, self._options = graph, options
        self.heard = {
            name: graph.listen(_TYPES.get(name, Image), f"roadseg/{name}")
            for name in ("status", *outputs)
        }
        self._camera: Any = None
        self.restart()

    def restart(self) -> None:
        self.process = self.graph.start(**{"executable": "segmenter", **self._options})
        self.reconnected()

    def reconnected(self) -> Drone:
        """After a change at either end, the next frame is repeated until it is answered."""
        self._is_connected = False
        return self

    def show(self, image: Any, stamp: float | None = None, camera: Any = None) -> dict[str, Any]:
        """Publish an array or a message, and give each output's answer: planes as arrays."""
        if isinstance(image, np.ndarray):
            image = image_message(image, time.time() if stamp is None else stamp)
        if camera is None:
            camera = self._camera = self._camera or self.graph.publisher(Image, "image", wait=False)
        if not self._is_connected:
            self._connect(camera, image)
        answers = self._exchange(camera, image)
        return {
            name: unpack(answer)[0] if isinstance(answer, Image) else answer
            for name, answer in answers.items()
        }

    def teach(self, box: Sequence[int] = (0, 0, 0, 0), positive: bool = True, **fields: Any) -> Any:
        x, y, width, height = map(int, box)
        roi = RegionOfInterest(x_offset=x, y_offset=y, width=width, height=height)
        return self.call(AddSample, "add_sample", positive=positive, roi=roi, **fields)

    def call(self, service_type: Any, name: str, /, **fields: Any) -> Any:
        return self.graph.call(service_type, f"roadseg/{name}", **fields)

    def _connect(self, camera: Any, image: Any) -> None:
        """Each end of a topic discovers the other in its own time. Only an answer proves both."""
        patience = (0.1 * 1.2**attempt for attempt in itertools.count())

        def is_answered() -> bool:
            if self.process.process.poll() is not None:
                raise ChildProcessError(f"the node has ended: {self.process.output.strip()}")
            with suppress(TimeoutError):
                return bool(self._exchange(camera, image, timeout=next(patience)))
            return False

        wait_until(is_answered, "the node's first answer")
        self._is_connected = True

    def _exchange(self, camera: Any, image: Any, **patience: float) -> dict[str, Any]:
        # A frame_id of its own tells this frame's answers from those of an equal stamp.
        image.header.frame_id = f"camera_{time.monotonic_ns()}"
        for messages in self.heard.values():
            messages.clear()
        camera.publish(image)

        def answers() -> dict[str, Any] | None:
            found = {
                name: message
                for name, messages in self.heard.items()
                for message in list(messages)
                if message.header == image.header
            }
            is_refused = "status" in found and found["status"].reason.startswith(REFUSAL)
            return found if is_refused or len(found) == len(self.heard) else None

        return wait_until(answers, "the answer to a frame", **patience)
