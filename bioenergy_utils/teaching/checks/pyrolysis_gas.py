"""Checks for the pyrolysis gas field test."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..answers import compare


def between_share(answer: Callable[..., Any]) -> None:
    """Check the share of the variance that lies between feedstocks."""
    values = pd.Series([10.0, 14, 18, 30, 34, 20])
    names = pd.Series(list("aaabbc"))
    means = values.groupby(names).transform("mean")
    right = means.var(ddof=0) / values.var(ddof=0)
    unweighted = values.groupby(names).mean()
    mistakes = {
        "That is the share within feedstocks.": 1 - right,
        "Compare variances, not standard deviations.": np.sqrt(right),
        "A feedstock should count once for each of its runs.": unweighted.var() / values.var(),
    }
    compare(answer(values, names), right, "Replace each run by its feedstock's mean.", mistakes)


def nitrogen_free(answer: Callable[..., Any]) -> None:
    """Check the conversion of H2 to a nitrogen-free basis."""
    h2, n2 = np.array([8.0, 16, 50]), np.array([60.0, 45, 0])
    mistakes = {
        "Taking the nitrogen out should raise the share of hydrogen.": h2 * (100 - n2) / 100,
        "Give the answer in per cent.": h2 / (100 - n2),
    }
    hint = "Of 100 volumes of gas, how many are left without the nitrogen?"
    compare(answer(h2, n2), 100 * h2 / (100 - n2), hint, mistakes)
