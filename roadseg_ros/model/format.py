"""A model as a JSON manifest and named arrays, whatever holds them. See docs/model-file.md.

An array's name always stands for the same content, so a store need write only new names.
"""

from __future__ import annotations

import io
import json
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..errors import ModelError, RoadsegError
from ..frame import Frame, fitted_size, size_of
from ..settings import check_method, check_settings
from .prior import Colors, Prior
from .region import Region
from .sample import Sample, check_target
from .state import MAX_SAMPLES, ModelState

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
# Well above the largest array of a reduced frame, and the manifest of the largest model.
MAX_ENTRY_BYTES = 8 * 2**20

_MALFORMED = (RoadsegError, ValueError, TypeError, AttributeError, OverflowError, RecursionError)

Reader = Callable[[str], bytes]


def encode(state: ModelState) -> tuple[bytes, dict[str, np.ndarray]]:
    """The manifest, and the arrays that it refers to by entry name."""
    frames = {sample.frame.digest: sample.frame for sample in state.samples}
    arrays: dict[str, np.ndarray] = {}
    for digest, frame in frames.items():
        arrays |= {f"frame-{digest}-{name}.npy": image for name, image in frame.images.items()}
    arrays |= {f"region-{s.region.digest}.npy": s.region.pixels for s in state.samples}
    prior = state.prior
    if prior:
        for sign, colors in (("positive", prior.positive), ("negative", prior.negative)):
            arrays[f"prior-{prior.digest}-{sign}-values.npy"] = colors.values
            arrays[f"prior-{prior.digest}-{sign}-counts.npy"] = colors.counts
    manifest = {
        "format_version": FORMAT_VERSION,
        "method": state.method,
        "settings": dict(state.settings),
        "targets": state.targets,
        "revision": state.revision,
        "next_id": state.next_id,
        "prior": prior and {"name": prior.digest, "source": prior.source},
        "frames": {
            digest: {"size": frame.size, "stamp": frame.stamp, "images": list(frame.images)}
            for digest, frame in frames.items()
        },
        "samples": [
            {
                "id": sample.id,
                "frame": sample.frame.digest,
                "region": sample.region.digest,
                "corner": [sample.region.x, sample.region.y],
                "positive": sample.positive,
                "target": sample.target,
                "combine": sample.combine,
            }
            for sample in state.samples
        ],
    }
    return json.dumps(manifest).encode(), arrays


def decode(read: Reader) -> ModelState:
    """The model whose entries `read` gives by name."""
    try:
        return _decode(json.loads(read(MANIFEST)), read)
    except ModelError:
        raise
    except KeyError as error:
        raise ModelError(f"it is damaged: {error} is missing") from error
    except _MALFORMED as error:
        raise ModelError(f"it is damaged: {error}") from error


def _decode(manifest: dict[str, Any], read: Reader) -> ModelState:
    version = _count(manifest["format_version"])
    if version != FORMAT_VERSION:
        raise ModelError(
            f"it has format version {version}, and this release reads {FORMAT_VERSION}:"
            " upgrade roadseg_ros"
        )
    if max(len(manifest["frames"]), len(manifest["samples"])) > MAX_SAMPLES:
        raise ModelError(f"it has more than the limit of {MAX_SAMPLES} samples")
    frames = {name: _frame(name, entry, read) for name, entry in manifest["frames"].items()}
    state = ModelState(
        method=check_method(manifest["method"]),
        settings=check_settings(manifest["settings"]),
        samples=tuple(_sample(entry, frames, read) for entry in manifest["samples"]),
        targets=tuple(map(check_target, manifest["targets"])),
        prior=None if manifest["prior"] is None else _prior(manifest["prior"], read),
        revision=_count(manifest["revision"]),
        next_id=_count(manifest["next_id"]),
    )
    ids = {sample.id for sample in state.samples}
    _require(len(ids) == len(state.samples), "two samples share an id")
    _require(max(ids, default=0) < state.next_id, "a sample's id is past next_id")
    _require(len(set(state.targets)) == len(state.targets), "a target is listed twice")
    _require(all(s.target in state.targets for s in state.samples), "a target is not listed")
    _require(not state.prior or bool(state.targets), "the prior has no target")
    return state


def _frame(name: str, entry: dict[str, Any], read: Reader) -> Frame:
    width, height = map(_count, entry["size"])
    _require(len(entry["images"]) <= 3, "a frame has too many images")
    images = {kind: _array(read(f"frame-{name}-{kind}.npy")) for kind in entry["images"]}
    frame = Frame(**images, stamp=entry["stamp"], size=(width, height))
    sizes = {size_of(image) for image in frame.images.values()}
    _require(sizes == {fitted_size(frame.size)}, "a frame is not of the reduced size")
    return frame.reduced()


def _sample(entry: dict[str, Any], frames: dict[str, Frame], read: Reader) -> Sample:
    frame = frames[entry["frame"]]
    x, y = map(_count, entry["corner"])
    pixels = _array(read(f"region-{entry['region']}.npy"))
    _require(pixels.dtype == bool and pixels.ndim == 2, "a region is not a mask")
    region = Region(x, y, pixels.view(np.uint8) > 0)
    _require(bool(pixels.any()), "a region is empty")
    _require(region.crop(frame.color).shape[:2] == pixels.shape, "a region is outside its frame")
    return Sample(
        _count(entry["id"]), frame, region, entry["positive"], entry["target"], entry["combine"]
    )


def _prior(entry: dict[str, Any], read: Reader) -> Prior:
    def colors(sign: str) -> Colors:
        values = _array(read(f"prior-{entry['name']}-{sign}-values.npy"))
        counts = _array(read(f"prior-{entry['name']}-{sign}-counts.npy"))
        typed = values.dtype == np.uint8 and counts.dtype == np.uint32
        shaped = counts.ndim == 1 and values.shape == (len(counts), 3)
        _require(typed and shaped and bool(counts.any()), "the prior is not a colour histogram")
        return Colors(values, counts)

    return Prior(colors("positive"), colors("negative"), str(entry["source"]))


def _array(data: bytes) -> np.ndarray:
    """Unlike np.load, this allocates nothing on the word of the header."""
    stream = io.BytesIO(data)
    _require(np.lib.format.read_magic(stream) == (1, 0), "an array is not in NPY format 1.0")
    try:
        shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(stream)
    except Exception as error:  # NumPy lets its tokenizer's and evaluator's errors through.
        raise ModelError("it is damaged: an array's header is unreadable") from error
    _require(dtype.kind in "buf", "an array does not hold plain numbers")
    body = memoryview(data)[stream.tell() :]
    _require(math.prod(shape) * dtype.itemsize == len(body), "an array has the wrong length")
    return np.frombuffer(body, dtype).reshape(shape, order="F" if fortran_order else "C")


def _count(value: Any) -> int:
    _require(type(value) is int and 0 <= value < 2**31, f"{value!r:.40} is not a count")
    return value


def _require(condition: bool, complaint: str) -> None:
    if not condition:
        raise ModelError(f"it is damaged: {complaint}")
