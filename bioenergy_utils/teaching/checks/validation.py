"""Checks for the validation tutorial."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, LeaveOneOut, cross_val_predict
from sklearn.preprocessing import MinMaxScaler

from ... import metrics
from ..answers import compare


def r2_from_rmse(answer: Callable[..., Any]) -> None:
    """Check R² from an RMSE and the spread of the measurements."""
    measured = np.array([15.0, 18.0, 19.0, 24.0])
    for predicted in ([16.0, 17.0, 21.0, 22.0], [20.0, 14.0, 23.0, 19.0]):
        rmse, right = metrics.rmse(measured, predicted), metrics.r2(measured, predicted)
        mistakes = {
            "R² compares squared errors with squared deviations.": 1 - rmse / measured.std(),
            "That is the share left unexplained. A perfect model should score 1.": 1 - right,
        }
        hint = "Write SSE in terms of the RMSE, and the denominator in terms of the SD."
        compare(answer(rmse, measured.std()), right, hint, mistakes)


def scale_test_rows(answer: Callable[..., Any]) -> None:
    """Check min-max scaling that learns from the training rows alone."""
    train = np.array([[44.0, 5.0], [48.0, 6.5], [52.0, 6.0]])
    test = np.array([[40.0, 5.5], [50.0, 7.0]])
    right, own, pooled = (
        MinMaxScaler().fit(rows).transform(test) for rows in (train, test, np.vstack([train, test]))
    )
    mistakes = {
        "You used the test rows' own range. The model learned another scale.": own,
        "The test rows helped to set the range, which is a leak.": pooled,
        "Each column needs its own range: use axis=0.": (test - train.min()) / np.ptp(train),
        "Do not clip: a test row may lie outside the training range.": right.clip(0, 1),
    }
    hint = "A column's lowest training value should become 0, and its highest 1."
    compare(answer(train, test), right, hint, mistakes)


def unseen_rmse(answer: Callable[..., Any]) -> None:
    """Check the pooled error of leaving out one group at a time."""
    rng, model = np.random.default_rng(0), LinearRegression()
    groups = rng.permutation(np.repeat(np.arange(4), [3, 4, 5, 8]))
    X = rng.normal(size=(20, 2))
    y = X @ [2.0, -1.0] + groups + rng.normal(0, 0.3, 20)
    unseen = cross_val_predict(model, X, y, groups=groups, cv=LeaveOneGroupOut())
    by_row = cross_val_predict(model, X, y, cv=LeaveOneOut())
    each = [metrics.rmse(y[groups == group], unseen[groups == group]) for group in range(4)]
    mistakes = {
        "The model saw the rows that it predicts.": metrics.rmse(y, model.fit(X, y).predict(X)),
        "You held out single rows. Hold out a whole group.": metrics.rmse(y, by_row),
        "That is the mean of the groups' RMSEs. Pool the predictions first.": np.mean(each),
        "That is the MSE. Take its root.": metrics.mse(y, unseen),
    }
    hint = "Predict each row once, with a model fitted on the other groups."
    compare(answer(LinearRegression(), X, y, groups), metrics.rmse(y, unseen), hint, mistakes)
