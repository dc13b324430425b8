"""Checks for the validation tutorial."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import LeaveOneGroupOut, LeaveOneOut, cross_val_predict
from sklearn.preprocessing import MinMaxScaler

from ... import metrics
from ..._checks import Array
from ..answers import compare, trials


def r2_from_rmse(answer: Callable[..., Any]) -> None:
    """Check R² from an RMSE and the spread of the measurements."""
    for rng in trials():
        measured = rng.normal(19, rng.uniform(1, 4), 8)
        close, baseline = measured + rng.normal(0, 0.6, 8), np.full(8, measured.mean())
        worse_than_baseline = 2 * baseline - measured
        for predicted in (close, measured, baseline, worse_than_baseline):
            rmse, right = metrics.rmse(measured, predicted), metrics.r2(measured, predicted)
            mistakes = {
                "R² compares squared errors with squared deviations.": 1 - rmse / measured.std(),
                "Your result is the unexplained share. A perfect model should score 1.": 1 - right,
                "R² is negative for a model that is worse than the baseline.": max(right, 0),
            }
            hint = "Write the SSE with the RMSE, and the denominator with the standard deviation."
            compare(answer(rmse, measured.std()), right, hint, mistakes)


def scale_test_rows(answer: Callable[..., Any]) -> None:
    """Check min-max scaling whose constants come from the training rows alone."""
    shapes = [(3, 2, 2), (5, 3, 3), (4, 4, 1), (2, 3, 4), (6, 2, 3)]
    for rng, (n_train, n_test, columns) in zip(trials(), shapes, strict=True):
        centres = rng.uniform(-20, 50, columns)
        train, test = (
            rng.normal(centres, spread, (rows, columns)).round(2)
            for rows, spread in [(n_train, 3), (n_test, 9)]
        )
        right, own, pooled = (
            MinMaxScaler().fit(rows).transform(test)
            for rows in (train, test, np.vstack([train, test]))
        )
        mistakes = {
            "You used the range of the test rows. Use the range of the training rows.": own,
            "The test rows helped to set your range, which is leakage.": pooled,
            "Each column needs its own range. Use axis=0.": (test - train.min()) / np.ptp(train),
            "Do not clip. A test row may lie outside the training range.": right.clip(0, 1),
        }
        hint = "The lowest training value of a column should become 0, and the highest 1."
        compare(answer(train, test), right, hint, mistakes)


def unseen_rmse(answer: Callable[..., Any]) -> None:
    """Check the pooled error of leaving out one group at a time."""
    cases: list[tuple[Any, list[Any], list[int]]] = [
        (LinearRegression(), [0, 1, 2, 3], [3, 4, 5, 8]),
        (Ridge(alpha=5), [2, 7, 11], [1, 6, 5]),
        (LinearRegression(), ["straw", "pine"], [5, 7]),
    ]
    for rng, (model, names, sizes) in zip(trials(3), cases, strict=True):
        number = rng.permutation(np.repeat(np.arange(len(names)), sizes))
        groups, X = np.array(names)[number], rng.normal(size=(len(number), 2))
        y = X @ [2.0, -1.0] + number + rng.normal(0, 0.3, len(number))
        found = answer(model, X, y, groups)
        unseen = cross_val_predict(model, X, y, groups=groups, cv=LeaveOneGroupOut())
        by_row = cross_val_predict(model, X, y, cv=LeaveOneOut())
        each = [metrics.rmse(y[groups == name], unseen[groups == name]) for name in names]
        mistakes = {
            "Your model was fitted to the rows that it predicts.": (
                metrics.rmse(y, clone(model).fit(X, y).predict(X))
            ),
            "You held out single rows. Hold out a whole group.": metrics.rmse(y, by_row),
            "You averaged the RMSEs of the groups. Collect all predictions first.": np.mean(each),
            "Your result is the MSE. Take its square root.": metrics.mse(y, unseen),
        }
        hint = "Predict each row once, with the given model fitted to the other groups."
        compare(found, metrics.rmse(y, unseen), hint, mistakes)


def _ridge_rmses(X: Array, y: Array, alpha: float, train: Array, test: Array) -> Array:
    """Give the RMSE of ridge regression for each pair of training and test row numbers."""
    errors = []
    for fitted, scored in zip(train, test, strict=True):
        model = Ridge(alpha).fit(X[fitted], y[fitted])
        errors.append(metrics.rmse(y[scored], model.predict(X[scored])))
    return np.array(errors)


def median_rmse(answer: Callable[..., Any]) -> None:
    """Check one point of a learning curve."""
    cases = [(8, 12, [0, 1, 2, 3, 4]), (15, 6, [7, 3, 11, 20]), (10, 10, [5, 6, 9]), (23, 7, [2])]
    for rng, (n_train, n_test, seeds) in zip(trials(4), cases, strict=True):
        X, alpha = rng.normal(size=(30, 2)) * [1, 4], rng.uniform(1, 5)
        y = X @ [2.0, -0.5] + rng.normal(0, 1.5, 30)
        found = answer(Ridge(alpha=alpha), X, y, n_train, n_test, seeds)
        orders = np.array([np.random.default_rng(seed).permutation(30) for seed in seeds])
        test, train, _ = np.split(orders, [n_test, n_test + n_train], axis=1)
        first, following, _ = np.split(orders, [n_train, n_train + n_test], axis=1)
        wrong_rows = {
            "You scored the training rows. Score the test rows.": (X, train, train),
            "Your training rows include test rows, which is leakage.": (X, first, test),
            "You fitted to all the other rows. Use only n_train.": (X, orders[:, n_test:], test),
            "Take the test rows first, and the training rows after them.": (X, first, following),
            "You scaled X before the split, which is leakage.": (X / X.std(axis=0), train, test),
        }
        errors = _ridge_rmses(X, y, alpha, train, test)
        mistakes = {
            "You returned the mean of the RMSEs. Return their median.": errors.mean(),
            "You used the MSE. Take its square root.": np.median(errors**2),
        } | {
            hint: np.median(_ridge_rmses(inputs, y, alpha, fitted, scored))
            for hint, (inputs, fitted, scored) in wrong_rows.items()
        }
        hint = "Make a new generator for each seed, and fit the given model again for each split."
        compare(found, np.median(errors), hint, mistakes)
