"""Checks for the heating-value field test."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..answers import compare, trials


def without_offset(answer: Callable[..., Any]) -> None:
    """Check the RMSE that remains when a laboratory's offset is removed."""
    hint = "Subtract the same best constant from every error, and then compute the RMSE."
    for rng, offset in zip(trials(), [-0.9, 1.5, -2.0, 0.0, 0.7], strict=True):
        errors = rng.normal(offset, rng.uniform(0.5, 2), rng.integers(6, 18))
        rmse = np.sqrt(np.mean(errors**2))
        mistakes = {
            "Your result is the RMSE before the correction.": rmse,
            "It is the squares of offset and scatter that add.": rmse - abs(errors.mean()),
            "Your result is a mean square. Take its square root.": errors.var(),
            "An RMSE divides by the number of errors, and not by one fewer.": errors.std(ddof=1),
            "Subtracting the median does not give the lowest RMSE.": (
                np.sqrt(np.mean((errors - np.median(errors)) ** 2))
            ),
        }
        compare(answer(errors), errors.std(), hint, mistakes)
    compare(answer(np.full(4, -0.5)), 0.0, hint, atol=1e-6)


def half_width(answer: Callable[..., Any]) -> None:
    """Check the half-width of a prediction interval made from held-out errors."""
    hint = "Compute k, sort the absolute errors, and take the k-th smallest."
    # The number of errors, the level and k. In the last two, k equals n, or needs no rounding.
    cases = [(24, 0.9, 23), (24, 0.7, 18), (13, 0.8, 12), (30, 0.95, 30), (15, 0.75, 12)]
    for rng, (count, level, rank) in zip(trials(), cases, strict=True):
        errors = rng.normal(-0.6, 1.0, count)
        sizes = np.sort(np.abs(errors))
        mistakes = {
            "Errors of both signs count. Sort their absolute values.": np.sort(errors)[rank - 1],
            "Your k is too small. It uses n + 1, and it is rounded up.": sizes[rank - 2],
            "np.quantile interpolates. Take the k-th value itself.": np.quantile(sizes, level),
        }
        if rank < count:
            mistakes["You took the value after the k-th. Python counts from 0."] = sizes[rank]
        compare(answer(errors, level), sizes[rank - 1], hint, mistakes)
    compare(answer(np.array([0.5, -2.0, 2.0, 0.0, -0.5, 3.0, 1.0]), 0.75), 2.0, hint)
