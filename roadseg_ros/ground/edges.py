"""Fits a smooth centre line and width to the road's edges on both sides of a rough line.

A junction moves one edge out, and a vehicle or a shadow moves one in. The fit gives such
edges no weight, and carries the line on by the other edge and by its own smoothness.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from .line import Line
from .view import Patch

_SAMPLES = 48  # on each side, out to one road width
_TOLERANCES = (0.2, 0.1, 0.05, 0.035)  # road widths; each round of the fit is stricter
_STIFFNESS, _STRAIGHTNESS = 200.0, 5.0  # against a change of curvature, and against curvature
_STATIONS_A_KNOT = 12  # of the width, which is linear between knots
_FEWEST_STATIONS = 4


@dataclass(frozen=True, eq=False)
class Fit:
    """`support`, from 0 to 1: how much of the line's edges was seen where the line has them."""

    line: Line
    support: float


def fit_to_edges(road: Patch, rough: Line, point: np.ndarray, *, steady: bool) -> Fit | None:
    """None unless both edges are seen somewhere. `point` is where the follower is."""
    unit = float(rough.widths.mean())
    # From low down, the whole view may be hardly longer than the road is wide.
    density = 2 if len(rough.points) < 22 else 1
    rough = rough.at(np.linspace(0, rough.along[-1], (len(rough.points) - 1) * density + 1))
    basis, origin = _basis(len(rough.points), density), rough.points[0]
    rough = Line(basis.smoother @ (rough.points - origin) + origin, rough.widths)
    edges, found = _edges(road, rough, unit)
    both = found.all(0)
    if both.sum() < _FEWEST_STATIONS:
        return None
    shift, half, agreement = _solve(rough, basis, edges, found, 40 if steady else 0.05)
    points = rough.points + rough.normals * (shift * unit)[:, None]
    agreed = np.flatnonzero(agreement.min(0) > 0.4)
    if len(agreed) < _FEWEST_STATIONS:
        return None
    # Near the follower, one edge is enough to carry the line on. Far off, it can wait for both.
    near = np.hypot(*(points - point).T) < 2.5 * unit
    carried = np.flatnonzero(near & (agreement.max(0) > 0.6))
    ends = np.concatenate([agreed, carried])
    kept = slice(ends.min(), ends.max() + 1)
    return Fit(Line(points[kept], 2 * unit * half[kept]), float(agreement[:, kept].mean()))


def _edges(road: Patch, rough: Line, unit: float) -> tuple[np.ndarray, np.ndarray]:
    """(2, N): how far out the left and the right edge are, in road widths, and which are seen."""
    ribbon = road.sample(rough.across((np.arange(-_SAMPLES, _SAMPLES) + 0.5) * unit / _SAMPLES))
    sides = np.stack([ribbon[:, _SAMPLES:], ribbon[:, _SAMPLES - 1 :: -1]]).reshape(-1, _SAMPLES)
    # The edge has the most road inside it. Off-road counts little, so that holes are passed.
    inside = np.maximum(sides, 0.3 * sides).cumsum(1)
    last, rows = inside.argmax(1), np.arange(len(sides))
    beyond = sides[rows, np.minimum(last + 4, _SAMPLES - 1)]
    found = (beyond < -0.5) & (inside[rows, last] > 2) & (last < _SAMPLES - 2)
    return ((last + 1) / _SAMPLES).reshape(2, -1), found.reshape(2, -1)


def _solve(
    rough: Line, basis: _Basis, edges: np.ndarray, found: np.ndarray, steady: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The centre's shift to the left, half the width, and how well each edge agrees with them."""
    count = len(rough.points)
    hats, bending = basis.hats, basis.bending
    # It is the finished line that must be smooth, not its shift from the rough one.
    pull = -(bending @ (rough.points - rough.points[0]) * rough.normals).sum(1) / rough.widths
    system = np.zeros((count + hats.shape[1],) * 2)
    diagonal, signs = np.arange(count), np.array([[1], [-1]])
    both = found.all(0)
    widths = np.sort(edges.sum(0)[both])
    # In a fork, most of the view may be wider than the road that is being followed.
    familiar = np.count_nonzero(np.abs(widths - 1) < 0.06) >= _FEWEST_STATIONS
    usual = 1.0 if familiar else widths[len(widths) // 2]
    # Where the width is the usual one, both edges are probably right.
    weights = found * (0.1 + both / (1 + ((edges.sum(0) - usual) / 0.05) ** 2))
    for tolerance in _TOLERANCES:
        total, difference = weights[0] + weights[1], weights[0] - weights[1]
        system[:count, :count] = bending
        system[diagonal, diagonal] += total + 1e-4
        system[:count, count:] = hats * difference[:, None]
        system[count:, :count] = system[:count, count:].T
        system[count:, count:] = hats.T * total @ hats + steady * basis.widening
        left, right = weights * edges
        wanted = np.concatenate([left - right + pull, (left + right) @ hats])
        solution = cv2.solve(system, wanted[:, None], flags=cv2.DECOMP_CHOLESKY)[1].ravel()
        shift, half = solution[:count], hats @ solution[count:]
        errors = np.abs(edges - half - signs * shift) / tolerance
        # Where both edges move alike, the road itself has changed its width.
        lopsided = np.abs(edges[0] - edges[1] - 2 * shift) / tolerance
        errors = np.where(both, np.minimum(errors, lopsided), errors)
        weights = found / (1 + errors * errors) ** 2
    return shift, half, found / (1 + errors * errors / 4)


@dataclass(frozen=True, eq=False)
class _Basis:
    """The matrices that depend only on the number of stations."""

    smoother: np.ndarray
    bending: np.ndarray
    hats: np.ndarray
    widening: np.ndarray


@lru_cache(maxsize=32)
def _basis(count: int, density: int) -> _Basis:
    def penalty(size: int, order: int, density: int) -> np.ndarray:
        differences = np.diff(np.eye(size), order, axis=0) * density**order
        return differences.T @ differences

    curving, swerving = penalty(count, 2, density), penalty(count, 3, density)
    knots = np.linspace(0, count - 1, count // (_STATIONS_A_KNOT * density) + 2)
    return _Basis(
        smoother=np.linalg.inv(np.eye(count) + 10 * curving),
        bending=_STRAIGHTNESS * curving + _STIFFNESS * swerving,
        hats=np.maximum(1 - np.abs(np.arange(count)[:, None] - knots) / knots[1], 0),
        widening=penalty(len(knots), 1, 1) * density,
    )
