"""A node's model: edited through its services, and mirrored here to be drawn."""

from __future__ import annotations

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace
from typing import Any

import numpy as np
from rclpy.qos import DurabilityPolicy, QoSProfile

from ...errors import ModelError, SampleError
from ...methods import predictor_for
from ...model import Model, ModelState, Sample
from ...msg import ModelInfo
from ...srv import AddSample, EditModel, GetModel, RemoveSample, SaveModel
from ...teach.feed import Still
from ..harness.messages import image_message
from ..model_transfer import ModelMirror
from .feed import LiveStill
from .peer import Peer

_log = logging.getLogger(__name__)

_SERVICES = {
    "add_sample": AddSample,
    "remove_sample": RemoveSample,
    "undo": EditModel,
    "save_model": SaveModel,
    "get_model": GetModel,
}
_RETRY_SECONDS = 1.0


class NodePupil:
    """The mirror lets a frozen frame show an edit's effect, which the node will not see again."""

    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        peer.expect(_SERVICES)
        self._mirror = ModelMirror(lambda request: peer.call("get_model", request))
        self._mirroring = threading.Lock()
        self._state = self._mirror.fetch()
        self._info = ModelInfo(saved=True)
        self._announced, self._closed = threading.Event(), threading.Event()
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        peer.node.create_subscription(ModelInfo, f"{peer.name}/model", self._hear, latched)
        threading.Thread(target=self._follow, daemon=True).start()

    @property
    def state(self) -> ModelState:
        return self._state

    def describe(self) -> dict[str, Any]:
        return {"name": self._peer.name, "kept": self._info.saved, "saved": False}

    def add(self, still: Still, mask: np.ndarray, positive: bool, target: str) -> None:
        assert isinstance(still, LiveStill)
        region = image_message(mask.astype(np.uint8))
        request = AddSample.Request(positive=positive, target=target, mask=region, **still.images())
        # Fitted here while the node fits its own, and used if the node's turns out the same.
        expected = Model.from_state(self._state)
        expected.add_sample(still.frame, mask=mask, positive=positive, target=target)
        with ThreadPoolExecutor(1) as fitter:
            if not expected.state.is_empty:
                fitter.submit(predictor_for, expected.state)
            self._edit("add_sample", request, expected.state)

    def remove(self, sample_id: int) -> None:
        self._edit("remove_sample", RemoveSample.Request(id=sample_id))

    def undo(self) -> None:
        self._edit("undo", EditModel.Request())

    def save(self) -> str:
        reply = self._call("save_model", SaveModel.Request())
        return f"Saved {reply.path} on the node's computer"

    def close(self) -> None:
        self._closed.set()
        self._announced.set()

    def _call(self, service: str, request: Any) -> Any:
        reply = self._peer.call(service, request)
        if not reply.success:
            raise SampleError(reply.message)
        return reply

    def _edit(self, service: str, request: Any, expected: ModelState | None = None) -> None:
        with self._mirroring:
            self._call(service, request)
            self._fetch(expected or self._state)

    def _hear(self, info: ModelInfo) -> None:
        self._info = info
        self._announced.set()

    def _follow(self) -> None:
        """Fetch what others have changed. A callback could not wait for the answer."""
        while self._announced.wait() and not self._closed.is_set():
            self._announced.clear()
            try:
                with self._mirroring:
                    if _outline(self._info) != _outline(self._state):
                        self._fetch(self._state)
            except ModelError as error:
                if not self._closed.wait(_RETRY_SECONDS):
                    _log.warning("cannot fetch the node's model: %s", error)
                    self._announced.set()

    def _fetch(self, known: ModelState) -> None:
        """What is equal in `known` is kept, and with it whatever was computed from it."""
        state, earlier = self._mirror.fetch(), {s.id: s for s in known.samples}
        kept = (earlier[s.id] if _is_same(s, earlier.get(s.id)) else s for s in state.samples)
        state = replace(state, samples=tuple(kept))
        self._state = known if _content(state) == _content(known) else state


def _outline(model: Any) -> tuple[int, str, list[int]]:
    return model.revision, model.method, [sample.id for sample in model.samples]


def _content(state: ModelState) -> dict[str, Any]:
    return {f.name: getattr(state, f.name) for f in fields(state)} | {
        "prior": state.prior and state.prior.digest
    }


def _is_same(sample: Sample, other: Sample | None) -> bool:
    """Compares pixels, as that is many times faster than finding their digest."""

    def facts(of: Sample) -> tuple[object, ...]:
        return of.positive, of.target, of.combine, of.region.box, of.frame.size, *of.frame.images

    def arrays(of: Sample) -> list[np.ndarray]:
        return [of.region.pixels, *of.frame.images.values()]

    if other is None or facts(sample) != facts(other):
        return False
    return all(map(np.array_equal, arrays(sample), arrays(other)))
