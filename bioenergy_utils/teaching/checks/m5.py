"""Checks for the tutorial on M5' model trees."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..answers import compare


def smoothing(answer: Any) -> None:
    """Check a leaf's prediction of 24, smoothed with its parent's 22 and the root's 19."""

    def blend(below: float, above: float, rows: int) -> float:
        return (rows * below + 15 * above) / (rows + 15)

    halfway = blend(24, 22, 5)
    mistakes = {
        "That is the value at the parent. Carry it up to the root.": halfway,
        "At each step, n counts the rows of the node below.": blend(blend(24, 22, 60), 19, 200),
        "In the second step, the node below is the parent.": blend(halfway, 19, 5),
    }
    compare(answer, blend(halfway, 19, 60), "Blend twice, from the leaf upwards.", mistakes)


def variance_reduction(answer: Callable[..., Any]) -> None:
    """Check the splitting score of a plain regression tree."""
    y = np.array([12.0, 15, 19, 18, 21, 27, 34])
    goes_left = y < 22
    sides, shares = [y[goes_left], y[~goes_left]], np.array([5, 2]) / 7
    variances = np.array([side.var() for side in sides])
    sdr = y.std() - shares @ np.sqrt(variances)
    mistakes = {
        "That is the SDR. Use variances.": sdr,
        "Squaring the SDR is not the same as using variances.": sdr**2,
        "Weight each side by its share of the rows.": y.var() - variances.mean(),
        "That is the variance that remains. By how much did it fall?": shares @ variances,
    }
    hint = "Take the variance before the cut, less the weighted variances after it."
    compare(answer(y, goes_left), y.var() - shares @ variances, hint, mistakes)


def break_even(answer: Callable[..., Any]) -> None:
    """Check the ratio of RMSEs below which a split survives pruning."""
    for n, alone, left, right in [(30, 2, 2, 3), (200, 3, 4, 1)]:
        v = np.array([alone, left + right + 1, left + right])
        own, subtree, free_split = (n + 2 * v) / (n - v)
        mild = (n + v) / (n - v)
        mistakes = {
            "The split itself counts as a parameter.": own / free_split,
            "Upside down: the subtree must fit better, so the ratio is below 1.": subtree / own,
            "That is the factor for dropping terms. Pruning charges more.": mild[0] / mild[1],
        }
        hint = "Set the two estimated errors equal, and solve for the ratio."
        compare(answer(n, alone, left, right), own / subtree, hint, mistakes)
