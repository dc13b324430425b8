"""Sentences and figures about a reader's own table. Each one names the data that it shows."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas.api.types import is_numeric_dtype

from ...datasets import NOT_APPLICABLE
from ...own_data import Comparison, importance, partial_dependence, with_unit
from ..figures import COLOURS, lay_out, parity

_MOST_BARS, _MOST_PANELS, _MOST_LABELS_IN_A_PANEL = 12, 6, 6
# The alternative text of each kind of figure. It must be true for any table.
ALT = {
    "scores": "Left: the held-out RMSE of each model, with the lowest at the top. Right: the "
    "held-out predictions against the observed values, with the line on which they are equal.",
    "importance": "A bar for each input shows how much the held-out RMSE rises when that input is "
    "shuffled. The most important input is at the top.",
    "dependence": "The mean prediction of the target against the value of an input, which shows "
    "the direction and the size of that input's effect.",
    "surface": "A colour map of the mean prediction against two inputs, with a dot at the two "
    "values of each run in the table.",
    "front": "The predictions of two targets for the runs on the Pareto front, with their "
    "prediction intervals. Along the front, one target improves as the other becomes worse.",
}


def as_html(label: str, lines: Iterable[str]) -> str:
    """Write sentences as a list under the name of their data. The reader's text stays text."""
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    look = "line-height: 1.5; overflow-wrap: anywhere"
    start = f"<div class='mathjax_ignore' style='{look}'>"
    return f"{start}<b>{escape(label)}</b><ul style='margin: 4px 0 8px'>{items}</ul></div>"


def say(label: str, lines: Iterable[str]) -> None:
    """Display sentences under the name of their data."""
    lines = list(lines)
    display(
        {"text/html": as_html(label, lines), "text/plain": "\n".join([label, *lines])}, raw=True
    )


def _axis_label(name: Any, unit_of: Any = None) -> str:
    """Add our unit to a column's name, and keep matplotlib from reading ``$`` as mathematics."""
    return with_unit(name, unit_of).replace("$", r"\$")


def _short(text: Any) -> str:
    text = str(text)
    # The end is kept too, since labels often differ only there.
    return (text if len(text) <= 24 else f"{text[:15]}…{text[-8:]}").replace("$", r"\$")


def draw_scores(axes: Any, comparison: Comparison) -> None:
    """Draw every model's RMSE on the first axes, and the held-out predictions on the second."""
    (left, right), task, scores = axes, comparison.task, comparison.scores()
    places, limit = np.arange(len(scores)), 1.5 * max(task.y.std(), scores["RMSE"].min())
    looks = {"best": (COLOURS.blue, "o"), "ties": (COLOURS.sky, "s"), "worse": (COLOURS.grey, "x")}
    for verdict, (colour, marker) in looks.items():
        if (same := (scores["against the best"] == verdict).to_numpy()).any():
            errors = scores["RMSE"][same].clip(upper=limit)
            left.hlines(places[same], 0, errors, colour, linewidth=1)
            left.plot(errors, places[same], marker, color=colour, label=verdict, clip_on=False)
    off = scores["RMSE"] > limit
    left.set_yticks(places, [f"{name} (off scale)" if off[name] else name for name in off.index])
    left.set(xlim=(0, limit), ylim=(len(scores) - 0.5, -0.5))
    left.set_xlabel(_axis_label("Held-out RMSE", task.y.name))
    left.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=3)
    parity(right, task.y, comparison.averaged, _axis_label(task.y.name))
    right.set_title("Predictions for held-out rows")


def draw_importance(ax: Axes, comparison: Comparison, found: pd.DataFrame) -> None:
    """Draw the table from `own_data.importance` as bars."""
    top = found.head(_MOST_BARS)
    ax.barh(np.arange(len(top)), top["rise in RMSE"], xerr=top["spread"], height=0.6)
    ax.set_yticks(np.arange(len(top)), [_short(name) for name in top.index])
    ax.set(ylim=(len(top) - 0.5, -0.5), title="Importance of each input")
    ax.set_xlabel(_axis_label("Rise in held-out RMSE when shuffled", comparison.task.y.name))


def draw_dependence(
    ax: Axes, comparison: Comparison, curves: pd.DataFrame, folds: bool = True
) -> None:
    """Draw a table from `own_data.partial_dependence`, with ticks where there are data."""
    name, task = curves.index.name, comparison.task
    if is_numeric_dtype(curves.index):
        x, style = curves.index.to_numpy(), "-"
        seen = np.unique(task.X[name].dropna())
        ax.plot(seen, 0 * seen + 0.02, "k|", transform=ax.get_xaxis_transform())
    else:
        x, style = np.arange(len(curves)), "o"
        size = 9 if len(x) <= 30 else 7
        # Upright so that many fit, and inside the axes because an explorer's margins are fixed.
        for place, label in enumerate(curves.index):
            text = ax.text(place - 0.05, 0.02, _short(label), rotation=90, size=size, ha="right")
            text.set_transform(ax.get_xaxis_transform())
        ax.set_xticks(x, [""] * len(x))
        ax.set_xlim(-0.5 - len(x) / 50, len(x) - 0.5)
    if folds:
        ax.plot(x, curves.iloc[:, 1:].to_numpy(), style, color=COLOURS.sky, alpha=0.5, linewidth=1)
    ax.plot(x, curves["all rows"].to_numpy(), style, color=COLOURS.blue, linewidth=2.5)
    ax.set(xlabel=_axis_label(name), ylabel=_axis_label(task.y.name))


