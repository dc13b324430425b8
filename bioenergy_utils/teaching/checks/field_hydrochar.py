"""Checks for the hydrochar field test."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..answers import compare, trials


def _share_known(labels: np.ndarray, known: np.ndarray, asked: np.ndarray) -> float:
    return sum(labels[row] in set(labels[known]) for row in asked) / len(asked)


def leaked_share(answer: Callable[..., Any]) -> None:
    """Check the share of test rows whose feedstock is also in the training rows."""
    cases = [([0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4], [0, 4, 8, 9, 10], [1, 2, 3, 5, 6, 7])]
    for rng in trials():
        order = rng.permutation(12).tolist()
        cases.append((rng.integers(7, size=12).tolist(), order[:7], order[7:]))
    cases += [([5, 5, 8, 8], [0, 1], [2, 3]), ([5, 5, 8, 8], [0, 2], [1, 3])]
    for case in cases:
        labels, train, test = map(np.array, case)
        right = _share_known(labels, train, test)
        mistakes = {
            "That is the share of the training rows. Find the share of the test rows.": (
                _share_known(labels, test, train)
            ),
            "That is the share whose feedstock is not in the training rows.": 1 - right,
            "Give a share from 0 to 1, and not a percentage.": 100 * right,
            "Compare the feedstocks of the rows, and not their positions.": 0,
            "Count the test rows, and not the different feedstocks.": (
                len(set(labels[test]) & set(labels[train])) / len(set(labels[test]))
            ),
        }
        hint = "For each test row, find out whether any training row has the same feedstock."
        compare(answer(labels, train, test), right, hint, mistakes)


def after_one_run(answer: Callable[..., Any]) -> None:
    """Check the errors that remain after each feedstock's first error is subtracted."""
    for rng in trials():
        # As in a cleaned table, the index has gaps. One feedstock has a single run.
        index = np.sort(rng.choice(50, 9, replace=False))
        errors = pd.Series(rng.normal(0, 6, 9).round(1), index)
        labels = pd.Series(rng.permutation(list("aaaabbccd")), index)
        names, values = labels.tolist(), errors.to_numpy()
        first = np.array([names.index(name) for name in names])
        is_later = first < np.arange(len(names))
        corrected, groups = values - values[first], errors.groupby(labels)
        mistakes: dict[str, Any] = {
            "The first run of each feedstock gives the correction. Leave it out.": corrected,
            "The mean error needs runs that you have not made yet. Use only the first error.": (
                (errors - groups.transform("mean"))[is_later]
            ),
            "Subtract the first error, and not the previous one.": groups.diff()[is_later],
            "Subtract the first error from the later ones. Check the sign.": -corrected[is_later],
        }
        hint = "Subtract the first error of each feedstock, and keep the original order of rows."
        compare(answer(errors, labels), corrected[is_later], hint, mistakes)
