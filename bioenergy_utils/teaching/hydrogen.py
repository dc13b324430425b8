"""Drawing for the hydrogen replication. A predicted share outside 0 to 100 % is always marked."""

from collections.abc import Mapping

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from scipy.optimize import OptimizeResult

from .._checks import Array
from ..studies.hydrogen import LABELS
from .figures import COLOURS, parity

Limits = tuple[float, float]


def is_impossible(shares: Array) -> Array:
    """Say which hydrogen shares lie outside 0 to 100 %."""
    return (shares < 0) | (shares > 100)


def mark_impossible(ax: Axes, x: Array, shares: Array) -> None:
    """Cross out the impossible `shares`, and count them in the legend. Set the limits first."""
    wrong = is_impossible(shares)
    if wrong.any():
        limits = ax.get_ylim()
        label = f"impossible: {wrong.sum()} outside 0 to 100 %"
        heights = shares[wrong].clip(*limits)
        ax.plot(x[wrong], heights, "x", color=COLOURS.red, ms=7, label=label, clip_on=False)
        ax.set_ylim(limits)
    if ax.get_legend_handles_labels()[0]:
        ax.legend(loc="upper left", fontsize=8)


def draw_parity(ax: Axes, observed: Array, predicted: Array, limits: Limits) -> None:
    """Plot predicted against observed hydrogen."""
    parity(ax, observed, predicted, "H₂ (%)", limits=limits)
    mark_impossible(ax, observed, predicted)


def draw_against_search(ax: Axes, score: float, history: Array) -> None:
    """Draw a search's best R² so far, and the reader's `score` as a line, or an arrow if lower."""
    floor = min(0, history[-1] - 0.5)
    ax.step(np.arange(len(history)) + 1, history, where="post")
    if score >= floor:
        ax.axhline(score, color=COLOURS.red)
    else:
        note = "▼ Your score is below this scale" if np.isfinite(score) else "No fit was found"
        ax.text(0.5, 0.02, note, color=COLOURS.red, ha="center", transform=ax.transAxes)
    yours = f"{score:.3f}" if abs(score) < 100 else f"{score:.3g}" if score < 0 else "none"
    ax.set(xlabel="Evaluations", ylabel="Five-fold R²", ylim=(floor, 1))
    ax.set_title(f"Your R² (red): {yours}. Colony (blue): {history[-1]:.3f}")


def draw_colony(
    axes: Array, colony: OptimizeResult, step: int, mesh: Array, landscape: Array
) -> None:
    """Draw one `step` of a recorded colony on a map of R² over log C and log γ, and its history."""
    now, before = colony.steps[step], colony.steps[max(step - 1, 0)]
    depths = np.array([1 + np.ptp(landscape), 0.6, 0.3, 0.1, 0.05, 0.02, 0])
    blues = colormaps["Blues"](np.linspace(0, 0.6, 6))
    axes[0].contourf(*mesh, landscape, landscape.max() - depths, colors=blues)
    flights = np.stack([before.positions[now.source], now.trials])
    axes[0].plot(flights[..., 0], flights[..., 1], color=COLOURS.red, lw=1)
    axes[0].plot(*now.trials.T, "x", color=COLOURS.red, clip_on=False)
    axes[0].plot(*now.positions.T, "o", color=COLOURS.black, clip_on=False)
    xlim, ylim = ((side.min(), side.max()) for side in mesh)
    axes[0].set(xlabel="log₁₀ C", ylabel="log₁₀ γ", xlim=xlim, ylim=ylim)
    axes[0].set_title(f"{now.phase.capitalize()}: sources (●) and trials (×)")

    axes[1].step(np.arange(now.nfev) + 1, 1 - colony.history[: now.nfev], where="post")
    start, best = 1 - colony.steps[0].fun, 1 - colony.fun
    axes[1].set(xlabel="Evaluations", ylabel="Best five-fold R² so far", xlim=(0, colony.nfev))
    axes[1].set(ylim=(start - 0.05, best + 0.01), title=f"Best R²: {1 - now.fun:.3f}")


def draw_curve(
    ax: Axes, name: str, line: Array, model: Array, truth: Array | None, limits: Limits
) -> None:
    """Draw a model's response to the input `name`, and the truth if it is known.

    The `limits` are widened where the curve would leave them.
    """
    ax.plot(line, model, label="model")
    if truth is not None:
        ax.plot(line, truth, "--", color=COLOURS.black, label="true function")
    margin = 0.04 * np.ptp(model)
    ylim = min(limits[0], model.min() - margin), max(limits[1], model.max() + margin)
    ax.set(xlabel=LABELS[name], ylabel="H₂ (%)", ylim=ylim)
    mark_impossible(ax, line, model)


def draw_map(ax: Axes, grids: Mapping[str, Array], heights: Array, span: Limits, name: str) -> None:
    """Map hydrogen over two inputs. Colours cover `span`, and impossible shares are crossed out."""
    x, y = np.meshgrid(*grids.values(), indexing="ij")
    ax.contourf(x, y, heights, np.linspace(*span, 11), extend="both")
    wrong = is_impossible(heights)
    ax.plot(x[wrong], y[wrong], "x", color=COLOURS.red, ms=4)
    xlabel, ylabel = (LABELS[column] for column in grids)
    # The margin shows the crosses on the map's edge in full.
    xlim, ylim = ((v.min() - 0.04 * np.ptp(v), v.max() + 0.04 * np.ptp(v)) for v in (x, y))
    ax.set(xlabel=xlabel, ylabel=ylabel, xlim=xlim, ylim=ylim)
    if wrong.any():
        ax.plot([], [], "x", color=COLOURS.red, label="outside 0 to 100 %")
        ax.legend(loc="upper right", fontsize=8)
    ax.set_title(f"{name}: {heights.min():.1f} to {heights.max():.1f} % H₂")


def draw_dots(ax: Axes, values: Mapping[str, Array], quantity: str) -> None:
    """Draw a row of dots for each name, with a bar at their median."""
    for row, dots in enumerate(values.values()):
        ax.plot(dots, np.full(len(dots), row), "o", color=COLOURS.blue, alpha=0.45, mew=0)
        ax.plot(np.median(dots), row, "|", color=COLOURS.red, ms=18, mew=2)
    ax.set_yticks(range(len(values)), list(values))
    ax.set(xlabel=quantity, ylim=(len(values) - 0.5, -0.5))
