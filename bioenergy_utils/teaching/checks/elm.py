"""Checks for the tutorial on the extreme learning machine."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from ..._checks import Array
from ..answers import compare


def _layer_and_targets() -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    return rng.random((7, 4)), rng.uniform(15, 25, 7)


def forward_pass(answer: Callable[..., Any]) -> None:
    """Check the predictions of a machine whose weights are given."""
    rng = np.random.default_rng(0)
    X, W, b, beta = (rng.uniform(-1, 1, shape) for shape in [(5, 2), (2, 3), (3,), (3,)])
    hidden = expit(X @ W + b)
    mistakes = {
        "The bias belongs inside the step.": (expit(X @ W) + b) @ beta,
        "The biases are missing.": expit(X @ W) @ beta,
        "That is linear in X. Pass each unit's sum through the step.": (X @ W + b) @ beta,
        "The output is a plain sum, with no step after it.": expit(hidden @ beta),
        "That is the hidden layer. Now combine its units.": hidden,
    }
    compare(answer(X, W, b, beta), hidden @ beta, "Make H first, then weigh its columns.", mistakes)


def ridge_equations(answer: Callable[..., Any]) -> None:
    """Check ridge weights against scikit-learn's."""
    (H, y), alpha = _layer_and_targets(), 0.3

    def weights(penalty: float) -> Array:
        return Ridge(penalty, fit_intercept=False).fit(H, y).coef_

    mistakes = {
        "The penalty has had no effect.": weights(0),
        "You added alpha to every entry. Which entries does the derivative touch?": np.linalg.solve(
            H.T @ H + alpha, H.T @ y
        ),
        "Both terms of the derivative have a factor of 2, which cancels.": weights(2 * alpha),
        "The weights are squared in the penalty, but alpha is not.": weights(alpha**2),
    }
    hint = "The penalty adds one term to each of the normal equations."
    compare(answer(H, y, alpha), weights(alpha), hint, mistakes)


def leave_one_out(answer: Callable[..., Any]) -> None:
    """Check the leave-one-out shortcut against real refits."""
    (H, y), model = _layer_and_targets(), Ridge(0.3, fit_intercept=False)
    left_out = cross_val_predict(model, H, y, cv=LeaveOneOut())
    fitted = model.fit(H, y).predict(H)
    mistakes = {
        "Those are the training errors. Each row still has a say in its own fit.": y - fitted,
        "The sign is reversed: take measured minus predicted.": left_out - y,
        "Those are the predictions. Return their errors.": left_out,
    }
    hint = "Build A from U and the filter factors, then collect the terms in y - q."
    compare(answer(H, y, model.alpha), y - left_out, hint, mistakes)
