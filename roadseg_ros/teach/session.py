"""What the page can ask for, apart from how it travels."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..errors import MediaError, SampleError
from ..frame import size_of
from ..media.charts import histogram_picture, sample_picture, target_histogram
from ..media.overlay import target_color
from ..media.pictures import encode_picture
from ..media.samples.document import as_list, as_number, as_numbers, as_points, as_text, refuse
from ..media.strokes import stroke_mask
from ..model import Sample
from ..model.region import MAX_CORNERS, make_region
from ..model.sample import check_target
from ..model.state import MAX_TARGETS
from .feed import Feed, Still
from .pupil import Pupil
from .survey import Survey
from .viewer import VIEWS, Viewer

Request = dict[str, Any]

_MAX_TABS = 16
_THUMBNAIL, _HISTOGRAM = (176, 132), (400, 160)
_COLORS = ["#{2:02x}{1:02x}{0:02x}".format(*target_color(n + 1)) for n in range(MAX_TARGETS + 1)]


class Session:
    """`view` and `edit` are for one thread. The rest only read, and suit any."""

    def __init__(self, feed: Feed, pupil: Pupil, survey: Survey | None = None) -> None:
        self._feed, self._pupil, self._survey = feed, pupil, survey
        self._viewers: dict[str, Viewer] = {}
        self._taught_at: dict[str, int] = {}

    def describe(self) -> dict[str, Any]:
        state = self._pupil.state
        return {
            "feed": self._feed.describe(),
            "model": self._pupil.describe(),
            "survey": self._survey and self._survey.describe(),
            "method": state.method,
            "revision": state.revision,
            "empty": state.is_empty,
            "targets": state.targets,
            "colors": _COLORS,
            "samples": [self._describe(sample) for sample in state.samples],
        }

    def view(self, request: Request) -> tuple[bytes, dict[str, Any]] | None:
        """The picture of a frame and facts about it. None while a live feed has nothing new."""
        viewer, index = self._viewer(request), _whole(request, "index")
        view, target = as_text("view", request.get("view")), check_target(request.get("target"))
        if view not in VIEWS:
            refuse("view", " or ".join(VIEWS), view)
        if request.get("next") is True or not self._feed.describe()["live"]:
            still = self._feed.still(index)
        else:
            still = self._held(request)
        if still is None:
            return None
        viewer.hold(still)
        state = self._pupil.state
        result = viewer.segment(still, state)
        facts = {
            "index": still.index,
            "view": view,
            "size": still.frame.size,
            "revision": result.revision,
            "share": result.road_share,
            "reason": result.reason,
        }
        return viewer.picture(still, state, view, target), facts

    def edit(self, action: str, request: Request) -> dict[str, Any]:
        message = ""
        if self._survey:
            self._survey.hold_off()
        if action == "add":
            self._add(request)
        elif action == "remove":
            self._pupil.remove(_whole(request, "id"))
        elif action == "undo":
            self._pupil.undo()
        else:
            message = self._pupil.save()
        return {**self.describe(), "message": message}

    def thumbnail(self, sample_id: int) -> bytes:
        for sample in self._pupil.state.samples:
            if sample.id == sample_id:
                return encode_picture(sample_picture(sample, _THUMBNAIL), ".jpg")
        raise SampleError(f"the model has no sample {sample_id}")

    def histogram(self, target: str) -> bytes:
        table = target_histogram(self._pupil.state, target)
        return encode_picture(histogram_picture(table, _HISTOGRAM))

    def _add(self, request: Request) -> None:
        positive, target = request.get("positive"), check_target(request.get("target"))
        if not isinstance(positive, bool):
            refuse("positive", "true or false", positive)
        still = self._held(request)
        self._pupil.add(still, _mask(request, still), positive, target)
        self._taught_at[still.frame.digest] = still.index

    def _held(self, request: Request) -> Still:
        index = _whole(request, "index")
        still = self._viewer(request).held(index)
        if still is None and not self._feed.describe()["live"]:
            still = self._feed.still(index)
        if still is None or still.index != index:
            raise MediaError("that frame is no longer held: resume, and draw again")
        return still

    def _viewer(self, request: Request) -> Viewer:
        tab = as_text("tab", request.get("tab"))
        viewer = self._viewers[tab] = self._viewers.pop(tab, Viewer())
        if len(self._viewers) > _MAX_TABS:
            del self._viewers[next(iter(self._viewers))]
        return viewer

    def _describe(self, sample: Sample) -> dict[str, Any]:
        return {
            "id": sample.id,
            "key": f"{sample.id}-{sample.frame.digest[:8]}",
            "positive": sample.positive,
            "target": sample.target,
            "index": self._taught_at.get(sample.frame.digest),
        }


def _whole(request: Request, name: str) -> int:
    value = request.get(name)
    return value if type(value) is int and 0 <= value < 2**31 else refuse(name, "0, 1, 2…", value)


def _mask(request: Request, still: Still) -> np.ndarray:
    size = still.frame.size
    if "box" in request:
        region = make_region(size, box=as_numbers("box", request["box"], "x, y, width, height"))
    else:
        if not 0 < len(as_list("stroke", request.get("stroke"))) <= MAX_CORNERS:
            raise SampleError(f"a stroke has 1 to {MAX_CORNERS} points")
        points = np.array(as_points("stroke", request["stroke"]))
        region = make_region(
            size, mask=stroke_mask(size, points, as_number("width", request.get("width")))
        )
    return region.mask(size_of(still.frame.color))
