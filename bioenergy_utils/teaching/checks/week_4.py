"""Data and checks for the assignment of week 4, on a network for the methane yield."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression

from ... import metrics
from ..._checks import Array
from ...models import NeuralNetwork
from ..answers import compare, require, trials
from ..plain_network import gradient, loss, predict

_INPUTS = ["lignin", "protein", "fat"]
_PARTS = {"training": 60, "validation": 30, "test": 90}
_STARTS = 20


class _Study(NamedTuple):
    samples: pd.DataFrame
    start: Array


def _make_data(rng: np.random.Generator) -> _Study:
    count = sum(_PARTS.values())
    lignin, protein, fat = rng.uniform([2, 4, 1], [20, 20, 6], (count, 3)).round(1).T
    # The share of the S-shaped part decides whether a network can gain on a linear model.
    curved, middle = rng.uniform(0.1, 1), rng.uniform(7, 9)
    fall = curved * np.tanh((lignin - middle) / 2) + (1 - curved) * (lignin - 11) / 7
    methane = rng.uniform(250, 290) - rng.uniform(60, 85) * fall + 1.5 * protein + 5 * fat
    methane += rng.normal(0, rng.uniform(12, 22), count)
    samples = pd.DataFrame({"lignin": lignin, "protein": protein, "fat": fat})
    samples["methane"] = methane.round(1)
    samples["part"] = np.repeat(list(_PARTS), list(_PARTS.values()))
    return _Study(samples, rng.normal(0, 0.5, 11).round(2))


def _rows(data: _Study, part: str) -> tuple[Array, Array]:
    rows = data.samples[data.samples["part"] == part]
    return rows[_INPUTS].to_numpy(), rows["methane"].to_numpy()


def _slopes(function: Callable[[Array], Array], size: int) -> Array:
    """Differentiate at zero by finite differences. Give a column for each argument."""
    return np.column_stack([function(d) - function(-d) for d in 1e-6 * np.eye(size)]) / 2e-6


def methane_baselines(data: _Study, mean_rmse: Any, linear_rmse: Any) -> None:
    """Check the test RMSE of the training mean and of the linear model."""
    (X, y), (X_test, y_test) = _rows(data, "training"), _rows(data, "test")
    right = np.sqrt(np.mean((y.mean() - y_test) ** 2))
    mistakes = {"Predict the mean of the training rows, not that of the test rows.": y_test.std()}
    compare(mean_rmse, right, "mean_rmse is wrong. Score the test rows.", mistakes, decimals=2)
    model = LinearRegression().fit(X, y)
    mistakes = {"You scored the training rows.": metrics.rmse(y, model.predict(X))}
    hint = "linear_rmse is wrong. Fit to the training rows only, and score the test rows."
    compare(linear_rmse, metrics.rmse(y_test, model.predict(X_test)), hint, mistakes, decimals=2)


def narrow_range(data: _Study, whole_r2: Any, narrow_r2: Any, narrow_rmse: Any) -> None:
    """Check the scores of the linear model on all the test rows, and on those rich in lignin."""
    X, y = _rows(data, "test")
    predicted = LinearRegression().fit(*_rows(data, "training")).predict(X)
    advice = "Use 1 − SSE/SST, with the mean of the rows that you score."
    compare(whole_r2, metrics.r2(y, predicted), f"whole_r2 is wrong. {advice}", decimals=3)
    woody = X[:, 0] >= 12
    y, predicted = y[woody], predicted[woody]
    mistakes = {
        f"narrow_r2 is a squared correlation. {advice}": np.corrcoef(y, predicted)[0, 1] ** 2
    }
    hint = "narrow_r2 is wrong. Keep the test rows with at least 12 % of lignin, and do not refit."
    compare(narrow_r2, metrics.r2(y, predicted), hint, mistakes, decimals=3)
    hint = "narrow_rmse is wrong. Use the same rows as for narrow_r2."
    compare(narrow_rmse, metrics.rmse(y, predicted), hint, decimals=2)


def input_slopes(data: _Study, answer: Callable[..., Any]) -> None:
    """Check the derivatives of a network's predictions with respect to its inputs."""
    shapes = [(5, 3, 2), (4, 1, 3), (1, 2, 4), (3, 3, 3), (6, 4, 1)]
    for rng, (rows, inputs, units) in zip(trials(), shapes, strict=True):
        theta, X = rng.normal(0, 0.8, units * (inputs + 2) + 1), rng.normal(size=(rows, inputs))
        right = _slopes(lambda d, theta=theta, X=X: predict(theta, X + d), inputs)  # type: ignore[misc]
        hint = "The slopes are wrong. Follow each input through every hidden unit to the output."
        compare(answer(theta, X), right, hint, atol=1e-6)


