"""Reads the frame and the region out of an `~/add_sample` request."""

from __future__ import annotations

from typing import Any

from ...errors import SampleError
from ...frame import Frame, size_of
from ...media.encodings import decode_color, decode_mask
from ...model.region import MAX_CORNERS
from ...srv import AddSample
from ..parameters import Parameters
from ..stamps import to_nanoseconds
from .history import FrameHistory, StampedFrame
from .registration import registered
from .table import SENSORS


def add_sample_arguments(
    request: AddSample.Request, history: FrameHistory, parameters: Parameters
) -> tuple[int, dict[str, Any]]:
    """The stamp of the frame that is used, and the keywords for `Model.add_sample`."""
    region = _region(request)
    stamp, frame = _frame(request, history, parameters)
    named = {name: text for name in ("target", "combine") if (text := getattr(request, name))}
    return stamp, {"image": frame, "positive": request.positive, **region, **named}


def _frame(
    request: AddSample.Request, history: FrameHistory, parameters: Parameters
) -> StampedFrame:
    images = _own_images(request)
    sensors = [sensor for sensor in SENSORS if _is_given(getattr(request, sensor))]
    if len(images) > 1:
        raise SampleError("give only one of image and compressed_image")
    if not images:
        if sensors:
            raise SampleError(f"a {sensors[0]} image needs its colour image in the request")
        return history.find(to_nanoseconds(request.stamp))
    color = decode_color(images[0])
    stamp, size = to_nanoseconds(images[0].header.stamp), size_of(color)
    planes: dict[str, Any] = _planes_seen_with(stamp, color, history) | {
        name: registered(name, getattr(request, name), parameters[f"{name}_homography"], size)
        for name in sensors
    }
    return StampedFrame(stamp, Frame(color, **planes, stamp=stamp / 1e9))


def _region(request: AddSample.Request) -> dict[str, Any]:
    region: dict[str, Any] = {}
    roi = request.roi
    if any(box := (roi.x_offset, roi.y_offset, roi.width, roi.height)):
        region["box"] = box
    if points := request.polygon.points:
        region["polygon"] = [(point.x, point.y) for point in points[: MAX_CORNERS + 1]]
    if _is_given(request.mask):
        region["mask"] = decode_mask(request.mask)
    if not region and not _own_images(request):
        raise SampleError("the region is empty: give a roi, a polygon, a mask or an image")
    return region


def _planes_seen_with(stamp: int, color: Any, history: FrameHistory) -> dict[str, Any]:
    """A viewer sends back only colour. If the node still has that frame, it adds the rest."""
    kept = history.exactly(stamp) if stamp else None
    if kept is None or size_of(color) not in (kept.size, size_of(kept.color)):
        return {}
    return {name: image for name, image in kept.images.items() if name in SENSORS}


def _own_images(request: AddSample.Request) -> list[Any]:
    return [image for image in (request.image, request.compressed_image) if _is_given(image)]


def _is_given(image: Any) -> bool:
    return bool(len(image.data) or getattr(image, "width", 0) or getattr(image, "height", 0))
