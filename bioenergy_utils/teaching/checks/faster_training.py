"""Checks for the tutorial on Newton's method, BFGS, Levenberg-Marquardt and cascade networks."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import approx_fprime

from ..._checks import Array
from ..answers import compare, trials
from ..plain_network import gradient, predict


def newton_by_hand(answer: float) -> None:
    """Check one step of Newton's method on the loss θ⁴ - 2θ, from θ = 1."""
    slope, curvature = 4 - 2, 12
    mistakes = {
        "That is the step s. Add it to θ.": -slope / curvature,
        "The step has a minus sign.": 1 + slope / curvature,
        "Divide the first derivative by the second derivative.": 1 - slope,
        "That is the exact minimum. One step does not reach it.": 0.5 ** (1 / 3),
        "Use the first and second derivatives, and not the loss itself.": 1 - (1 - 2) / slope,
    }
    hint = "With one weight, g is the first derivative and A is the second derivative."
    compare(answer, 1 - slope / curvature, hint, mistakes, decimals=2)


def _methane(theta: Array, days: Array) -> Array:
    return -theta[0] * np.expm1(-theta[1] * days)


def methane_curve(answer: Callable[..., Any]) -> None:
    """Check the Jacobian of a first-order methane curve, against finite differences."""
    for rng, rows in zip(trials(), (4, 3, 2, 6, 9), strict=True):
        theta = np.array([rng.uniform(150, 450), rng.uniform(0.05, 0.3)])
        days = np.append(0.0, np.sort(rng.uniform(1, 30, rows - 1)))
        right = approx_fprime(theta, partial(_methane, days=days), 1e-7)
        mistakes = {
            "The Jacobian has one row for each day, and one column for each weight.": right.T,
            "The first column is for m, and the second is for k.": right[:, ::-1],
            "Check the sign of the derivative with respect to k.": right * [1, -1],
            "The derivative with respect to k contains the factor m.": right / [1, theta[0]],
        }
        hint = "Differentiate the curve with respect to m, and then with respect to k."
        compare(answer(theta, days), right, hint, mistakes, atol=1e-5)


def _cascade_loss(weights: Array, X: Array, y: Array) -> float:
    theta, u = np.split(weights, [-X.shape[1]])
    return np.mean((predict(theta, X) + X @ u - y) ** 2) / 2


def cascade(answer: Callable[..., Any]) -> None:
    """Check the gradient of a cascade network, against finite differences."""
    shapes = [(6, 2, 3), (5, 1, 2), (4, 3, 1), (7, 2, 2), (1, 1, 4)]
    for rng, (rows, inputs, units) in zip(trials(), shapes, strict=True):
        X, y = rng.normal(size=(rows, inputs)), rng.normal(size=rows)
        theta, u = rng.normal(size=units * (inputs + 2) + 1), rng.normal(size=inputs)
        right = approx_fprime(np.append(theta, u), partial(_cascade_loss, X=X, y=y))
        plain, for_u = gradient(theta, X, y), right[-inputs:]
        forgot = "The direct connections change the errors, and so they change every derivative."
        mistakes = {
            forgot: np.append(plain, for_u),
            "The errors must include the term X @ u.": np.append(
                plain, (predict(theta, X) - y) @ X / rows
            ),
            "The loss is a mean over the rows, and not a sum.": rows * right,
            "Add the derivatives with respect to u at the end.": right[:-inputs],
        }
        hint = "Compute the errors of the cascade network first. Every derivative contains them."
        compare(answer(theta, u, X, y), right, hint, mistakes, atol=1e-5)


def _train(theta: Array, X: Array, y: Array, decay: float, iterations: int) -> Array:
    """Run Levenberg-Marquardt, with the penalty written as further errors of a least squares."""

    def errors(theta: Array) -> Array:
        return np.append((predict(theta, X) - y) / np.sqrt(len(y)), np.sqrt(decay) * theta)

    damping, identity = 0.01, np.eye(len(theta))
    for _ in range(iterations):
        # A tiny imaginary step gives derivatives that are exact to rounding error.
        jacobian = np.array([errors(theta + 1e-20j * row).imag * 1e20 for row in identity]).T
        design = np.vstack([jacobian, np.sqrt(damping) * identity])
        step = np.linalg.lstsq(design, np.append(-errors(theta), np.zeros(len(theta))))[0]
        if np.linalg.norm(errors(theta + step)) < np.linalg.norm(errors(theta)):
            theta, damping = theta + step, damping / 3
        else:
            damping *= 3
    return theta


def weight_decay(answer: Callable[..., Any]) -> None:
    """Check the predictions of a network that is trained by Levenberg-Marquardt with a penalty."""
    settings = [(2, 0.02, 8), (1, 0.0, 6), (3, 0.005, 10), (2, 0.1, 7), (1, 0.01, 1)]
    for rng, (inputs, decay, iterations) in zip(trials(), settings, strict=True):
        X = rng.normal(50, 10, (25, inputs)) / np.arange(1, inputs + 1)
        y = 19 + 3 * np.sin(X[:20, 0] / 6) + rng.normal(0, 0.5, 20)
        start = rng.normal(0, 0.5, 2 * (inputs + 2) + 1)
        given = answer(X[:20], y, X[20:], start, decay, iterations)

        variants = []
        for scaling_rows, penalty in [(X[:20], decay), (X, decay), (X[:20], 0.0)]:
            scaled = (X - scaling_rows.mean(axis=0)) / scaling_rows.std(axis=0)
            theta = _train(start, scaled[:20], (y - y.mean()) / y.std(), penalty, iterations)
            variants.append(y.mean() + y.std() * predict(theta, scaled[20:]))
        right, leaked, unpenalised = variants
        mistakes = {
            "Take the means and standard deviations from the training rows only.": leaked,
            "Your training does not use the weight decay.": unpenalised,
            "Convert the predictions back to the units of y.": (right - y.mean()) / y.std(),
        }
        hint = (
            "The weight decay appears in three places: the matrix, the gradient, and the test of "
            "whether a step succeeds. Reject a step that fails this test. Standardise X_new with "
            "the means and standard deviations of the training rows."
        )
        compare(given, right, hint, mistakes, rtol=1e-6)
