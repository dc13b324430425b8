"""One figure style, and the plots that many notebooks share."""

from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.core.getipython import get_ipython
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, LogLocator
from numpy.typing import ArrayLike

from .._checks import Array


class Palette(NamedTuple):
    """Okabe and Ito's colour-blind-safe colours, in the order that plots take them."""

    blue: str = "#0072b2"
    orange: str = "#e69f00"
    green: str = "#009e73"
    red: str = "#d55e00"
    purple: str = "#cc79a7"
    sky: str = "#56b4e9"
    grey: str = "#777777"
    black: str = "#222222"


COLOURS = Palette()
Panels = int | tuple[int, int]

_STYLE: dict[Any, Any] = {
    "figure.dpi": 100,
    "figure.facecolor": "white",  # opaque, so that a figure reads in a dark theme too
    "figure.constrained_layout.use": True,
    "font.size": 10,
    "text.hinting": "no_hinting",
    "axes.prop_cycle": plt.cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 10.5,
    "axes.titley": 1.0,  # a fixed height spares measuring every tick label at each draw
    "axes.formatter.useoffset": False,
    "grid.color": "#ebebeb",
    "legend.fontsize": 9,
    "legend.framealpha": 0.85,
    "legend.edgecolor": "none",
    "lines.markersize": 5,
    "image.cmap": "viridis",
}
_notebook = {"data": ""}


def use_style(data: str = "") -> None:
    """Set the course's figure style.

    Parameters
    ----------
    data : str
        The kind and source of the notebook's data, written at the foot of every figure.
    """
    if shell := get_ipython():
        shell.run_line_magic("matplotlib", "inline")
        # The layout engine has made room already; cropping would draw each figure twice.
        shell.run_line_magic("config", "InlineBackend.print_figure_kwargs = {'bbox_inches': None}")
    plt.rcParams.update(_STYLE)
    _notebook["data"] = data


def data_label(data: str | None) -> str:
    """Return `data`, or if that is None the label given to `use_style`."""
    return _notebook["data"] if data is None else data


def lay_out(
    fig: Figure, panels: Panels, size: tuple[float, float] | None, data: str, **options: Any
) -> Any:
    """Give an empty figure its size, its panels and the name of its data; return the axes."""
    rows, columns = (1, panels) if isinstance(panels, int) else panels
    width, height = size or (6.4 if columns == 1 else 9.0, 3.7 if rows == 1 else 2.8 * rows)
    fig.set_size_inches(width, height)
    foot = 0.2 / height if data else 0.0
    fig.set_layout_engine("constrained", rect=(0, foot, 1, 1 - foot), w_pad=0.08, h_pad=0.06)
    fig.text(0.995, 0.05 / height, data, ha="right", size=8, color="#555555", parse_math=False)
    return fig.subplots(rows, columns, **options)


def describe(fig: Any, alt: str) -> None:
    """Give a figure its alternative text, which a notebook stores beside the picture."""
    fig._repr_mimebundle_ = lambda **_: ({"text/plain": alt}, {"image/png": {"alt": alt}})


def figure(
    panels: Panels = 1,
    *,
    size: tuple[float, float] | None = None,
    data: str | None = None,
    alt: str = "",
    **options: Any,
) -> tuple[Figure, Any]:
    """Start a figure that names its data. End the cell with ``plt.show()``.

    Parameters
    ----------
    panels : int or (rows, columns)
        How many axes.
    size : (width, height), optional
        In inches.
    data : str, optional
        Replaces the label given to `use_style`.
    alt : str
        Alternative text: what the figure shows, for a reader who cannot see it.
    **options
        For matplotlib's ``subplots``, such as ``sharey``.

    Returns
    -------
    fig, axes
        As from ``plt.subplots``.
    """
    fig = plt.figure()
    if alt:
        describe(fig, alt)
    return fig, lay_out(fig, panels, size, data_label(data), **options)


def mark_beyond(ax: Axes, x: Array, y: Array, limits: tuple[float, float], colour: Any) -> None:
    """Draw a triangle on the edge of the axes for each `y` that lies beyond the `limits`."""
    low, high = limits
    for edge, beyond, marker in [(low, y < low, "v"), (high, y > high, "^")]:
        if beyond.any():
            ax.plot(x[beyond], np.full(beyond.sum(), edge), marker, color=colour, clip_on=False)


