"""Figures of the biodiesel replication. Every axis takes its limits from the data."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .. import metrics
from .._checks import Array
from ..importance import response
from ..models import ResponseSurface
from ..studies.biodiesel import LABELS
from ..validation import Split
from .figures import COLOURS, parity


def draw_fit(ax: Axes, measured: Array, predicted: Array, split: Split, name: str) -> None:
    """Draw one ester's predicted yields against the measured ones, with the RMSE in the title.

    Parameters
    ----------
    ax : Axes
        Where to draw.
    measured, predicted : ndarray
        A yield for each run. A prediction far outside the measured range is marked on the frame.
    split : (train, test)
        Row positions.
    name : str
        The first line of the title.
    """
    margin = 0.3 * np.ptp(measured)
    limits = (measured.min() - margin, measured.max() + margin)
    errors = []
    for rows, label, marker in zip(split, ["training", "test"], "os", strict=True):
        style = {"label": label, "marker": marker}
        parity(ax, measured[rows], predicted[rows], "yield (%)", limits=limits, **style)
        errors.append(f"{label} {metrics.rmse(measured[rows], predicted[rows]):.2f}")
    ax.set_title(f"{name}\nRMSE: {', '.join(errors)}")


def draw_surface(
    ax: Axes, surface: ResponseSurface, runs: pd.DataFrame, shown: Sequence[str], name: str
) -> None:
    """Draw a surface through its optimum, which is marked with a star.

    Parameters
    ----------
    ax : Axes
        Where to draw.
    surface : ResponseSurface
        Fitted to named factors.
    runs : DataFrame
        The measured settings, which are marked with circles.
    shown : sequence of str
        Two factors for a map, or one for a curve. The others are held at the optimum.
    name : str
        The start of the title, which then gives the best yield and warns of one above 100 %.
    """
    point, best = surface.optimum()
    grids = {factor: np.linspace(runs[factor].min(), runs[factor].max(), 40) for factor in shown}
    heights = response(surface.predict, point, grids).T
    if len(shown) == 1:
        ax.plot(*grids.values(), heights)
        ax.set(xlabel=LABELS[shown[0]], ylabel="Yield (%)")
        star = [point[shown[0]], best]
    else:
        filled = ax.contourf(*grids.values(), heights, 6, alpha=0.55)
        lines = ax.contour(*grids.values(), heights, filled.levels, colors="k", linewidths=0.4)
        ax.clabel(lines, fontsize=8)
        ax.plot(runs[shown[0]], runs[shown[1]], "wo", mec="k", clip_on=False, zorder=4)
        ax.set(xlabel=LABELS[shown[0]], ylabel=LABELS[shown[1]])
        star = [point[factor] for factor in shown]
    ax.plot(*star, "*", color=COLOURS.red, mec="w", ms=16, clip_on=False, zorder=5)
    warning = "\nThis yield is above 100 %" if best > 100 else ""
    ax.set_title(f"{name}: {best:.1f} %{warning}")
