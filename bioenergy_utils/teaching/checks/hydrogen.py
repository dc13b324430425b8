"""Checks for the hydrogen replication."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.svm import SVR

from ..._checks import Array
from ...models import DualSVR
from ..answers import compare, trials


def error_ratio(answer: Callable[..., Any]) -> None:
    """Check the ratio of two RMSEs, found from R² on the same rows."""
    pairs = [(rng.uniform(0.1, 0.98), rng.uniform(0.1, 0.98)) for rng in trials()]
    for first, second in [*pairs, (-0.5, 0.7), (0.6, -2.0), (1.0, 0.8)]:
        right = np.sqrt((1 - first) / (1 - second))
        mistakes = {
            "That is the ratio of the mean squared errors.": right**2,
            "That is the second model's RMSE divided by the first's.": 1 / (right or np.nan),
            "R² measures the variance that is explained. The error depends on what remains.": (
                np.sqrt(abs(first / second))
            ),
        }
        hint = "R² is 1 - (mean squared error) / variance. Solve this for the mean squared error."
        compare(answer(first, second), right, hint, mistakes)


def familiar_share(answer: Callable[..., Any]) -> None:
    """Check the fraction of test rows whose feedstock is also among the training rows."""
    cases = [(np.array(list("aabbcc")), np.arange(4), np.arange(4, 6))]
    for rng in trials():
        order = rng.permutation(19)  # two rows are in neither part
        cases.insert(0, (rng.choice(list("abcdefghi"), 19), order[:7], order[7:17]))
    for names, train, test in cases:
        known, tested = set(names[train]), set(names[test])
        count = sum(name in known for name in names[test])
        right = count / len(test)
        mistakes = {
            "That is the fraction whose feedstock is new.": 1 - right,
            "That is the number of rows. Return their fraction.": count,
            "Return a fraction from 0 to 1, not a percentage.": 100 * right,
            "That is the fraction of the training rows. The question is about the test rows.": (
                sum(name in tested for name in names[train]) / len(train)
            ),
            "Count the rows, not the feedstocks.": len(known & tested) / len(tested),
        }
        hint = "For each test row, find whether its name is among the names of the training rows."
        compare(answer(names, train, test), right, hint, mistakes)


def slope_at_mean(answer: Callable[..., Any]) -> None:
    """Check the slopes of a polynomial SVR at the mean inputs, against central differences."""
    for rng, degree in zip(trials(), [3, 2, 4, 3, 2], strict=True):
        X = rng.normal(size=(20, rng.integers(2, 6)))
        X = (X - X.mean(axis=0)) / X.std(axis=0)
        y = X @ rng.normal(size=X.shape[1]) + X[:, 0] ** 2
        gamma, offset = rng.uniform(0.05, 0.3), rng.uniform(1.2, 1.9)
        model = DualSVR("poly", C=2, gamma=gamma, coef0=offset, degree=degree).fit(X, y)
        steps = 1e-4 * np.eye(X.shape[1])
        right = (model.predict(steps) - model.predict(-steps)) / 2e-4
        mistakes = {
            "Those are the weights w. The slopes are a multiple of them.": (
                right / (degree * gamma * offset ** (degree - 1))
            ),
            "The chain rule also gives the factor in front of the dot product.": right / gamma,
            "Differentiating a power lowers its exponent by one.": right * offset,
            "The derivative of a power is also multiplied by the exponent.": right / degree,
        }
        hint = "Differentiate one term of equation (1), and then set x = 0."
        compare(answer(model), right, hint, mistakes, atol=1e-6)


def _residuals(X: Array, y: Array, train: Array, test: Array, scaled_by: Array | None) -> Array:
    """Fit the task's SVR to `train`, with inputs standardised by the rows `scaled_by`."""
    if scaled_by is not None:
        X = (X - X[scaled_by].mean(axis=0)) / X[scaled_by].std(axis=0)
    return y[test] - SVR(C=200, epsilon=0.5, gamma=0.03).fit(X[train], y[train]).predict(X[test])


def _rmse(*residuals: Array) -> float:
    return float(np.sqrt(np.mean(np.concatenate(residuals) ** 2)))


def held_out_rmse(answer: Callable[..., Any]) -> None:
    """Check the RMSE of an SVR when the rows of each label are held out in turn."""
    for rng, columns in zip(trials(4), [3, 2, 5, 4], strict=True):
        labels = rng.permutation(np.repeat([0, 1, 4], [5, 8, 12]))
        # The folds differ in their inputs, so scaling before the split changes the result.
        X = rng.normal(size=(len(labels), columns)) + 2 * rng.normal(size=(5, columns))[labels]
        y = 20 + 8 * np.sin(X[:, 0]) + 3 * X[:, 1] + rng.normal(size=len(labels))
        X *= np.geomspace(1, 100, columns)
        every, folds = np.arange(len(y)), [labels == label for label in np.unique(labels)]
        residuals = [_residuals(X, y, ~held, held, ~held) for held in folds]
        right = _rmse(*residuals)
        mistakes = {
            "That is the mean squared error. Take its square root.": right**2,
            "That is the mean of the folds' RMSEs. Find one RMSE from all the residuals.": (
                sum(map(_rmse, residuals)) / len(folds)
            ),
            "The scaler was fitted to all the rows. Fit it to each fold's training rows.": (
                _rmse(*(_residuals(X, y, ~held, held, every) for held in folds))
            ),
            "Standardise the inputs before you fit the SVR.": (
                _rmse(*(_residuals(X, y, ~held, held, None) for held in folds))
            ),
            "That is the training error. Do not fit the model to the held-out rows.": (
                _rmse(_residuals(X, y, every, every, every))
            ),
        }
        hint = "Hold out each label that occurs, and use the hyperparameters given in step 2."
        compare(answer(X, y, labels), right, hint, mistakes, rtol=3e-3)