def parity(
    ax: Axes,
    measured: ArrayLike,
    predicted: ArrayLike,
    quantity: str,
    *,
    limits: tuple[float, float] | None = None,
    **style: Any,
) -> None:
    """Plot predicted against measured on equal axes, with the 1:1 line.

    Call it again on the same axes to add another set of points.

    Parameters
    ----------
    ax : Axes
        Where to draw.
    measured, predicted : array-like
        One value for each sample.
    quantity : str
        With its unit, such as ``"yield (%)"``.
    limits : (low, high), optional
        For both axes. A prediction beyond them is drawn as a triangle on the edge.
    **style
        For matplotlib's ``plot``, such as ``label`` and ``color``.
    """
    x, y = np.asarray(measured, dtype=float), np.asarray(predicted, dtype=float)
    if not any(line.get_gid() == "1:1" for line in ax.lines):
        ax.axline((x[0], x[0]), slope=1, color=COLOURS.grey, linewidth=1, gid="1:1")
    look: dict[str, Any] = {"marker": "o", "linestyle": "", "alpha": 0.8, "markeredgewidth": 0}
    (points,) = ax.plot(x, y, **look | style)
    if limits is None:
        low, high = min(ax.dataLim.min), max(ax.dataLim.max)
        limits = (low - 0.05 * (high - low), high + 0.05 * (high - low))
    mark_beyond(ax, x, y, limits, points.get_color())
    ax.set(xlim=limits, ylim=limits, aspect="equal")
    ax.set(xlabel=f"Observed {quantity}", ylabel=f"Predicted {quantity}")


def spread(
    ax: Axes,
    draws: ArrayLike,
    quantity: str,
    printed: float | None = None,
    *,
    log: bool = False,
    limits: tuple[float, float] | None = None,
    color: str = COLOURS.blue,
) -> None:
    """Draw reruns as a histogram, with their central 95 % shaded and the printed value marked.

    Parameters
    ----------
    ax : Axes
        Where to draw.
    draws : array-like
        One value for each rerun.
    quantity : str
        The axis label.
    printed : float, optional
        The paper's value.
    log : bool
        Whether the axis is logarithmic.
    limits : (low, high), optional
        Draws beyond them are counted in the end bars.
    color : str
        Of the bars.
    """
    values = np.asarray(draws, dtype=float)
    values = values[np.isfinite(values)]
    shown = values if printed is None else np.append(values, printed)
    low, high = limits or (shown.min(), shown.max())
    edges = (np.geomspace if log else np.linspace)(low, high, 41)
    band = np.clip(np.quantile(values, [0.025, 0.975]), low, high)
    ax.axvspan(*band, color=color, alpha=0.12, linewidth=0, label="central 95 %")
    ax.stairs(np.histogram(values.clip(low, high), edges)[0], edges, fill=True, color=color)
    if printed is not None:
        ax.axvline(printed, color=COLOURS.red, linewidth=2, label="printed")
    if log:
        ax.set_xscale("log")
        ax.xaxis.set_major_locator(LogLocator(numticks=6))
        ax.xaxis.set_major_formatter("{x:g}")
        ax.xaxis.set_minor_formatter(LogFormatter(minor_thresholds=(1, 0.4)))
    ax.set(xlabel=quantity, ylabel="Reruns")


def draw_grid(
    ax: Axes, values: pd.DataFrame, limit: float = 1, digits: int = 2, **look: Any
) -> None:
    """Draw a table as coloured cells, each with its number, such as a correlation matrix.

    Parameters
    ----------
    ax : Axes
        Where to draw.
    values : DataFrame
        Its index and columns label the cells.
    limit : float
        The colours run from blue at -`limit` to red at `limit`.
    digits : int
        Decimal places.
    **look
        For seaborn's ``heatmap``, such as ``cmap``.
    """
    import seaborn as sns  # here, so that notebooks without such a plot start sooner

    every_label = {"xticklabels": True, "yticklabels": True}
    look = {"cmap": "RdBu_r", "cbar": False, "annot_kws": {"size": 8}} | every_label | look
    sns.heatmap(values, vmin=-limit, vmax=limit, annot=True, fmt=f"z.{digits}f", ax=ax, **look)
    ax.tick_params(axis="y", rotation=0)
    ax.grid(visible=False)
