"""Checks for the hydrochar field test."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ..answers import compare


def leaked_share(answer: Callable[..., Any]) -> None:
    """Check the share of test runs whose group is also in training."""
    groups = np.array([0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4])
    train, test = np.array([0, 4, 8, 9, 10]), np.array([1, 2, 3, 5, 6, 7])
    mistakes: dict[str, Any] = {
        "That is the share of the training runs. Ask it of the test runs.": 2 / 5,
        "That is the share whose group is new.": 2 / 6,
        "Give a share from 0 to 1.": 400 / 6,
        "Compare the rows' groups, not their positions.": 0,
    }
    hint = "Look up each test run's group among the training runs' groups."
    compare(answer(groups, train, test), 4 / 6, hint, mistakes)


def after_one_run(answer: Callable[..., Any]) -> None:
    """Check the errors that remain once each feedstock's first error is taken off."""
    errors = pd.Series([5.0, 7.0, -3.0, 2.0, -4.0, 9.0])
    groups = pd.Series(["a", "a", "b", "a", "b", "c"])
    mistakes: dict[str, Any] = {
        "The first run of each feedstock was measured, so it is no test. Leave it out.": [
            0,
            2,
            0,
            -3,
            -1,
            0,
        ],
        "The mean error uses runs that you have not made yet. Use the first alone.": [
            7 / 3,
            -8 / 3,
            -0.5,
        ],
    }
    compare(
        answer(errors, groups), [2, -3, -1], "Subtract the first error of each group.", mistakes
    )
