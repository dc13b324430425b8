"""Checks for the response surface tutorial."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from sklearn.preprocessing import PolynomialFeatures

from ..answers import compare


def decode(answer: Callable[..., Any]) -> None:
    """Check the way back from a coded factor to its own units."""
    for x, low, high in [(0.4, 300.0, 900.0), (-0.5, 50.0, 80.0)]:
        span = high - low
        mistakes = {
            "One coded unit is not the whole range.": (low + high) / 2 + x * span,
            "Coded factors run from −1 to 1, not from 0 to 1.": low + x * span,
            "That is the distance from the centre. Where is the centre?": x * span / 2,
        }
        right = np.interp(x, [-1, 1], [low, high])
        compare(answer(x, low, high), right, "−1 should give low, and 1 high.", mistakes)


def estimable(answer: Callable[..., Any]) -> None:
    """Check the count of quadratic terms that a plan supports."""
    corners = list(product([50, 80], [0.5, 1.5]))
    factorial = list(product([50, 65, 80], [0.5, 1, 1.5]))
    diagonal = [(50 + 6 * step, 0.5 + 0.2 * step) for step in range(6)]
    for plan, right in [(corners + [(65, 1)] * 3, 5), (diagonal, 3), (factorial, 6)]:
        mistakes = {
            "Enough runs is not enough: some columns may be combinations of others.": 6,
            "That is the rank of the settings. Build the columns of all six terms first.": 2,
        }
        hint = "Count the independent columns of the design matrix."
        compare(answer(np.array(plan, dtype=float)), right, hint, mistakes)


def gain_error(answer: Callable[..., Any]) -> None:
    """Check the standard error of a difference between two predictions."""
    quadratic, s = PolynomialFeatures(2), 1.7
    design = quadratic.fit_transform(list(product([-1, 0, 1], repeat=2)))
    old, new = quadratic.transform([[0.2, -0.3], [0.8, 0.4]])
    # Each prediction is a weighted sum of the runs' yields.
    old_weights, new_weights = np.array([old, new]) @ np.linalg.pinv(design)
    right = s * np.linalg.norm(new_weights - old_weights)
    apart = s * np.linalg.norm([old_weights, new_weights], axis=1)
    mistakes = {
        "You added two variances, as if the predictions were independent.": np.hypot(*apart),
        "Standard errors do not subtract. Subtract the terms.": apart[1] - apart[0],
        "That is the variance. Take its root.": right**2,
        "The noise, s, is missing.": right / s,
    }
    hint = "Write the gain as one vector times b, and treat that vector like d."
    compare(answer(old, new, design, s), right, hint, mistakes)
