"""Plots for the heating-value replication and its field test."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter

from .._checks import Array
from .figures import COLOURS, draw_grid, mark_beyond


def draw_pairs(ax: Axes, values: pd.DataFrame, quantity: str, top: float) -> None:
    """Draw each row's training and test value as bars. One that passes `top` ends in a triangle."""
    places, labels = np.arange(len(values)), ["training", "test"]
    for side, (label, column) in enumerate(zip(labels, values.to_numpy().T, strict=True)):
        x = places + 0.36 * side - 0.18
        ax.vlines(x, 0, np.minimum(column, top), color=COLOURS[side], linewidth=17, label=label)
        if (beyond := column > top).any():
            ax.plot(x[beyond], np.full(beyond.sum(), top), "^", color=COLOURS.black)
    ax.set_xticks(places, values.index)
    # The room above `top` is the legend's.
    ax.set(xlim=(-0.6, len(values) - 0.4), ylim=(0, 1.2 * top), ylabel=quantity)
    ax.legend(loc="upper right", ncols=2, handlelength=0.8, borderpad=0.7, borderaxespad=0)


def draw_weights(ax: Axes, draws: pd.DataFrame) -> None:
    """Draw the median and the central 95 % of each column of bootstrapped weights."""
    low, middle, high = draws.quantile([0.025, 0.5, 0.975]).to_numpy()
    places = np.arange(draws.shape[1])
    ax.axhline(0, color=COLOURS.grey, linewidth=1)
    ax.errorbar(places, middle, [middle - low, high - middle], fmt="o", capsize=5)
    ax.set_xticks(places, draws.columns)
    ax.set_ylabel("Weight (columns scaled from 0 to 1)")


def draw_errors(ax: Axes, errors: pd.DataFrame, quantity: str) -> None:
    """Draw a dot for each split (row) and model (column) on a log axis, and mark the medians."""
    places = np.arange(errors.shape[1])
    heights = places + np.linspace(-0.25, 0.25, len(errors))[:, None]
    ax.plot(errors.to_numpy().ravel(), heights.ravel(), ".", alpha=0.5, markeredgewidth=0, ms=7)
    ax.vlines(errors.median(), places - 0.38, places + 0.38, color=COLOURS.black, zorder=3)
    ax.set(xscale="log", xlabel=quantity, ylim=(len(places) - 0.4, -0.6))
    ax.set_yticks(places, errors.columns)
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter(NullFormatter())


def draw_correlations(ax: Axes, correlations: pd.DataFrame) -> None:
    """Draw a matrix of Pearson's r, with each value written in its cell."""
    draw_grid(ax, correlations, square=True, annot_kws={"size": min(9, 62 / len(correlations))})


def draw_radar(ax: Axes, scores: pd.DataFrame) -> None:
    """Draw two models (rows) on polar axes. Each score (column) is scaled by its larger value."""
    count = scores.shape[1]
    angles = 2 * np.pi * (np.arange(count + 1) + 0.5) / count
    for (name, values), style in zip(
        (scores / scores.max()).iterrows(), ["o-", "s--"], strict=True
    ):
        ax.plot(angles, np.resize(values, count + 1), style, label=name)
    written = scores.map(lambda value: "undefined" if np.isnan(value) else f"{value:.2f}")
    ax.set_xticks(angles[:-1], [f"{name}\n{' | '.join(written[name])}" for name in written])
    ax.set(ylim=(0, 1.1), yticks=[0.5, 1], yticklabels=[])
    ax.tick_params(pad=20)


def draw_curve(ax: Axes, x: Array, y: Array, limits: tuple[float, float]) -> None:
    """Draw a prediction along one input. Triangles mark where it leaves the `limits`."""
    ax.plot(x, y, color=COLOURS.red, linewidth=2)
    mark_beyond(ax, x, y, limits, COLOURS.red)
    ax.set_ylim(limits)


def draw_intervals(ax: Axes, draws: pd.DataFrame, quantity: str) -> None:
    """Draw the median and the central 95 % of each column, one below the other."""
    low, middle, high = draws.quantile([0.025, 0.5, 0.975]).to_numpy()
    places = np.arange(draws.shape[1])
    ax.errorbar(middle, places, xerr=[middle - low, high - middle], fmt="o", capsize=4)
    ax.set(xlabel=quantity, ylim=(len(places) - 0.4, -0.6))
    ax.set_yticks(places, draws.columns)
