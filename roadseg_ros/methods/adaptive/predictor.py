"""From a reduced frame to each target's probability."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ...frame import Frame, resized, size_of
from ...model import ModelState
from ..familiarity import Palette
from ..predictor import Memory, Prediction
from .features import Features, fine_image
from .learning import learn_surface
from .lesson import Lesson
from .light import Light
from .pins import Pin, pins_of
from .sensors import Sensor
from .steadiness import stillness
from .surface import Surface
from .thin import ThinRoads, breadth_of

SHARPNESS = 1.1  # log-odds for each unit of evidence; chosen so that probability is calibrated


@dataclass(frozen=True, eq=False)
class Target:
    surface: Surface
    thin: ThinRoads
    pins: Sequence[Pin]
    sensors: Sequence[Sensor]

    def evidence(self, frame: Frame, features: Features) -> np.ndarray:
        size = size_of(features.small)
        sensed = sum(
            sensor.evidence(frame, size) for sensor in self.sensors if sensor.serves(frame)
        )
        evidence = self.surface.snapped(self.surface.evidence(features, sensed), features)
        # Colour alone must not bring back what another sensor has ruled out.
        if not np.ndim(sensed):
            evidence = self.thin.added_to(evidence, features)
        for pin in self.pins:
            evidence = pin.added_to(evidence, features)
        return evidence


@dataclass(frozen=True, eq=False)
class AdaptivePredictor:
    """`targets` has None for one that has no positive sample."""

    targets: Sequence[Target | None]
    light: Light
    palette: Palette
    steadiness: float

    def predict(self, frame: Frame, memory: Memory) -> Prediction:
        fine = fine_image(frame.color)
        carried = self.steadiness * stillness(fine, memory)
        features = Features.of(self.light.undone(fine, memory))
        planes = []
        for index, target in enumerate(self.targets):
            if target is None:
                planes.append(np.zeros_like(features.codes[0]))
                continue
            evidence = target.evidence(frame, features)
            earlier, size = memory.get(f"evidence {index}", evidence), size_of(evidence)
            evidence += resized(carried, size) * (resized(earlier, size) - evidence)
            memory[f"evidence {index}"] = evidence
            planes.append(cv2.convertScaleAbs(255 / (1 + cv2.exp(-SHARPNESS * evidence))))
        size = max(map(size_of, planes))
        sensors = [sensor for target in filter(None, self.targets) for sensor in target.sensors]
        used = sorted({sensor.modality for sensor in sensors if sensor.serves(frame)})
        familiarity = self.palette.familiarity(features.fine)
        return Prediction([resized(plane, size) for plane in planes], familiarity, ("color", *used))


def fit(state: ModelState) -> AdaptivePredictor:
    targets: list[Target | None] = []
    lessons = []
    for name in state.targets:
        samples = state.samples_for(name)
        if not state.knows(name):
            targets.append(None)
            continue
        earlier = [target.thin.claims for target in targets if target]
        lessons.append(Lesson(samples, state.prior_for(name), earlier))
        settings = {name: state.setting(name) for name in ("tolerance", "context")}
        surface, beliefs = learn_surface(lessons[-1], breadth=breadth_of(lessons[-1]), **settings)
        thin = ThinRoads.learn(lessons[-1], surface.breadth, beliefs)
        sensors = (Sensor.learn(modality, samples) for modality in ("thermal", "depth"))
        targets.append(
            Target(surface, thin, pins_of(lessons[-1], surface, thin), list(filter(None, sensors)))
        )
    scenes = dict.fromkeys(sample.frame for sample in state.samples if not sample.is_patch)
    light = Light.learn(scenes, lessons[0].colors(1)[0])
    return AdaptivePredictor(targets, light, Palette.of(state), state.setting("steadiness"))
