"""Both ends of `~/get_model`, which sends a model as the entries of its file."""

from __future__ import annotations

import io
from array import array
from collections.abc import Callable, Iterable

import numpy as np

from ..errors import ModelError
from ..model import ModelState
from ..model.format import MANIFEST, decode, encode
from ..msg import ModelEntry
from ..srv import GetModel

REPLY_BYTES = 4 * 2**20


def model_reply(state: ModelState, known: Iterable[str]) -> GetModel.Response:
    manifest, arrays = encode(state)
    missing = sorted(arrays.keys() - set(known))
    entries, size = [ModelEntry(name=MANIFEST, data=array("B", manifest))], 0
    while missing and size < REPLY_BYTES:
        name, stream = missing.pop(), io.BytesIO()
        np.save(stream, arrays[name], allow_pickle=False)
        entries.append(ModelEntry(name=name, data=array("B", stream.getvalue())))
        size += stream.tell()
    return GetModel.Response(success=True, entries=entries, complete=not missing)


class ModelMirror:
    """Fetches a node's model. After the first time, only new frames and regions travel."""

    def __init__(self, call: Callable[[GetModel.Request], GetModel.Response]) -> None:
        self._call = call
        self._entries: dict[str, bytes] = {}

    def fetch(self) -> ModelState:
        complete = False
        while not complete:
            reply = self._call(GetModel.Request(known=list(self._entries)))
            if not reply.success:
                raise ModelError(reply.message)
            self._entries |= {entry.name: bytes(entry.data) for entry in reply.entries}
            complete = reply.complete
        used: dict[str, bytes] = {}
        state = decode(lambda name: used.setdefault(name, self._entries[name]))
        self._entries = used
        return state
