"""Checks for the miscanthus replication."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...importance import yoon_importance
from ..answers import compare


def same_error(answer: Callable[..., Any]) -> None:
    """Check the R² that the same error earns on a table with another spread."""
    r2, sd, new_sd = 0.8, 0.6, 1.5
    mistakes = {
        "R² compares variances, and these are standard deviations.": 1 - (1 - r2) * sd / new_sd,
        "A wider table should give a higher R².": 1 - (1 - r2) * (new_sd / sd) ** 2,
        "That is the share left unexplained.": (1 - r2) * (sd / new_sd) ** 2,
    }
    right = 1 - (1 - r2) * (sd / new_sd) ** 2
    compare(answer(r2, sd, new_sd), right, "Find the RMSE on the first table first.", mistakes)


def yoon(answer: Callable[..., Any]) -> None:
    """Check the paper's Equation 6."""
    hidden = np.array([[1.0, -2.0, 0.5], [3.0, 1.0, -1.0]])
    output = np.array([2.0, -1.5])
    right, paths = yoon_importance(hidden.T, output).to_numpy(), output @ hidden
    mistakes = {
        "The denominator adds sizes, so that signs cannot cancel.": 100 * paths / paths.sum(),
        "Give the shares in per cent.": right / 100,
        "Keep the signs in the numerator.": np.abs(right),
    }
    hint = "Multiply along each path, then add up over the hidden units."
    compare(answer(hidden.copy(), output.copy()), right, hint, mistakes)


def chance_of_a_lead(answer: Callable[..., Any]) -> None:
    """Check how often the winner of a small search beats a rival on untouched rows."""
    rng = np.random.default_rng(0)
    stopping, untouched = rng.uniform(0.5, 1.5, (2, 120))
    for size, rival in [(4, 0.9), (10, 0.8)]:
        chooser, judge = stopping.reshape(-1, size), untouched.reshape(-1, size)
        right = np.mean(judge[np.arange(len(judge)), chooser.argmin(axis=1)] < rival)
        mistakes = {
            "The untouched rows may judge a winner, but never choose it.": np.mean(
                judge.min(axis=1) < rival
            ),
            "That judges each winner on the rows that chose it.": np.mean(
                chooser.min(axis=1) < rival
            ),
            "Give a share from 0 to 1.": 100 * right,
        }
        hint = "Find the position of each batch's winner, and read the other array there."
        compare(answer(stopping.copy(), untouched.copy(), size, rival), right, hint, mistakes)
