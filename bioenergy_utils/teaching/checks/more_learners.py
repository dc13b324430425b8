"""Checks for the tutorial on LS-SVR, RBF networks, ANFIS, GMDH and forests."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

from ..._checks import Array
from ...metrics import rmse
from ...models import LSSVR
from ..answers import compare, trials


def two_rules(answer: Any) -> None:
    """Check the prediction of two fuzzy rules at 60 % carbon."""
    distances, lines = (60 - np.array([45, 80])) / 10, np.array([1 + 0.38 * 60, 10 + 0.26 * 60])
    firing = np.exp(-(distances**2) / 2)
    mistakes = {
        "Divide the firing strengths by their sum, so that the shares add up to 1.": firing @ lines,
        "The rule with the nearer centre must have the larger share.": lines.mean(),
        "The exponent of the Gaussian has 2σ² in its denominator.": np.average(
            lines, weights=firing**2
        ),
    }
    hint = "Find each rule's firing strength and share. Then take the weighted mean of the rules."
    compare(answer, np.average(lines, weights=firing), hint, mistakes, decimals=1)


def out_of_bag(answer: Callable[..., Any]) -> None:
    """Check the probability that a bootstrap sample does not contain a given row."""
    for n in [5, 40, 2, 1, *(int(rng.integers(3, 100)) for rng in trials())]:
        missed = (n - 1) ** n / n**n
        mistakes = {
            "That is the probability that the row is drawn at least once.": 1 - missed,
            "That is the probability for one draw. There are n draws.": 1 - 1 / n,
            "That is the limit for a very large table. Give the exact probability.": np.exp(-1),
        }
        hint = "The draws are independent, and each of them must choose another row."
        compare(answer(n), missed, hint, mistakes, rtol=1e-6)


def leave_one_out(answer: Callable[..., Any]) -> None:
    """Check LS-SVR's leave-one-out residuals against the package's."""
    for rng, rows in zip(trials(), (5, 8, 3, 6, 12), strict=True):
        x, y = rng.uniform(0, 3, (rows, 1)), rng.normal(18, 5, rows)
        cost, gram = 10 ** rng.uniform(-1, 2), np.exp(-((x - x.T) ** 2))
        model = LSSVR(C=cost, gamma=1.0, standardize=False).fit(x, y)
        right = model.loo_residuals_
        mistakes = {
            "Those are the residuals of one fit to all rows.": y - model.predict(x),
            "A residual is the target minus the prediction.": -right,
            "Those are the predictions. Return the residuals.": y - right,
        }
        hint = "To fit, remove row i and column i of K. To predict, use row i and add the bias."
        compare(answer(gram, y, cost), right, hint, mistakes)


def _scores(
    model: Any, X: Array, y: Array, splits: list[tuple[Array, Array]], sizes: list[int]
) -> Array:
    """Return the test RMSE for each split (rows) and each number of training rows (columns)."""
    return np.array(
        [
            [
                rmse(y[test], clone(model).fit(X[train[:n]], y[train[:n]]).predict(X[test]))
                for n in sizes
            ]
            for train, test in splits
        ]
    )


def learning_curve(answer: Callable[..., Any]) -> None:
    """Check the mean test RMSE of a model for several numbers of training rows."""
    cases = [
        (LinearRegression(), [5, 10, 20]),
        (KNeighborsRegressor(2), [4, 24]),
        (LinearRegression(fit_intercept=False), [12]),
    ]
    for rng, (model, sizes) in zip(trials(3), cases, strict=True):
        X = rng.normal(size=(32, 2))
        y = 19 + X @ [3, 1] + X[:, 0] ** 2 + rng.normal(0, 0.5, 32)
        splits = [(order[:24], order[24:]) for order in (rng.permutation(32) for _ in range(3))]
        given = answer(model, X, y, splits, sizes)

        shuffled = [(np.random.default_rng(0).permutation(train), test) for train, test in splits]
        scores = _scores(model, X, y, shuffled, sizes)
        in_order = _scores(model, X, y, splits, sizes)
        mistakes = {
            "Shuffle the training rows before you take the first ones.": in_order.mean(axis=0),
            "Take the mean over the splits, and not over the sizes.": scores.mean(axis=1),
            "Return the mean over the splits: one number for each size.": scores,
            "Take the mean over the splits, and not the median.": np.median(scores, axis=0),
            "That is the mean squared error. Use the RMSE.": np.mean(scores**2, axis=0),
        }
        hint = "Make a new generator with seed 0 for each split, and score all of its test rows."
        compare(given, scores.mean(axis=0), hint, mistakes)
