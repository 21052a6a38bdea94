"""Seamless textures of ground, as float32 BGR."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

SIDE = 512
PERIOD = 16.0  # metres after which a material repeats
CROPS = ("meadow", "maize", "stubble", "ploughed", "pasture")

Color = tuple[int, int, int]


@cache
def noise(seed: int, roughness: float = 1.0, streak: float = 1.0) -> np.ndarray:
    """(SIDE, SIDE), of mean 0 and deviation 1. Rougher is finer; streaks run along the rows."""
    down, across = np.fft.fftfreq(SIDE, 1)[:, None], np.fft.rfftfreq(SIDE, 1)
    gain = (np.hypot(down, across * streak) + 3 / SIDE) ** (roughness - 2)
    white = np.random.default_rng(seed).standard_normal((SIDE, SIDE))
    field = np.fft.irfft2(np.fft.rfft2(white) * gain)
    return ((field - field.mean()) / field.std()).astype(np.float32)


def blend(dark: Color | np.ndarray, light: Color | np.ndarray, share: np.ndarray) -> np.ndarray:
    share = np.clip(share, 0, 1).astype(np.float32)
    under, over = (
        np.full((*share.shape, 3), layer, np.float32) if isinstance(layer, tuple) else layer
        for layer in (dark, light)
    )
    return cv2.blendLinear(under, over, 1 - share, share)


def shaded(image: np.ndarray, gain: np.ndarray) -> np.ndarray:
    return image * cv2.cvtColor(gain.astype(np.float32), cv2.COLOR_GRAY2BGR)


@cache
def material(name: str) -> np.ndarray:
    grain, clumps, patches = noise(1, 1.6), noise(2, 1.15), noise(3, 0.8)
    streaks = noise(4, 1.2, streak=9)
    if name == "asphalt":
        return blend((104, 106, 108), (138, 140, 143), 0.5 + 0.11 * grain + 0.05 * clumps)
    if name == "gravel":
        return blend((84, 108, 126), (148, 174, 192), 0.5 + 0.2 * grain + 0.12 * clumps)
    soil = blend((52, 74, 98), (98, 130, 160), 0.5 + 0.14 * grain + 0.12 * clumps)
    if name == "ploughed":
        return shaded(soil, 1 + 0.08 * _rows(26) + 0.07 * streaks)
    if name == "maize":
        leaves = blend((26, 66, 40), (78, 148, 108), 0.5 + 0.24 * grain + 0.1 * clumps)
        return blend(soil * 0.75, leaves, 0.95 + 0.8 * _rows(20) + 0.5 * clumps)
    if name == "stubble":
        straw = blend((84, 134, 160), (140, 190, 212), 0.5 + 0.15 * streaks + 0.13 * grain)
        return shaded(straw, 1 + 0.045 * _rows(4) + 0.03 * _rows(64))
    grass = blend((30, 70, 52), (76, 140, 116), 0.5 + 0.15 * grain + 0.14 * clumps)
    if name == "pasture":
        return shaded(grass, 1.1 + 0.05 * np.tanh(3 * _rows(3)) + 0.04 * streaks)
    dry = blend((62, 110, 116), (112, 164, 170), 0.5 + 0.2 * grain)
    return blend(grass, dry, (0.45 if name == "verge" else 0.2) + 0.2 * patches + 0.15 * clumps)


def _rows(count: int) -> np.ndarray:
    phase = np.linspace(0, 2 * np.pi * count, SIDE, endpoint=False, dtype=np.float32)
    return np.sin(phase[:, None] + 0.02 * count * noise(5, 0.2, streak=2))
