"""Pictures of a small network: its connections, and its loss as a function of two weights."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .._checks import Array
from .figures import COLOURS
from .plain_network import loss

_PLACES = {"x": (0, 0), "h₁": (1, 1), "h₂": (1, -1), "ŷ": (2, 0)}
_WIRES = [("x", "h₁", "w₁"), ("x", "h₂", "w₂"), ("h₁", "ŷ", "v₁"), ("h₂", "ŷ", "v₂")]
WEIGHT_NAMES = ["w₁", "w₂", "b₁", "b₂", "v₁", "v₂", "c"]
_MAP_EDGE = 4


def draw_wiring(ax: Axes, cascade: bool = False) -> None:
    """Draw one input, two hidden units and one output, with the names of their weights.

    Parameters
    ----------
    ax : Axes
        Where to draw.
    cascade : bool
        Add the direct connection from the input to the output.
    """
    wires = [*_WIRES, ("x", "ŷ", "u")] if cascade else _WIRES
    for start, end, weight in wires:
        (x0, y0), (x1, y1) = _PLACES[start], _PLACES[end]
        colour = COLOURS.red if weight == "u" else COLOURS.black
        arrow = {"arrowstyle": "->", "shrinkA": 18, "shrinkB": 18, "color": colour}
        ax.annotate("", (x1, y1), (x0, y0), arrowprops=arrow)
        ax.text((x0 + x1) / 2, (y0 + y1) / 2, weight, ha="center", va="center", backgroundcolor="w")
    for (name, (x, y)), bias in zip(_PLACES.items(), ["", "b₁", "b₂", "c"], strict=True):
        ax.plot(x, y, "o", markersize=32, color="w", markeredgecolor=COLOURS.black)
        ax.text(x, y, name, ha="center", va="center", size=12)
        ax.text(
            x, y + (0.38 if y > 0 else -0.42), bias and f"bias {bias}", ha="center", va="center"
        )
    ax.set(xlim=(-0.3, 2.3), ylim=(-1.6, 1.6))
    ax.set_axis_off()


class LossMap:
    """The loss of the network in `draw_wiring`, when two weights change and the others are fixed.

    Parameters
    ----------
    names : (str, str)
        The two weights that change, from `WEIGHT_NAMES`.
    theta : ndarray of shape (7,)
        The values of all weights.
    X, y : ndarray of shape (n_rows, 1) and (n_rows,)
        The input and the target.

    Attributes
    ----------
    places : list of int
        The positions of the two weights in `theta`.
    losses : ndarray
        The loss on a square grid of the two weights.
    """

    def __init__(self, names: Sequence[str], theta: Array, X: Array, y: Array) -> None:
        self.names, self.places = names, [WEIGHT_NAMES.index(name) for name in names]
        self._theta, self._X, self._y = theta, X, y
        self._ticks = np.linspace(-_MAP_EDGE, _MAP_EDGE, 41)
        self.losses = np.array([[self.loss((p, q)) for p in self._ticks] for q in self._ticks])

    def weights(self, point: ArrayLike) -> Array:
        """Return all seven weights at one `point` of the map."""
        theta = self._theta.astype(float)
        theta[self.places] = point
        return theta

    def loss(self, point: ArrayLike) -> float:
        """Return the loss at one `point` of the map."""
        return loss(self.weights(point), self._X, self._y)

    def draw(self, ax: Axes, start: Sequence[float]) -> None:
        """Draw the contours, darker where the loss is lower, and mark the point `start`."""
        ax.contourf(self._ticks, self._ticks, np.log(self.losses), 14, cmap="Blues_r")
        ax.plot(*start, "s", color=COLOURS.black, markeredgecolor="w", markersize=7, zorder=3)
        limits = (-_MAP_EDGE, _MAP_EDGE)
        ax.set(xlim=limits, ylim=limits, xlabel=self.names[0], ylabel=self.names[1])
