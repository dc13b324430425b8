"""Checks for the heating-value field test."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..answers import compare

_ERRORS = np.random.default_rng(0).normal(-0.6, 1.0, 24)


def without_offset(answer: Callable[..., Any]) -> None:
    """Check the RMSE that is left once a laboratory's offset is removed."""
    rmse = np.sqrt(np.mean(_ERRORS**2))
    mistakes = {
        "That is the RMSE with the offset still in it.": rmse,
        "Offset and scatter add in squares, not directly.": rmse - abs(_ERRORS.mean()),
        "That is a mean square. Take its root.": _ERRORS.var(),
        "An RMSE divides by the number of errors, not by one fewer.": _ERRORS.std(ddof=1),
    }
    hint = "Correct every error by the same amount, then score them."
    compare(answer(_ERRORS.copy()), _ERRORS.std(), hint, mistakes)


def half_width(answer: Callable[..., Any]) -> None:
    """Check the half-width of an interval made from held-out errors."""
    sizes = np.sort(np.abs(_ERRORS))
    for level, rank in [(0.9, 23), (0.7, 18)]:
        mistakes = {
            "A miss in either direction counts. Rank the sizes.": np.sort(_ERRORS)[rank - 1],
            "Python counts from 0, so that is one too far.": sizes[rank],
            "That is one too few. The new sample counts too, and k is rounded up.": sizes[rank - 2],
            "np.quantile interpolates. Take the k-th size itself.": np.quantile(sizes, level),
        }
        hint = "Find k, sort the sizes of the errors, and take the k-th."
        compare(answer(_ERRORS.copy(), level), sizes[rank - 1], hint, mistakes)
