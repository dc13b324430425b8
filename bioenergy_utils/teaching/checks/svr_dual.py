"""Checks for the tutorial on the SVR dual."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..answers import compare, require


def tube_loss(answer: Callable[..., Any]) -> None:
    """Check the total epsilon-insensitive loss."""
    residuals, epsilon = np.array([-3.0, -0.2, 0.4, 1.25, 4.0]), 0.5
    beyond = np.abs(residuals) - epsilon
    slacks = beyond.clip(0)
    mistakes = {
        "Runs below the tube cost something too.": (residuals - epsilon).clip(0).sum(),
        "A run inside the tube costs nothing. It earns no refund.": beyond.sum(),
        "Measure from the tube's edge, not its middle.": np.abs(residuals[beyond > 0]).sum(),
        "That is the mean. We want the total.": slacks.mean(),
        "Add up the runs' losses.": slacks,
    }
    compare(answer(residuals, epsilon), slacks.sum(), "How far outside is each run?", mistakes)


def features(answer: Callable[..., Any]) -> None:
    """Check features whose dot product is the quadratic kernel, in whatever order they come."""
    rows = np.array([[0.5, -2.0], [3.0, 1.5], [-1.0, 0.7], [2.0, 4.0]])
    found = np.array([answer(*row) for row in rows], dtype=float)
    require(found.ndim == 2, "Return a list of numbers, one for each feature.")
    u, v = rows.T
    plain = np.column_stack([u**0, u, v, u * v, u**2, v**2])
    doubled = plain * [1, 2, 2, 2, 1, 1]
    kernel = (1 + rows @ rows.T) ** 2
    mistakes = {
        "The terms are right, but some need a constant factor.": plain @ plain.T,
        "Both runs bring their factor to the product, so it gets squared.": doubled @ doubled.T,
        "One term of the kernel depends on neither run.": kernel - 1,
    }
    hint = "Multiply out the square, and split each term into a part from each run."
    compare(found @ found.T, kernel, hint, mistakes)


def two_runs(answer: Callable[..., Any]) -> None:
    """Check the dual of two runs: on the edge, inside the tube, and outside it."""
    for rise, epsilon, cost in [(5.0, 0.75, 10.0), (1.0, 2.0, 10.0), (9.0, 0.5, 3.0)]:
        peak = rise - 2 * epsilon
        mistakes = {
            "Both runs have a multiplier, so ε is paid twice.": rise - epsilon,
            "A multiplier cannot be negative. What if both runs fit in a flat tube?"
            if peak < 0
            else "No run can pull harder than C.": peak,
        }
        hint = "Write the dual in the one unknown, and find the top of that parabola."
        compare(answer(rise, epsilon, cost), np.clip(peak, 0, cost), hint, mistakes)
