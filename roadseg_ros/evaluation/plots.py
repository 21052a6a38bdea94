"""Draws a search as the road paper's figure 8 does."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from .search import Sweep


def plot_sweeps(sweeps: Sequence[Sweep], path: Path) -> None:
    figure = Figure(figsize=(5.5 * len(sweeps), 4.2), layout="constrained")
    for index, sweep in enumerate(sweeps, start=1):
        axes = figure.add_subplot(1, len(sweeps), index)
        (name, values), *others = sweep.stage.axes.items()
        best = ", ".join(f"{setting} {value:g}" for setting, value in sweep.best.items())
        axes.set(title=f"{sweep.stage.measure}: best at {best}")
        if not others:
            axes.plot(values, sweep.scores, marker="o")
            axes.set(xlabel=name, ylabel=sweep.stage.measure)
            axes.grid(alpha=0.3)
            continue
        column_name, columns = others[0]
        axes.imshow(sweep.scores, origin="lower", aspect="auto", alpha=0.6)
        axes.set(ylabel=name, yticks=range(len(values)), yticklabels=values)
        axes.set(xlabel=column_name, xticks=range(len(columns)), xticklabels=columns)
        for (row, column), value in np.ndenumerate(sweep.scores):
            axes.text(column, row, f"{value:.3f}", ha="center", va="center")
    figure.savefig(path, dpi=110)
