"""Plots for the two hydrochar notebooks."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from .. import fuel
from ..studies.hydrochar import LABELS, WASTES
from ..studies.hydrochar_design import GOALS, Goal, impossible
from .figures import COLOURS, draw_grid

WASTE_COLOURS = dict(zip(WASTES, COLOURS, strict=False), other=COLOURS.grey)
_AXIS_LABELS = LABELS | {
    "capture": "Capture (standardised)",
    "stability": "Stability (standardised)",
}


def short(name: str) -> str:
    """Return a variable's label without its unit."""
    return LABELS[name].partition(" (")[0]


def by_waste(axes: Any, rows: pd.DataFrame, names: Sequence[str], violin: bool = False) -> None:
    """Draw a box or a violin for each ``kind`` of waste, one variable to a panel."""
    kinds = sorted(rows["kind"].unique())
    for ax in axes.flat[len(names) :]:
        ax.set_visible(False)
    for ax, name in zip(axes.flat, names, strict=False):
        if violin:
            groups = {"x": "kind", "hue": "kind", "order": kinds, "palette": WASTE_COLOURS}
            sns.violinplot(rows, y=name, cut=0, inner="quart", ax=ax, **groups).set(xlabel="")
        else:  # not seaborn's boxplot, which uses an argument that matplotlib is removing
            for place, kind in enumerate(kinds):
                look = {
                    "boxprops": {"facecolor": WASTE_COLOURS[kind]},
                    "medianprops": {"color": "k"},
                }
                values = rows.loc[rows["kind"] == kind, name]
                ax.boxplot(values, positions=[place], widths=0.6, patch_artist=True, **look)
        ax.set_xticks(range(len(kinds)), kinds, size=8, rotation=30)
        ax.set_ylabel(LABELS[name], size=9)


def number_grid(ax: Axes, values: pd.DataFrame, limit: float, digits: int) -> None:
    """Draw a table of the paper's variables as coloured cells, from -`limit` to `limit`."""
    draw_grid(ax, values.rename(index=short, columns=short), limit, digits)
    plt.setp(ax.get_xticklabels(), rotation=40, ha="right")


def van_krevelen(ax: Axes, rows: pd.DataFrame) -> None:
    """Draw H/C against O/C for the chars of each ``kind`` of waste, and for their feedstocks."""
    for kind, part in rows.groupby("kind"):
        colour = WASTE_COLOURS[str(kind)]
        ax.plot(part["char_OC"], part["char_HC"], ".", color=colour, label=f"{kind} char")
    ax.plot(fuel.atomic_ratio(rows, "O"), fuel.atomic_ratio(rows, "H"), "kx", label="feedstocks")
    ax.set(xlabel="O/C (atomic)", ylabel="H/C (atomic)")
    ax.legend(loc="lower right")


def scores_with_doubt(ax: Axes, targets: Sequence[str], models: Mapping[str, Any]) -> None:
    """Draw each model's R² for each target, from a pair: the scores, and their resamples.

    The axis ends at −1. An arrowhead marks a score or a range that goes beyond it.
    """
    for place, (name, (scores, resampled)) in enumerate(models.items()):
        heights = np.arange(len(targets)) + 0.2 * (place - (len(models) - 1) / 2)
        low, high = np.nanquantile(resampled, [0.025, 0.975], axis=0)
        look: dict[str, Any] = {"color": COLOURS[place], "ms": 4}
        ax.hlines(heights, np.maximum(low, -1), np.maximum(high, -1), color=COLOURS[place], lw=1)
        ax.plot(np.where(scores >= -1, scores, np.nan), heights, "osDv"[place], label=name, **look)
        beyond = heights[np.minimum(low, scores) < -1]
        ax.plot(np.full(len(beyond), -1), beyond, "<", mfc="w", **look)
    ax.set_yticks(range(len(targets)), map(short, targets))
    ax.set_ylim(len(targets) - 0.5, -0.5)


def char_bars(ax: Axes, char: pd.Series, measured: pd.DataFrame, colour: str) -> None:
    """Draw a predicted char, each bar on the range of the `measured` targets.

    A value outside that range is hatched and named as such, since its bar cannot show it.
    """
    values, places = char[measured.columns].astype(float), range(measured.shape[1])
    shares = (values - measured.min()) / (measured.max() - measured.min())
    bars = ax.barh(places, shares.clip(0, 1), color=colour)
    for place, bar, value, share in zip(places, bars, values, shares, strict=True):
        remark = " (above every run)" if share > 1 else " (below every run)" if share < 0 else ""
        bar.set_hatch("//" if remark else "")
        ink = COLOURS.red if remark else "k"
        ax.text(bar.get_width() + 0.02, place, f"{value:.3g}{remark}", va="center", color=ink)
    ax.set_yticks(places, [LABELS[name] for name in measured])
    ax.set_xticks([0, 1], ["lowest run", "highest run"])
    ax.set(xlim=(0, 1.55), ylim=(len(places) - 0.4, -0.6))


def front_axes(goal: str | Goal) -> list[str]:
    """Return the two columns that show a goal: a score, or its target if it has only one."""
    scores = GOALS[goal] if isinstance(goal, str) else goal
    return [name if len(signs) > 1 else next(iter(signs)) for name, signs in scores.items()]


def draw_front(ax: Axes, front: pd.DataFrame, goal: str | Goal, colour: str, label: str) -> None:
    """Draw a front from `pareto_front`: a star at its optimum, and × on each impossible char."""
    across, up = front_axes(goal)
    ax.set(xlabel=_AXIS_LABELS[across], ylabel=_AXIS_LABELS[up])
    if front.empty:
        return
    ordered, marked = front.sort_values(across), front[impossible(front)]
    ax.plot(ordered[across], ordered[up], ".-", color=colour, label=label)
    ax.plot(front[across].iloc[0], front[up].iloc[0], "*", color=colour, mec="k", ms=14, zorder=5)
    ax.plot(marked[across], marked[up], "kx", ms=5, mew=0.8, zorder=6)


# Learners' copies of the replication from release 0.1.0 import this name.
FRONT_AXES = {name: front_axes(name) for name in GOALS}
