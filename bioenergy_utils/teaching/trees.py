"""A drawing of a fitted M5' model tree."""

from typing import Any

from matplotlib.axes import Axes

from ..models import M5Tree
from .figures import COLOURS


def draw_tree(ax: Axes, model: M5Tree) -> None:
    """Draw the splits and leaves of a tree. The leaves are numbered in the order of its rules.

    Parameters
    ----------
    ax : Axes
        Where to draw. A full-width figure has room for about ten leaves.
    model : M5Tree
        Fitted on a DataFrame, whose column names label the splits.
    """
    tree, leaves = model.tree_, []

    def place(node: int) -> float:
        """Draw a node and its subtree, and return the horizontal position of the node."""
        height = -tree.depth[node]
        if tree.left[node] < 0:
            leaves.append(node)
            across = float(len(leaves))
            text, fill = f"Rule {len(leaves)}\n{tree.n_rows[node]} rows", "#d9ecf7"
        else:
            ends = [place(tree.left[node]), place(tree.right[node])]
            across = sum(ends) / 2
            for end, answer, side in zip(ends, ["yes ", " no"], ["right", "left"], strict=True):
                ax.plot([across, end, end], [height, height, height - 1], color=COLOURS.grey, lw=1)
                ax.text(end, height - 0.35, answer, ha=side, va="center", size=8)
            name = model.feature_names_in_[tree.feature[node]]
            text, fill = f"{name} ≤ {tree.threshold[node]:.5g}", "white"
        box: dict[str, Any] = {"boxstyle": "round", "facecolor": fill, "edgecolor": COLOURS.grey}
        ax.text(across, height, text, ha="center", va="center", size=9, bbox=box)
        return across

    place(0)
    ax.set(xlim=(0.4, len(leaves) + 0.6), ylim=(-tree.depth.max() - 0.5, 0.4))
    ax.set_axis_off()
