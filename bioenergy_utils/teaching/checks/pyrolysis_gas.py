"""Checks for the pyrolysis gas field test."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ... import metrics
from ..answers import compare, trials


def between_share(answer: Callable[..., Any]) -> None:
    """Check the share of the variance that lies between feedstocks."""
    hint = "Replace each value by the mean of its feedstock, and compare the two variances."
    for rng in trials():
        # The feedstocks have unequal numbers of runs, in any order, and one has a single run.
        codes = rng.permutation(np.repeat([0, 1, 2, 3], [1, 2, 4, int(rng.integers(5, 9))]))
        measured = rng.uniform(15, 45, 4)[codes] + rng.normal(0, 4, len(codes))
        means = np.bincount(codes, measured) / np.bincount(codes)
        right = metrics.r2(measured, means[codes])
        mistakes = {
            "Your result is the share of the variance within the feedstocks.": 1 - right,
            "Compare the variances, and not the standard deviations.": np.sqrt(right),
            "Return a share from 0 to 1, and not a percentage.": 100 * right,
            "Each feedstock must count once for each of its runs.": (
                means.var(ddof=1) / measured.var(ddof=1)
            ),
            "Count each feedstock once for each of its runs.": means.var() / measured.var(),
            "Divide both variances by n, or both by n − 1.": right * (1 - 1 / len(codes)),
        }
        names = pd.Series(np.array(["pine", "straw", "husk", "bark"])[codes])
        compare(answer(pd.Series(measured), names), right, hint, mistakes)
    values = pd.Series([10.0, 30.0, 10.0, 30.0])
    for labels, share in [("abab", 1.0), ("aabb", 0.0)]:
        compare(answer(values, pd.Series(list(labels))), share, hint)


def nitrogen_free(answer: Callable[..., Any]) -> None:
    """Check the conversion of H2 to a nitrogen-free basis."""
    hint = "Start from 100 volumes of gas. How many remain when the nitrogen is removed?"
    for rng in trials():
        h2, n2, others = rng.uniform([[2], [20], [10]], [[30], [70], [40]], (3, 4))
        n2[0], h2[1] = 0, 0
        right = 100 * h2 / (h2 + others)
        h2, n2 = 100 * np.array([h2, n2]) / (h2 + n2 + others)
        mistakes = {
            "Removing the nitrogen must raise the share of hydrogen.": h2 * (100 - n2) / 100,
            "Your result is a fraction. Give it in per cent.": right / 100,
        }
        compare(answer(h2, n2), right, hint, mistakes)
