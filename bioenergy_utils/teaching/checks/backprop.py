"""Checks for the backpropagation tutorial."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import approx_fprime
from scipy.special import expit

from ..._checks import Array
from ...metrics import rmse
from ..answers import compare, trials
from ..plain_network import descend, predict


def by_hand(answer: float) -> None:
    """Check the derivative for w, with x = 2, y = 1, w = 0.5, b = -0.5, v = 3 and c = 0.5."""
    x, v, h = 2, 3, np.tanh(0.5)
    error = v * h + 0.5 - 1
    right = error * v * (1 - h**2) * x
    mistakes = {
        "That is the derivative for the bias b. What does w multiply?": right / x,
        "The chain rule also needs the derivative of tanh.": error * v * x,
        "The chain rule also needs the derivative of ŷ with respect to h.": right / v,
        "The error e is the prediction minus the target.": -right,
        "The derivative of tanh is 1 - h², and not 1 - z².": error * v * (1 - 0.5**2) * x,
    }
    hint = "First compute z, h, ŷ and e, and keep at least three decimal places in each."
    compare(answer, right, hint, mistakes, decimals=2)


def patience(answer: Callable[..., Any]) -> None:
    """Check which iteration early stopping keeps."""
    # No error is a whole number, so that it cannot be mistaken for the number of an iteration.
    uneven = np.array([9.1, 7.1, 7.5, 6.1, 6.4, 6.2, 5.1, 5.5, 5.6, 5.7, 5.8, 4.1])
    cases = [(uneven, wait) for wait in (2, 1, 3, 20)]
    cases += [(np.arange(1.5, 5), 2), (np.array([5.5, 4.5, 4.5, 4.5, 3.5]), 2)]
    cases.append((np.array([1.5]), 1))
    for rng in trials():
        cases.append((rng.uniform(1, 4, 15) - np.arange(15) / 15, int(rng.integers(1, 6))))
    for errors, wait in cases:
        minima = np.flatnonzero(np.diff(np.minimum.accumulate(errors), prepend=np.inf) < 0)
        gaps = np.diff(minima, append=np.inf)
        kept, kept_later = minima[np.argmax(gaps > wait)], minima[np.argmax(gaps > wait + 1)]
        mistakes = {
            "Training ends at that iteration. Which iteration's weights are kept?": kept + wait,
            "Training ends before it reaches that iteration.": errors.argmin(),
            "Return the number of the iteration, and not its error.": errors[kept],
            "Your training waits one iteration too long before it ends.": kept_later,
        }
        hint = (
            "Store the best iteration so far, and count the iterations after it. "
            "An equal error is not an improvement."
        )
        compare(answer(errors, wait), kept, hint, mistakes)


def _logistic_loss(theta: Array, X: Array, y: Array) -> float:
    return np.mean((expit(predict(theta, X)) - y) ** 2) / 2


def logistic_output(answer: Callable[..., Any]) -> None:
    """Check the gradient of a network with a logistic output, against finite differences."""
    shapes = [(6, 2, 3), (5, 1, 2), (4, 3, 1), (7, 2, 2), (1, 1, 4)]
    for rng, (rows, inputs, units) in zip(trials(), shapes, strict=True):
        X, y = rng.normal(size=(rows, inputs)), rng.uniform(size=rows)
        theta = rng.normal(size=units * (inputs + 2) + 1)
        a, jacobian = predict(theta, X), approx_fprime(theta, partial(predict, X=X))
        jacobian = jacobian.reshape(rows, -1) / rows
        right = approx_fprime(theta, partial(_logistic_loss, X=X, y=y))
        mistakes = {
            "Multiply also by the derivative of the logistic function.": (expit(a) - y) @ jacobian,
            "That is the gradient for a linear output.": (a - y) @ jacobian,
            "The loss is a mean over the rows, and not a sum.": rows * right,
            "The error e is the prediction minus the target.": -right,
        }
        hint = "Compare your gradient with finite differences, to see which entries are wrong."
        compare(answer(theta, X, y), right, hint, mistakes, atol=1e-6)


def _training_errors(
    X: Array, y: Array, parts: list[Array], start: Array, scaling_rows: Array, ddof: int = 0
) -> list[Any]:
    """Return the RMSE at each iteration on the training, validation and test rows."""
    inputs = (X - X[scaling_rows].mean(axis=0)) / X[scaling_rows].std(axis=0, ddof=ddof)
    mean, spread = y[scaling_rows].mean(), y[scaling_rows].std(ddof=ddof)
    path = descend(start, inputs[parts[0]], (y[parts[0]] - mean) / spread, 0.1, 0.9, 300)
    predictions = mean + spread * np.array([predict(theta, inputs) for theta in path])
    return [rmse(y[rows], predictions[:, rows]) for rows in parts]


def hydrogen_estimate(answer: Callable[..., Any]) -> None:
    """Check the test RMSE of a network that is standardised, trained and stopped early."""
    # The noisy tables stop early. On the smooth table without noise, training helps until the end.
    tables = [(2, 8, 1.0), (1, 30, 0.0), (3, 8, 0.5)]
    for rng, (inputs, length, noise) in zip(trials(3), tables, strict=True):
        X = rng.normal(50, 10, (36, inputs)) / np.arange(1, inputs + 1)
        y = 5 + 2 * np.sin(X[:, 0] / length) + rng.normal(0, noise, 36)
        parts = np.split(rng.permutation(36), [14, 24])
        start = rng.normal(0, 0.5, 3 * (inputs + 2) + 1)
        given = answer(X, y, *parts, start)

        _, validation, test = _training_errors(X, y, parts, start, parts[0])
        kept = validation.argmin()
        mistakes = {
            "That is the RMSE of the last iteration. Use early stopping.": test[-1],
            "Choose the iteration on the validation rows, and not on the test rows.": test.min(),
            "That is the RMSE of the validation rows. Score the test rows.": validation[kept],
            "Convert the result back to the units of y.": test[kept] / y[parts[0]].std(),
        }
        for advice, rows, ddof in [
            ("Take the means and standard deviations from the training rows.", np.arange(36), 0),
            ("Use np.std for the standard deviation. It divides by n, not by n - 1.", parts[0], 1),
        ]:
            _, other_validation, other_test = _training_errors(X, y, parts, start, rows, ddof)
            mistakes[advice] = other_test[other_validation.argmin()]
        hint = (
            "Standardise each input and the target, both with the training rows only. "
            "Then check the settings of descend."
        )
        compare(given, test[kept], hint, mistakes, rtol=1e-5)
