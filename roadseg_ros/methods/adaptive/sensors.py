"""The evidence of a thermal or a depth image, from a histogram of its values."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ...frame import Frame, Size, resized
from ...model import Sample
from ..caching import cached_while_alive
from ..density import count, normalized, spread

_BINS = 48
_WEIGHT = 1.3
_STEP = 4  # every fourth pixel each way says enough of a frame's range


@dataclass(frozen=True, eq=False)
class Sensor:
    """`table` holds the evidence at each of `levels`. It serves only images of the same `dtype`."""

    modality: str
    dtype: np.dtype
    levels: np.ndarray
    table: np.ndarray

    @classmethod
    def learn(cls, modality: str, samples: Sequence[Sample]) -> Sensor | None:
        """None unless a positive sample has usable values of the modality."""
        samples = [sample for sample in samples if modality in sample.frame.images]
        positives = [sample for sample in samples if sample.positive]
        if not positives:
            return None
        dtype = positives[-1].frame.images[modality].dtype
        samples = [sample for sample in samples if sample.frame.images[modality].dtype == dtype]
        marked = [(_marked(sample, modality), sample.positive) for sample in samples]
        if not any(positive and len(values) for values, positive in marked):
            return None
        frames = {sample.frame for sample in samples}
        everywhere = np.concatenate([_overview(frame)[modality] for frame in frames])
        every = np.concatenate([everywhere, *(values for values, _ in marked)])
        # A margin beyond the seen range leaves room for values unlike any sample.
        margin = 0.1 * float(np.ptp(every)) + 1e-3
        levels = np.linspace(every.min() - margin, every.max() + margin, _BINS)

        def density(groups: list[np.ndarray]) -> np.ndarray:
            total = np.zeros(_BINS, np.float32)
            for values in groups:
                bins = np.rint(np.interp(values, levels, np.arange(_BINS))).astype(np.intp)
                total += normalized(count(bins, (_BINS,)))
            return normalized(spread(total, 1.5))

        inside = density([values for values, positive in marked if positive])
        outside = density([values for values, positive in marked if not positive] + [everywhere])
        table = _WEIGHT * np.log((inside + 0.03) / (outside + 0.1)).clip(-4, 2.5)
        return cls(modality, dtype, levels, table)

    def serves(self, frame: Frame) -> bool:
        image = frame.images.get(self.modality)
        return image is not None and image.dtype == self.dtype

    def evidence(self, frame: Frame, size: Size) -> np.ndarray:
        """0 where a value is missing."""
        image = resized(frame.images[self.modality], size, cv2.INTER_NEAREST)
        values = _values(image, self.modality, image)
        return np.nan_to_num(np.interp(values, self.levels, self.table)).astype(np.float32)


def _values(pixels: np.ndarray, modality: str, image: np.ndarray) -> np.ndarray:
    """NaN where missing. Depth is relative to the image's median, since the drone climbs."""
    values = pixels.astype(np.float32)
    values[pixels == 0] = np.nan
    if modality == "thermal":
        return values
    valid = image[::_STEP, ::_STEP][image[::_STEP, ::_STEP] > 0]
    return np.log(values / np.median(valid)) if valid.size else values * np.nan


def _marked(sample: Sample, modality: str) -> np.ndarray:
    image = sample.frame.images[modality]
    pixels = sample.region.crop(image)[sample.region.pixels]
    values = _values(pixels[:: 1 + len(pixels) // 1024], modality, image)
    return values[np.isfinite(values)]


@cached_while_alive
def _overview(frame: Frame) -> dict[str, np.ndarray]:
    """About a thousand values of each sensor."""
    planes = {name: image for name, image in frame.images.items() if name != "color"}
    values = {name: _values(image[::16, ::16], name, image) for name, image in planes.items()}
    return {name: each[np.isfinite(each)] for name, each in values.items()}
