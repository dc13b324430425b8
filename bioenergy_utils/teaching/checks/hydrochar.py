"""Checks for the hydrochar replication."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import brentq
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict

from ... import fuel
from ...models import BaggedSVR
from ...validation import rerun
from ..answers import compare, require, trials


def _yield_at_full_recovery(feedstock: float, char: float) -> float:
    return float(brentq(lambda share: fuel.carbon_recovery(share, char, feedstock) - 100, 0, 200))


def largest_yield(answer: Callable[..., Any]) -> None:
    """Check the largest yield that a carbon balance allows."""
    drawn = [(round(rng.uniform(22, 50), 1), round(rng.uniform(52, 85), 1)) for rng in trials()]
    for feedstock, char in [*drawn, (45.0, 45.0)]:
        right = _yield_at_full_recovery(feedstock, char)
        mistakes = {
            "Give the yield in per cent, and not as a fraction.": right / 100,
            "A char with more carbon must have a lower yield. Check the ratio.": 1e4 / right,
        }
        hint = "Set the carbon recovery in equation (2) to 100 %, and solve for the yield."
        compare(answer(feedstock, char), right, hint, mistakes)


def multi_task_loss(answer: Callable[..., Any]) -> None:
    """Check the sum of the targets' mean squared errors, each divided by its variance."""
    for rng, shape in zip(trials(), [(4, 2), (6, 3), (5, 4), (3, 3), (7, 1)], strict=True):
        units = np.array([20, 0.02, 3, 0.3])[: shape[1]]
        measured = units * rng.uniform(2, 4, shape)
        predicted = measured + units * rng.normal(0, 0.4, shape)
        right = shape[1] * (1 - r2_score(measured, predicted))
        errors = np.mean((measured - predicted) ** 2, axis=0)
        mistakes: dict[str, Any] = {
            "Divide each target's error by its variance, so that units do not matter.": sum(errors),
            "Each target needs its own variance. Use axis=0.": sum(errors) / measured.var(),
            "Divide by the variance, and not by the standard deviation.": sum(
                errors / measured.std(axis=0)
            ),
            "Use the variance of the measured values.": sum(errors / predicted.var(axis=0)),
            "Use NumPy's default variance, with ddof=0.": right * (1 - 1 / shape[0]),
            "Equation (3) is the sum over the targets, and not their mean.": right / shape[1],
        }
        hint = "Average the squared errors over the rows, divide by the variances, and then sum."
        compare(answer(measured, predicted), right, hint, mistakes)


def on_the_front(answer: Callable[..., Any]) -> None:
    """Check which points no other point dominates."""
    ties = np.array([[1, 9], [4, 7], [4, 5], [3, 3], [8, 2], [6, 4], [6, 4], [2, 7]])
    drawn = [rng.integers(-4, 5, (9, 2)) for rng in trials()]
    for points in [ties, *drawn, np.array([[-1, -2]]), np.array([[0.2, 0.1], [0.3, 0.4]])]:
        gains = points[None, :] - points[:, None]  # [i, j] is how much point j is better than i
        worst, best = gains.min(axis=2), gains.max(axis=2)
        right = ~np.any((worst >= 0) & (best > 0), axis=1)
        mistakes: dict[str, Any] = {
            "A point that is equal on one score and worse on the other is not on the front.": (
                ~np.any(worst > 0, axis=1)
            ),
            "A point is not better than itself. It must be higher on at least one score.": (
                np.zeros(len(points))
            ),
            "Two equal points can both be on the front.": np.sum(worst >= 0, axis=1) == 1,
            "You marked the points that are not on the front. Return the opposite.": ~right,
        }
        hint = "Compare each point with every other point. Higher is better on both scores."
        compare(answer(points.astype(float)), right, hint, mistakes)


def two_recoveries(answer: Callable[..., Any]) -> None:
    """Check held-out carbon recoveries, predicted directly and calculated from two predictions."""
    for count, rng in enumerate(trials(3), start=2):
        x = rng.uniform([150, 75, 25], [320, 95, 55], (9 + 3 * count, 3))
        carbon, noise = x[:, -1], rng.normal(0, 3, (2, len(x)))
        char_yield, char_carbon = 100 - x[:, 0] / 5 + noise[0], carbon + x[:, 0] / 20 + noise[1]
        recovery = fuel.carbon_recovery(char_yield, char_carbon, carbon)
        order = rng.permutation(3)  # so that the carbon cannot be taken from a fixed column
        x, y = x[:, order], np.column_stack([char_yield, char_carbon, recovery])
        splits = list(KFold(count, shuffle=True, random_state=count).split(x))

        held_out = cross_val_predict(BaggedSVR(bags=3), x, y, cv=splits)
        trained = BaggedSVR(bags=3).fit(x, y).predict(x)
        reseeded = rerun(BaggedSVR(bags=3), x, y, splits).held_out()
        right, leaked, other_seeds = (
            np.array([each[:, 2], fuel.carbon_recovery(each[:, 0], each[:, 1], carbon)])
            for each in (held_out, trained, reseeded)
        )
        found = answer(x, y, carbon, splits)
        require(
            np.iterable(found) and [np.shape(part) for part in found] == [carbon.shape] * 2,
            "Return two arrays, direct and calculated, each with one value for each row.",
        )
        fold_order = np.concatenate([test for _, test in splits])
        mistakes: dict[str, Any] = {
            "The model was fitted to the test rows too. Fit it to the training rows only.": leaked,
            "Keep the default seed for every split. The function rerun changes it.": other_seeds,
            "Return the direct prediction first, and the calculated one second.": right[::-1],
            "Keep the predictions in the order of the rows of x.": right[:, fold_order],
            "Calculate from the predicted yield and char carbon, and not the measured ones.": [
                right[0],
                recovery,
            ],
            "The yield is in per cent, so equation (2) gives per cent with no factor of 100.": (
                right * [[1], [100]]
            ),
            "Give the calculated recovery in per cent. Do not divide the yield by 100.": (
                right / [[1], [100]]
            ),
        }
        hint = "Fit BaggedSVR(bags=3) to the training rows of each split, and use equation (2)."
        compare(list(found), right, hint, mistakes)
