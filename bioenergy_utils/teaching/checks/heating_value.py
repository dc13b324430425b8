"""Checks for the heating-value replication."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import metrics
from ..._checks import Array
from ..answers import compare, trials

_TASK_SEEDS = 30


def _fuels(rng: np.random.Generator) -> tuple[Array, Array]:
    """Simulate measured heating values, and predictions with errors of both signs and of zero."""
    measured = rng.permutation(np.linspace(12, rng.uniform(25, 35), rng.integers(4, 9)))
    errors = rng.uniform(0.5, 3, len(measured))
    errors[:2] *= [0, -1]
    return measured, measured - errors


def aare(answer: Callable[..., Any]) -> None:
    """Check the paper's Eq. 21."""
    for rng in trials():
        measured, predicted = _fuels(rng)
        right = metrics.mape(measured, predicted)
        signed = metrics.percent_error(measured, predicted).mean()
        mistakes = {
            "Your result is a fraction. The AARE is in per cent.": right / 100,
            "Divide by the measured values, not the predicted.": metrics.mape(predicted, measured),
            "Errors of opposite sign cancel in your result.": signed,
            "Errors of opposite sign must not cancel.": -signed,
            "Your result is a sum. Divide it by the number of rows.": right * len(measured),
        }
        hint = "Divide the size of each error by its own measured value, and then take the mean."
        compare(answer(measured, predicted), right, hint, mistakes)


def hidden_spread(answer: Callable[..., Any]) -> None:
    """Check the standard deviation of the measurements that an MSE and an R imply."""
    hint = "Write R² in terms of the MSE and the variance of the measured values, and solve."
    for rng in trials():
        measured, predicted = _fuels(rng)
        mse, r = metrics.mse(measured, predicted), metrics.root_r2(measured, predicted)
        mistakes = {
            "Your result is the variance. Take its square root.": measured.var(),
            "R is a square root, so square it first.": np.sqrt(mse / (1 - r)),
            "Your result is the RMSE, which describes the errors.": np.sqrt(mse),
        }
        compare(answer(mse, r), measured.std(), hint, mistakes)
    # A model that always predicts the mean has R = 0.
    compare(answer(6.25, 0.0), 2.5, hint)


def without_vm(answer: Callable[..., Any]) -> None:
    """Check a linear model in FC, VM and ash, rewritten without VM."""
    models = [rng.normal(0, [3, 0.3, 0.3, 0.3]).tolist() for rng in trials()]
    for intercept, fc, vm, ash in [*models, [2.0, 0.33, 0.0, -0.03]]:
        # The predictions for pure VM, FC and ash determine the new model.
        pure_vm, pure_fc, pure_ash = intercept + 100 * np.array([vm, fc, ash])
        weights = [(pure_fc - pure_vm) / 100, (pure_ash - pure_vm) / 100]
        mistakes = {
            "You removed the VM term. Substitute for VM instead.": [intercept, fc, ash],
            "The weights are correct, but the intercept must change too.": [intercept, *weights],
            "FC, VM and ash are in per cent, so they sum to 100.": [intercept + vm, *weights],
            "More FC or ash means less VM. Check the signs.": [pure_vm, fc + vm, ash + vm],
        }
        hint = "Write VM in terms of FC and ash, substitute it, and collect the terms."
        compare(answer(intercept, fc, vm, ash), [pure_vm, *weights], hint, mistakes)


def _split_errors(X: Array, y: Array, by_formula: Array, n_train: int) -> dict[str, Array]:
    """Give the RMSEs on each of the task's splits, with those that the usual mistakes produce."""
    design, n_test, lines = np.column_stack([np.ones(len(y)), X]), len(y) // 4, []

    def error(fitted: Any, scored: Any) -> float:
        weights = np.linalg.lstsq(design[fitted], y[fitted])[0]
        return float(np.sqrt(np.mean((y - design @ weights)[scored] ** 2)))

    for rng in trials(_TASK_SEEDS):
        test, rest = np.split(rng.permutation(len(y)), [n_test])
        train = rest[:n_train]
        formula = np.sqrt(np.mean((y - by_formula)[test] ** 2))
        leaked = np.concatenate([test, rest])[:n_train]
        others = [error(train, train), error(rest, test), error(leaked, test)]
        lines.append([formula, error(train, test), *others])
    names = ["formula", "model", "on training rows", "all other rows", "leaked"]
    return dict(zip(names, np.transpose(lines), strict=True))


def excess_error(answer: Callable[..., Any]) -> None:
    """Check the median of a linear model's test RMSE minus a formula's, on simulated tables."""
    shapes = [(42, 1, 6), (61, 3, 12), (50, 2, 25), (35, 4, 27)]
    for rng, (n_rows, n_inputs, n_train) in zip(trials(len(shapes)), shapes, strict=True):
        X = rng.uniform(0, 50, (n_rows, n_inputs))
        true = 5 + X @ rng.uniform(-0.1, 0.4, n_inputs)
        y, by_formula = true + rng.normal(0, [[1.0], [0.6]], (2, n_rows))
        errors = _split_errors(X, y, by_formula, n_train)
        excess = {name: each - errors["formula"] for name, each in errors.items()}
        right, model = np.median(excess["model"]), np.median(errors["model"])
        wrong = {
            "Subtract the formula's RMSE from the model's, and not the reverse.": -right,
            "Return the median of the differences, and not their mean.": excess["model"].mean(),
            "Subtract the formula's RMSE on each split.": model,
            "Subtract on each split first, and then take the median.": (
                model - np.median(errors["formula"])
            ),
            "Score the formula on the same test rows as the model.": (
                model - metrics.rmse(y, by_formula)
            ),
            "Score the model on the test rows.": np.median(excess["on training rows"]),
            "Fit the model to `n_train` rows only.": np.median(excess["all other rows"]),
            "Your training rows include test rows.": np.median(excess["leaked"]),
        }
        hint = f"Use the seeds 0 to {_TASK_SEEDS - 1}, and take the test rows first in each order."
        compare(answer(X, y, by_formula, n_train), right, hint, wrong, atol=1e-6)
