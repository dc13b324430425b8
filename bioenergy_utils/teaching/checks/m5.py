"""Checks for the tutorial on M5' model trees."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._checks import Array
from ..answers import compare, require, trials

_FEWEST_ROWS = 20


def smoothing(answer: Any) -> None:
    """Check a leaf's prediction of 24, smoothed with its parent's 22 and the root's 19."""

    def blend(below: float, above: float, rows: int) -> float:
        return (rows * below + 15 * above) / (rows + 15)

    halfway = blend(24, 22, 5)
    mistakes = {
        "That is the value at the parent. Apply equation (3) again to reach the root.": halfway,
        "In each move, n is the number of rows in the child.": blend(blend(24, 22, 60), 19, 200),
        "In the second move, you come from the node with 60 rows.": blend(halfway, 19, 5),
        "In the second move, n is not the number of rows in the root.": blend(halfway, 19, 200),
    }
    hint = "Apply equation (3) twice: from the leaf to its parent, and then to the root."
    compare(answer, blend(halfway, 19, 60), hint, mistakes, decimals=1)


def variance_reduction(answer: Callable[..., Any]) -> None:
    """Check the splitting score of a regression tree."""
    sizes = [(7, 5), (9, 2), (6, 1), (8, 7), (10, 5)]
    cases = [
        (rng.uniform(12, 34, n), rng.permutation(n) < n_left)
        for rng, (n, n_left) in zip(trials(), sizes, strict=True)
    ]
    cases.append((np.array([18.0, 18, 18, 30, 30]), np.arange(5) < 3))
    for y, goes_left in cases:
        sides = [y[goes_left], y[~goes_left]]
        shares = np.array([len(side) for side in sides]) / len(y)
        variances = np.array([side.var() for side in sides])
        sdr = y.std() - shares @ np.sqrt(variances)
        mistakes = {
            "That is the SDR. Use variances instead of standard deviations.": sdr,
            "Squaring the SDR is not the same as using variances.": sdr**2,
            "Multiply each child's variance by its share of the rows.": y.var() - variances.mean(),
            "That is the variance that remains. Return the reduction.": shares @ variances,
        }
        hint = "Subtract the weighted variances of the children from the variance of all rows."
        between_children = shares.prod() * (sides[0].mean() - sides[1].mean()) ** 2
        compare(answer(y, goes_left), between_children, hint, mistakes)


def break_even(answer: Callable[..., Any]) -> None:
    """Check the ratio of RMSEs below which pruning keeps a split."""
    cases: list[tuple[int, ...]] = [(30, 2, 2, 3), (200, 3, 4, 1), (4, 1, 1, 1), (25, 6, 1, 2)]
    cases += [(int(rng.integers(15, 90)), *rng.integers(1, 6, 3).tolist()) for rng in trials()]
    for n, alone, left, right in cases:
        v = np.array([alone, left + right + 1, left + right])
        own, subtree, split_not_counted = (n + 2 * v) / (n - v)
        mild = (n + v) / (n - v)
        mistakes = {
            "The split itself also counts as one parameter.": own / split_not_counted,
            "Your ratio is inverted. The RMSE with the split is the numerator.": subtree / own,
            "You used g = 1, as in step 2. Pruning uses a larger g.": mild[0] / mild[1],
        }
        hint = "Set the two estimated errors equal, and solve for the ratio of the RMSEs."
        compare(answer(n, alone, left, right), own / subtree, hint, mistakes)


def _fit_both_sides(X: Array, y: Array, threshold: float, X_new: Array) -> Array:
    """Fit one equation on each side of a threshold in column 0, and predict `X_new`."""
    design, new_design = (np.insert(rows, 0, 1, axis=1) for rows in (X, X_new))
    left = X[:, 0] <= threshold
    low, high = (new_design @ np.linalg.pinv(design[side]) @ y[side] for side in (left, ~left))
    return np.where(X_new[:, 0] <= threshold, low, high)


def two_equations(answer: Callable[..., Any]) -> None:
    """Check the carbon threshold and the predictions of a model with two linear equations."""
    # Carbon runs from 30 to 89. These changes of slope leave 19 or 20 rows on one side, or more.
    changes, jumps = [58, 49, 48, 69, 70, 62], [3, 3, 3, 3, 3, 0]
    thresholds = range(40, 80)
    for rng, change, jump, n_inputs in zip(trials(6), changes, jumps, [3, 2] * 3, strict=True):
        X, X_new = (
            np.column_stack([rng.permutation(60) + 30, rng.uniform(2, 8, (60, n_inputs - 1))])
            for _ in range(2)
        )
        above = X[:, 0] > change
        y = 0.4 * X[:, 0] + X[:, -1] + above * (jump - 0.05 * (change - X[:, 0]))
        y += rng.normal(0, 0.3, 60)
        found = answer(X, y, X_new, thresholds)
        require(
            isinstance(found, tuple | list) and len(found) == 2,
            "Return two things: the threshold, and then the array of predictions.",
        )
        require(np.ndim(found[0]) == 0, "Return the threshold first, and then the predictions.")

        allowed = [
            t for t in thresholds if _FEWEST_ROWS <= np.sum(X[:, 0] <= t) <= 60 - _FEWEST_ROWS
        ]
        best = min(allowed, key=lambda t: np.sum((y - _fit_both_sides(X, y, t, X)) ** 2))
        require(found[0] in allowed, "Use only thresholds that leave 20 or more rows on each side.")
        hint = (
            "Choose the threshold with the lowest sum of the two SSEs. A row at the threshold "
            "goes left, and a side with exactly 20 rows is allowed."
        )
        compare(found[0], best, hint)
        mistakes = {
            "A new row exactly at the threshold belongs to the left side.": _fit_both_sides(
                X, y, best, X_new + np.eye(n_inputs)[0] * 1e-9
            ),
            "Those are the predictions for X. Predict X_new.": _fit_both_sides(X, y, best, X),
        }
        hint = "The threshold is right. Predict each new row with the equation of its own side."
        compare(found[1], _fit_both_sides(X, y, best, X_new), hint, mistakes, rtol=1e-5)
