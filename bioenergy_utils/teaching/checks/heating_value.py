"""Checks for the heating-value replication."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import metrics
from ..answers import compare

_MEASURED, _PREDICTED = np.array([12.0, 18.0, 20.0, 30.0]), np.array([15.0, 19.0, 24.0, 29.0])


def aare(answer: Callable[..., Any]) -> None:
    """Check the paper's Equation 21."""
    right = metrics.mape(_MEASURED, _PREDICTED)
    signed = metrics.percent_error(_MEASURED, _PREDICTED).mean()
    mistakes = {
        "That is a fraction. AARE is in per cent.": right / 100,
        "Divide by the measured values, not the predicted.": metrics.mape(_PREDICTED, _MEASURED),
        "Errors of opposite sign cancel in yours.": signed,
        "Errors of opposite sign must not cancel.": -signed,
    }
    compare(answer(_MEASURED, _PREDICTED), right, "Divide row by row, then average.", mistakes)


def hidden_spread(answer: Callable[..., Any]) -> None:
    """Check the standard deviation of the measurements that an MSE and an R imply."""
    mse, r = metrics.mse(_MEASURED, _PREDICTED), metrics.root_r2(_MEASURED, _PREDICTED)
    mistakes = {
        "That is the variance.": _MEASURED.var(),
        "R is a square root. Square it first.": np.sqrt(mse / (1 - r)),
        "That is the RMSE, the spread of the errors.": np.sqrt(mse),
    }
    hint = "Write R² with the MSE and the variance of the measurements, and solve."
    compare(answer(mse, r), _MEASURED.std(), hint, mistakes)


def without_vm(answer: Callable[..., Any]) -> None:
    """Check a plane in FC, VM and ash, rewritten without VM."""
    intercept, fc, vm, ash = 2.0, 0.33, 0.14, -0.03
    right = [intercept + 100 * vm, fc - vm, ash - vm]
    mistakes = {
        "You dropped the VM term. Substitute for VM instead.": [intercept, fc, ash],
        "The weights are right. Where did the 100 go?": [intercept, *right[1:]],
        "The shares are per cent: they sum to 100, not 1.": [intercept + vm, *right[1:]],
        "More FC or ash means less VM. Check the signs.": [right[0], fc + vm, ash + vm],
    }
    compare(answer(intercept, fc, vm, ash), right, "Substitute, then collect terms.", mistakes)
