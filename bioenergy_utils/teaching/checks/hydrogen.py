"""Checks for the hydrogen replication."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import datasets
from ...studies.hydrogen import INPUTS, svr
from ..answers import compare


def error_ratio(answer: Callable[..., Any]) -> None:
    """Check the ratio of two RMSEs, found from R² on the same runs."""
    for first, second in [(0.95, 0.8), (0.4, 0.7)]:
        right = np.sqrt((1 - first) / (1 - second))
        mistakes = {
            "That is the ratio of the squared errors.": right**2,
            "That is the second model's RMSE over the first's.": 1 / right,
            "R² is the share explained. The error is in what is left.": np.sqrt(first / second),
        }
        compare(answer(first, second), right, "Solve R² = 1 - MSE / variance for MSE.", mistakes)


def familiar_share(answer: Callable[..., Any]) -> None:
    """Check the share of test runs whose feedstock is also among the training runs."""
    names = np.array(list("aaabbbccdde"))
    train, test = np.array([0, 3, 4, 5, 10]), np.array([1, 2, 6, 7, 8, 9])
    mistakes = {
        "That is the share whose feedstock is new.": 4 / 6,
        "That counts the runs. Give their share.": 2,
        "Give a share from 0 to 1, not a percentage.": 100 * 2 / 6,
        "That is the share of the training runs. Ask it of the test runs.": 1 / 5,
    }
    hint = "For each test run, ask whether its name is among the training names."
    compare(answer(names, train, test), 2 / 6, hint, mistakes)
    mistake = {"Count runs, not feedstocks.": 1 / 2}
    compare(answer(names, train, test[:3]), 2 / 3, hint, mistake)


def slope_at_mean(answer: Callable[..., Any]) -> None:
    """Check the slopes of a polynomial SVR at the mean run, against central differences."""
    runs = datasets.load("simulated_hydrogen")
    pipeline = svr("poly", C=2, epsilon=1, gamma=0.1, coef0=1.5, degree=3)
    model = pipeline.fit(runs[INPUTS].to_numpy(), runs["H2"])[-1]
    steps = 1e-4 * np.eye(len(INPUTS))
    right = (model.predict(steps) - model.predict(-steps)) / 2e-4
    mistakes = {
        "Those are the weights w. The slopes are a multiple of them.": right / (3 * 0.1 * 1.5**2),
        "The chain rule also brings down the factor in front of the dot product.": right / 0.1,
        "Differentiating a power lowers it by one.": right * 1.5,
        "Differentiating a power brings the exponent down.": right / 3,
    }
    compare(answer(model), right, "Differentiate one kernel term, then put x = 0.", mistakes)