def two_steps(data: _Study, before: Any, after_descent: Any, after_damped: Any) -> None:
    """Check the loss at the start, and after one step of each of two methods."""
    X, y = ((each - each.mean(axis=0)) / each.std(axis=0) for each in _rows(data, "training"))
    start = data.start
    hint = "loss_before is wrong. Standardise X and y with the training rows only."
    compare(before, loss(start, X, y), hint, decimals=4)
    g = gradient(start, X, y)
    mistakes = {"Your step goes uphill. Subtract the gradient.": loss(start + 0.1 * g, X, y)}
    hint = "loss_descent is wrong. Take one step from start, with a learning rate of 0.1."
    compare(after_descent, loss(start - 0.1 * g, X, y), hint, mistakes, decimals=4)
    J, damping = _slopes(lambda d: predict(start + d, X), len(start)), 0.1 * np.eye(len(start))
    right, undivided = (
        loss(start - np.linalg.solve(J.T @ J / n + damping, g), X, y) for n in [len(y), 1]
    )
    uphill = loss(start + np.linalg.solve(J.T @ J / len(y) + damping, g), X, y)
    mistakes = {
        "Divide the product of the two Jacobians by the number of rows.": undivided,
        "Your damped step has the wrong sign. Add the result of damped_step to start.": uphill,
    }
    hint = "loss_damped is wrong. Take one step from start, with a damping of 0.1."
    compare(after_damped, right, hint, mistakes, decimals=4)


def twenty_starts(data: _Study, predictions: Any, chosen: Any, lowest: Any) -> None:
    """Check that the networks follow the recipe, and that the scores follow from them."""
    X, y = data.samples[_INPUTS].to_numpy(), data.samples["methane"].to_numpy()
    table = np.asarray(predictions, dtype=float)
    hint = f"predictions needs a row for each of the {_STARTS} starts, and {len(y)} columns."
    require(table.shape == (_STARTS, len(y)), hint)
    network = NeuralNetwork(8, alpha=0, n_restarts=_STARTS, random_state=0)
    ours = network.fit(*_rows(data, "training"), *_rows(data, "validation")).predict_restarts(X)
    # A training can end elsewhere on another processor, so only most of the starts must agree.
    hint = (
        "These networks do not follow step 1. Check the settings, and the rows that fit is given."
    )
    require(np.median(np.abs(table - ours).mean(axis=1)) < 0.5, hint)
    validation, test = (
        metrics.rmse(y[rows], table[:, rows])
        for rows in [(data.samples["part"] == part).to_numpy() for part in ["validation", "test"]]
    )
    mistakes = {
        "Choose the start on the validation rows, not on the test rows.": test.min(),
        "chosen_rmse is the validation RMSE. Give the test RMSE of that start.": validation.min(),
    }
    hint = "chosen_rmse is not the test RMSE of the start with the lowest validation RMSE."
    compare(chosen, test[validation.argmin()], hint, mistakes, decimals=2)
    compare(lowest, test.min(), "lowest_rmse is not the lowest of the test RMSEs.", decimals=2)
