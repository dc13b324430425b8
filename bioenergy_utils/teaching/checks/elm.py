"""Checks for the tutorial on the extreme learning machine."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from ..._checks import Array
from ...metrics import rmse
from ...models import ELM
from ..answers import compare, trials

_PENALTIES = [0.0001, 0.001, 0.01, 0.1, 1]


def _ridge_problems() -> Iterator[tuple[Array, Array, float]]:
    """Give hidden layers with fewer, as many and more units than rows, targets and a penalty."""
    shapes, penalties = [(7, 4), (5, 5), (4, 9), (6, 1), (8, 3)], [0.3, 0.02, 2.5, 0.7, 0.001]
    for rng, shape, alpha in zip(trials(), shapes, penalties, strict=True):
        yield rng.random(shape), rng.uniform(15, 25, shape[0]), alpha


def _ridge(H: Array, y: Array, alpha: float) -> Array:
    return Ridge(alpha, fit_intercept=False, solver="svd").fit(H, y).coef_


def forward_pass(answer: Callable[..., Any]) -> None:
    """Check the predictions of an ELM whose weights are given."""
    sizes = [(5, 2, 3), (4, 4, 4), (1, 3, 6), (6, 1, 2), (3, 5, 1)]
    for rng, (rows, inputs, units) in zip(trials(), sizes, strict=True):
        shapes = [(rows, inputs), (inputs, units), (units,), (units,)]
        X, W, b, beta = (rng.uniform(-1, 1, shape) for shape in shapes)
        hidden = expit(X @ W + b)
        mistakes = {
            "Add the bias before you apply the logistic function.": (expit(X @ W) + b) @ beta,
            "The biases are missing.": expit(X @ W) @ beta,
            "That is linear in X. Apply the logistic function in each unit.": (X @ W + b) @ beta,
            "Do not apply the logistic function to the final sum.": expit(hidden @ beta),
            "That is the hidden layer. Now form the weighted sum of its units.": hidden,
        }
        hint = "Compute H with equation (1), and then multiply it by the output weights."
        compare(answer(X, W, b, beta), hidden @ beta, hint, mistakes)


def ridge_equations(answer: Callable[..., Any]) -> None:
    """Check ridge weights against scikit-learn's."""
    for H, y, alpha in _ridge_problems():
        everywhere = np.linalg.pinv(H.T @ H + alpha) @ H.T @ y
        mistakes = {
            "The penalty has no effect in your result.": np.linalg.pinv(H) @ y,
            "You added alpha to every entry of the matrix. In equation j, which output weight "
            "does alpha multiply?": everywhere,
            "Both terms of the derivative have a factor 2, which cancels.": _ridge(H, y, 2 * alpha),
            "The weights are squared in the penalty, but alpha is not.": _ridge(H, y, alpha**2),
        }
        hint = "The penalty adds one term to each of the normal equations."
        compare(answer(H, y, alpha), _ridge(H, y, alpha), hint, mistakes)


def leave_one_out(answer: Callable[..., Any]) -> None:
    """Check the leave-one-out formula against fits that really leave out each row."""
    for H, y, alpha in _ridge_problems():
        found = answer(H, y, alpha)
        left_out = cross_val_predict(Ridge(alpha, fit_intercept=False), H, y, cv=LeaveOneOut())
        fitted = H @ _ridge(H, y, alpha)
        mistakes = {
            "Those are the training residuals. Each row still affects its own fit.": y - fitted,
            "The sign is reversed. A residual is measured minus predicted.": left_out - y,
            "Those are the predictions. Return the residuals.": left_out,
        }
        hint = "Compute A from U and the filter factors. Then collect the terms in y - q."
        compare(found, y - left_out, hint, mistakes)


def _errors_by_penalty(H: Array, y: Array, fitted: Array, scored: Array) -> Array:
    """Fit the output weights to some rows, and return the RMSE on others for each penalty."""
    copies = np.tile(y[fitted, None], len(_PENALTIES))  # Ridge takes one penalty for each target
    model = Ridge(np.array(_PENALTIES), fit_intercept=False).fit(H[fitted], copies)
    return np.asarray(rmse(y[scored], model.predict(H[scored]).T))


def learning_curve(answer: Callable[..., Any]) -> None:
    """Check the test RMSE of a ridge ELM whose penalty is chosen on validation rows."""
    # The noise and the curvature vary, so that different tables need different penalties.
    cases = [(20, 1.0, 1), (40, 0.0, 3), (14, 6.0, 0), (31, 0.3, 1), (24, 3.0, 0), (18, 9.0, 0)]
    for seed, (rng, (size, noise, curvature)) in enumerate(zip(trials(6), cases, strict=True), 1):
        X = rng.normal([48, 6, 40], [6, 1, 5], (size + 20, 3))
        y = X @ [0.3, 1.0, -0.05] + curvature * (X[:, 1] - 6) ** 2 + rng.normal(0, noise, len(X))
        train, test = np.split(rng.permutation(len(X)), [size])
        found = answer(X, y, train, test, seed)

        fitting, validation = np.split(train, [3 * size // 4])
        H, H_from_all_rows = (
            ELM(50, alpha=1, random_state=seed).fit(X[rows], y[rows]).hidden_layer(X)
            for rows in (train, slice(None))
        )
        best = _errors_by_penalty(H, y, fitting, validation).argmin()
        errors = _errors_by_penalty(H, y, train, test)
        without_refit = _errors_by_penalty(H, y, fitting, test)
        best_from_all_rows = _errors_by_penalty(H_from_all_rows, y, fitting, validation).argmin()
        from_all_rows = _errors_by_penalty(H_from_all_rows, y, train, test)[best_from_all_rows]
        other_penalty = (
            "You used another penalty. Choose the one with the lowest RMSE on the validation "
            "rows, and not on the fitted rows or the test rows."
        )
        mistakes = {
            "After you choose the penalty, fit again to all training rows.": without_refit[best],
            "Scale the inputs with the training rows only.": from_all_rows,
        }
        is_other_penalty = isinstance(found, float) and np.isclose(found, errors, rtol=1e-5).any()
        hint = "Use 50 units and the given seed, and return the RMSE on the test rows."
        compare(
            found, errors[best], other_penalty if is_other_penalty else hint, mistakes, rtol=1e-5
        )