def draw_surface(ax: Axes, comparison: Comparison, means: pd.DataFrame) -> None:
    """Draw the partial dependence on two inputs as colours, with a dot for each run."""
    task, places, runs = comparison.task, [], []
    for axis, values in [(ax.xaxis, means.index), (ax.yaxis, means.columns)]:
        seen = task.X[values.name]
        if is_numeric_dtype(values):
            places.append(values.to_numpy())
            runs.append(seen.to_numpy())
        else:
            places.append(np.arange(len(values)))
            runs.append(values.get_indexer(seen))
            turn = 90 if axis is ax.xaxis else 0
            axis.set_ticks(places[-1], list(map(_short, values)), rotation=turn, size=9)
        axis.set_label_text(_axis_label(values.name))
    colours = ax.pcolormesh(*places, means.to_numpy().T, shading="nearest")
    ax.plot(*runs, "o", color="white", markeredgecolor="black", markersize=4)
    ax.grid(False)
    ax.figure.colorbar(colours, ax=ax, label=_axis_label(f"Mean {task.y.name}", task.y.name))


def draw_front(ax: Axes, front: pd.DataFrame, first: str, second: str) -> None:
    """Draw a table from `own_data.pareto_front`, with the intervals of its two targets."""
    pale: dict[str, Any] = {"color": COLOURS.sky, "alpha": 0.3, "linewidth": 1}
    ax.hlines(front[second], front[f"{first} low"], front[f"{first} high"], **pale)
    ax.vlines(front[first], front[f"{second} low"], front[f"{second} high"], **pale)
    looks = {
        False: ("o", COLOURS.blue, "does not extrapolate"),
        True: ("x", COLOURS.red, "extrapolates"),
    }
    for flag, runs in front.groupby("extrapolates"):
        marker, colour, label = looks[bool(flag)]
        ax.plot(runs[first], runs[second], marker, color=colour, label=label)
    ax.legend()
    ax.set_xlabel(_axis_label(f"Predicted {first}", first))
    ax.set_ylabel(_axis_label(f"Predicted {second}", second))


def surface_figure(comparison: Comparison, first: str, second: str) -> Figure:
    """Draw the partial dependence on two inputs, with room for every category's label."""
    means = partial_dependence(comparison, first, second)
    x_labels, y_labels = (0 if is_numeric_dtype(axis) else len(axis) for axis in means.axes)
    width = 9 if x_labels > 20 else 7
    height = max(4, 0.17 * y_labels + 1) + (1.5 if x_labels else 0)
    figure = Figure()
    draw_surface(lay_out(figure, 1, (width, height), comparison.task.label), comparison, means)
    return figure


def front_figure(comparisons: Sequence[Comparison], front: pd.DataFrame) -> Figure:
    """Draw the Pareto front of the first two targets."""
    first, second = (each.task for each in comparisons[:2])
    figure = Figure()
    draw_front(lay_out(figure, 1, None, first.label), front, first.y.name, second.y.name)
    return figure


def result_figures(comparison: Comparison) -> dict[str, Figure]:
    """Draw the scores, the importance and the leading inputs' partial dependence, by file name."""
    task, found = comparison.task, importance(comparison)
    figures = {name: Figure() for name in ["scores", "importance"]}
    draw_scores(lay_out(figures["scores"], 2, (9, 4.2), task.label), comparison)
    draw_importance(lay_out(figures["importance"], 1, None, task.label), comparison, found)
    ranked = [name for name in found.index if name in task.X]
    names = list(dict.fromkeys([*ranked, *task.X]))
    names = [name for name in names if not name.endswith(NOT_APPLICABLE)][:_MOST_PANELS]
    labels = task.X.select_dtypes(exclude="number").nunique()
    crowded = [name for name in names if labels.get(name, 0) > _MOST_LABELS_IN_A_PANEL]
    if names := [name for name in names if name not in crowded]:
        figure = figures["partial_dependence"] = Figure()
        panels = (2 if len(names) > 3 else 1, min(len(names), 3))
        axes = lay_out(figure, panels, None, task.label, sharey=True, squeeze=False)
        for ax, name in zip(axes.flat, names, strict=False):
            draw_dependence(ax, comparison, partial_dependence(comparison, name))
        for ax in axes.flat[len(names) :]:
            ax.remove()
    for number, name in enumerate(crowded, 1):
        figure = figures[f"partial_dependence_categories_{number}"] = Figure()
        ax = lay_out(figure, 1, (9, 5), task.label)
        draw_dependence(ax, comparison, partial_dependence(comparison, name))
        for text in list(ax.texts):  # this figure has room for the labels below its axis
            text.remove()
        ticks = map(_short, np.unique(task.X[name].dropna()))
        ax.set_xticklabels(list(ticks), rotation=90, size=9)
    return figures


def by_target(figures: Sequence[dict[str, Figure]]) -> dict[str, Figure]:
    """Join each target's figures, named so that `own_data.export` saves them in its folder."""
    return {
        (f"target-{number}/{name}" if len(figures) > 1 else name): figure
        for number, named in enumerate(figures, 1)
        for name, figure in named.items()
    }
