"""Checks for the hydrochar replication."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import fuel
from ..answers import compare


def largest_yield(answer: Callable[..., Any]) -> None:
    """Check the largest yield that a carbon balance allows."""
    feed, char = 42.0, 67.0
    right = 100 * 100 / fuel.carbon_recovery(100, char, feed)
    mistakes: dict[str, Any] = {
        "Give the yield in per cent.": right / 100,
        "A richer char needs more carbon for each kilogram, so there is less of it.": 1e4 / right,
    }
    compare(answer(feed, char), right, "Set the carbon recovery to 100 %.", mistakes)


def multi_task_loss(answer: Callable[..., Any]) -> None:
    """Check Equation 7 on standardised targets."""
    measured = np.array([[60.0, 0.05], [45.0, 0.09], [72.0, 0.04], [55.0, 0.07]])
    predicted = np.array([[57.0, 0.07], [49.0, 0.08], [70.0, 0.05], [56.0, 0.04]])
    errors = np.mean((measured - predicted) ** 2, axis=0)
    right = np.sum(errors / measured.var(axis=0))
    mistakes: dict[str, Any] = {
        "In their own units, yield drowns N/C. Scale each target's loss.": errors.sum(),
        "Each target needs its own variance: mind the axis.": errors.sum() / measured.var(),
        "A squared error is scaled by the variance, not the SD.": np.sum(errors / measured.std(0)),
        "Equation 7 sums over the targets.": right / 2,
    }
    compare(answer(measured, predicted), right, "Average over rows, then sum.", mistakes)


def on_the_front(answer: Callable[..., Any]) -> None:
    """Check which points no other point dominates."""
    scores = np.array([[1, 9], [4, 7], [4, 5], [3, 3], [8, 2], [6, 4], [6, 4], [2, 7]], dtype=float)
    right = [True, True, False, False, True, True, True, False]
    mistakes: dict[str, Any] = {
        "A point that ties on one score and loses on the other is beaten too.": [
            not (scores > point).all(axis=1).any() for point in scores
        ],
        "A point cannot beat itself: it must be better on at least one score.": [False] * 8,
        "Those are the beaten points. Return the others.": np.logical_not(right),
    }
    compare(answer(scores), right, "Higher is better on both scores.", mistakes)
