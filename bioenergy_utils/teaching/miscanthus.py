"""Plots for the miscanthus replication."""

from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..studies.miscanthus_printed import Biplot
from .figures import COLOURS, draw_grid


def _name_points(ax: Axes, places: pd.DataFrame, reach: float) -> None:
    for row, point in enumerate(places.to_numpy()):
        near = np.flatnonzero(np.linalg.norm(places - point, axis=1) < 0.03 * reach)
        if row == near[0]:  # groups in one spot share a label
            label = ", ".join(places.index[near].str.removeprefix("MxG"))
            ax.annotate(label, point, (4, 3), textcoords="offset points", size=8, parse_math=False)


def draw_biplot(ax: Axes, biplot: Biplot, *, named: bool = True) -> None:
    """Draw the rows as points, with their names if `named`, and the variables as arrows."""
    places, arrows, shares = biplot
    reach = np.linalg.norm(places, axis=1).max()
    ax.plot(places[0], places[1], "o", alpha=0.6)
    if named:
        _name_points(ax, places, reach)
    tips = 0.9 * reach * arrows
    for row, tip in enumerate(tips.to_numpy()):
        ax.arrow(0, 0, *tip, color=COLOURS.red, head_width=0.015 * reach, lw=0.7, alpha=0.6)
        apart = np.linalg.norm(tips - tip, axis=1) / reach
        near = np.flatnonzero(apart < 0.05)
        if row == near[0]:
            # A label goes below its arrow if it would lie on a longer one.
            is_covered = ((apart < 0.15) & (np.linalg.norm(tips, axis=1) > np.hypot(*tip))).any()
            below = is_covered and len(near) == 1
            offset = np.array([-4, -11]) if below else 11 * tip / (np.hypot(*tip) or 1)
            side = "left" if offset[0] > 5 else "right" if offset[0] < -5 else "center"
            style: dict[str, Any] = {"color": COLOURS.red, "ha": side, "va": "center"}
            names = ", ".join(tips.index[near])
            ax.annotate(names, tip, tuple(offset), textcoords="offset points", **style)
    first, second = 100 * shares
    ax.set_xlabel(f"Component 1 ({first:.0f} % of variance)")
    ax.set_ylabel(f"Component 2 ({second:.0f} %)")
    ax.margins(0.14)


def draw_correlations(ax: Axes, correlations: pd.DataFrame) -> None:
    """Draw a matrix of correlations, blue where they are positive, as the paper does."""
    draw_grid(ax, correlations, cmap="RdBu", square=True)


def draw_lines(ax: Axes, values: pd.DataFrame) -> None:
    """Draw each row as a grey line across the columns, and each column's median as a diamond."""
    ax.plot(values.to_numpy().T, "o-", color=COLOURS.grey, alpha=0.4, lw=0.7, ms=3)
    ax.plot(values.median().to_numpy(), "D", color=COLOURS.red, ms=7)
    ax.set_xticks(range(values.shape[1]), [fill(name, 8) for name in values.columns])
    ax.set_xlim(-0.4, values.shape[1] - 0.6)
