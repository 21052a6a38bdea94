"""Describes the model for `~/model`."""

from __future__ import annotations

import numpy as np
from sensor_msgs.msg import RegionOfInterest

from ...frame import size_of
from ...model import Sample
from ...msg import ModelInfo, SampleInfo
from ..stamps import to_stamp
from .editor import Editor


def model_info(editor: Editor) -> ModelInfo:
    state = editor.model.state
    return ModelInfo(
        source=editor.source,
        method=state.method,
        targets=list(state.targets),
        samples=[_sample_info(sample) for sample in state.samples],
        has_prior=state.prior is not None,
        saved=not editor.unsaved,
        revision=state.revision,
    )


def _sample_info(sample: Sample) -> SampleInfo:
    frame = sample.frame
    scale = np.divide(frame.size, size_of(frame.color))
    x, y, width, height = np.rint(sample.region.box * np.tile(scale, 2)).astype(int).tolist()
    return SampleInfo(
        id=sample.id,
        positive=sample.positive,
        target=sample.target,
        combine=sample.combine,
        stamp=to_stamp(frame.stamp),
        frame_width=frame.size[0],
        frame_height=frame.size[1],
        roi=RegionOfInterest(x_offset=x, y_offset=y, width=width, height=height),
    )
