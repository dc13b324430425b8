"""Pictures of a search: the map of its cost, its bees or agents, and its progress."""

from collections.abc import Mapping, Sequence
from types import SimpleNamespace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike

from .._checks import Array
from .figures import COLOURS

# The map is grey, so that the coloured markers are easy to see on it.
_GROUND = LinearSegmentedColormap.from_list("ground", ["#30343c", "#f4f4f4"], N=16)


def draw_landscape(ax: Axes, costs: Array, box: Array, names: Sequence[str]) -> AxesImage:
    """Map a cost over a box, darkest where it is lowest. Row 0 of `costs` is at the bottom."""
    (left, right), (bottom, top) = box
    ax.set(xlabel=names[0], ylabel=names[1], xlim=box[0], ylim=box[1])
    ax.grid(False)
    extent = (left, right, bottom, top)
    return ax.imshow(
        costs, _GROUND, aspect="auto", interpolation="nearest", origin="lower", extent=extent
    )


def _mark(ax: Axes, points: Array, marker: str, colour: str, size: float = 7) -> None:
    ax.plot(*points.T, marker, color=colour, markersize=size, mec=COLOURS.black, clip_on=False)


def draw_bees(ax: Axes, before: SimpleNamespace, now: SimpleNamespace) -> None:
    """Draw one phase of a bee colony, from two successive `steps` of a recorded search."""
    flights = np.stack([before.positions[now.source], now.trials], axis=1)
    colours = np.where(now.accepted, COLOURS.green, COLOURS.red).tolist()
    style = "--" if now.phase == "scout" else "-"
    ax.add_collection(LineCollection(list(flights), colors=colours, linestyles=style, linewidths=2))
    ax.plot(*now.trials[~now.accepted].T, "x", color=COLOURS.red, markersize=7, mew=2)
    _mark(ax, now.x, "*", COLOURS.orange, 19)
    _mark(ax, now.positions, "o", "white", 6)


def draw_agents(ax: Axes, step: SimpleNamespace) -> None:
    """Draw a slime mould's agents by their last move, with the origin and the best point."""
    ax.plot(0, 0, "+", color="white", markersize=24, mew=2)
    _mark(ax, step.x, "*", "white", 22)
    if step.phase == "start":  # no agent has moved yet
        _mark(ax, step.positions, "o", "white")
        return
    kinds = np.where(step.moves[:, 0] == step.moves[:, 1], step.moves[:, 0], "mixed")
    for kind, marker, colour in [
        ("approach", "o", COLOURS.blue),
        ("contract", "s", COLOURS.orange),
        ("restart", "^", COLOURS.green),
        ("mixed", "D", COLOURS.purple),
    ]:
        if kind in kinds:
            _mark(ax, step.positions[kinds == kind], marker, colour)


def draw_progress(
    ax: Axes,
    histories: Mapping[str, ArrayLike],
    quantity: str,
    limits: tuple[float, float],
    *,
    each: bool = False,
) -> None:
    """Draw the median best cost so far on a logarithmic axis, with the middle half shaded.

    Parameters
    ----------
    ax : Axes
        Where to draw.
    histories : dict
        By name of method, one row for each search and one column for each evaluation.
    quantity : str
        The axis label.
    limits : (low, high)
        Powers of ten. Lower costs are drawn at `low`.
    each : bool
        Whether to draw every search in place of the shading.
    """
    low, high = np.log10(limits).round().astype(int)
    for (name, runs), colour in zip(histories.items(), COLOURS, strict=False):
        # Logarithmic ticks are slow to draw, so we plot the logarithms on a linear axis.
        logs = np.log10(np.maximum(runs, limits[0]))
        spent = np.arange(1, logs.shape[1] + 1)
        lower, median, upper = np.quantile(logs, [0.25, 0.5, 0.75], axis=0)
        if each:
            lines = [np.c_[spent, run] for run in logs]
            ax.add_collection(LineCollection(lines, colors=colour, alpha=0.4, linewidths=0.8))
        else:
            ax.fill_between(spent, lower, upper, color=colour, alpha=0.2, linewidth=0)
        ax.plot(spent, median, color=COLOURS.black if each else colour, linewidth=2.5, label=name)
    powers = range(low, high + 1, 1 if high - low < 9 else 2)
    ax.set_yticks(powers, [f"{10.0**power:g}" for power in powers])
    ax.set(xlabel="Evaluations", ylabel=quantity, xlim=(0, spent[-1]), ylim=(low - 0.2, high))
    if len(histories) > 1:
        ax.legend(loc="lower left")
