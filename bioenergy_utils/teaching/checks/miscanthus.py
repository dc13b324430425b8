"""Checks for the miscanthus replication."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import metrics
from ..._checks import Array
from ...importance import yoon_importance
from ..answers import compare, require, trials


def same_error(answer: Callable[..., Any]) -> None:
    """Check the R² that the same error gives on a table with another standard deviation."""
    cases = [(rng.uniform(0.1, 0.9), *rng.uniform(0.4, 4, 2)) for rng in trials()]
    for r2, sd, new_sd in [*cases, (0.0, 0.5, 2.0), (1.0, 2.0, 0.5), (-0.5, 3.0, 1.0)]:
        right = 1 - (np.sqrt(1 - r2) * sd / new_sd) ** 2
        mistakes = {
            "R² uses squares, and these are standard deviations.": 1 - (1 - r2) * sd / new_sd,
            "A larger standard deviation should give a higher R².": (
                1 - (1 - r2) * (new_sd / sd) ** 2
            ),
            "That is the share of the variance that the model does not explain.": 1 - right,
            "R² can be negative.": max(right, 0),
        }
        hint = "First find the RMSE on the first table. Then compute R² on the second."
        compare(answer(r2, sd, new_sd), right, hint, mistakes)


def yoon(answer: Callable[..., Any]) -> None:
    """Check the paper's Eq. 6."""
    for rng, shape in zip(trials(), [(2, 3), (11, 5), (4, 4), (1, 3), (3, 2)], strict=True):
        hidden, output = rng.normal(size=shape), rng.normal(size=shape[0])
        right, totals = yoon_importance(hidden.T, output).to_numpy(), output @ hidden
        mistakes = {
            "Add absolute values in the denominator, so that the signs cannot cancel.": (
                100 * totals / totals.sum()
            ),
            "Give the shares in per cent.": right / 100,
            "Keep the signs in the numerator.": np.abs(right),
        }
        hint = "Multiply the two weights on each path, and then add over the hidden units."
        compare(answer(hidden, output), right, hint, mistakes)


def chance_of_a_lead(answer: Callable[..., Any]) -> None:
    """Check how often the network that a small search selects has a test error below a baseline."""
    for rng, size in zip(trials(), [4, 10, 6, 1, 3], strict=True):
        validation, test = rng.uniform(0.5, 1.5, (2, 120))
        batches = [range(start, start + size) for start in range(0, len(test), size)]
        selected = [min(batch, key=lambda row: validation[row]) for batch in batches]
        # The last baseline equals one of the errors, which is then not below it. The others come
        # first, because two different mistakes can give the same share for one baseline.
        for baseline in [*rng.uniform(0.7, 1.3, 4), test[selected[0]]]:
            right = np.mean(test[selected] < baseline)
            mistakes = {
                "Use the test errors only to score the selected network, and not to select it.": (
                    np.mean(test.reshape(-1, size).min(axis=1) < baseline)
                ),
                "That scores each network on the rows that selected it.": np.mean(
                    validation[selected] < baseline
                ),
                "An error that equals the baseline is not below it.": np.mean(
                    test[selected] <= baseline
                ),
                "A position within a batch is not a position in the whole array.": np.mean(
                    test[np.array(selected) % size] < baseline
                ),
                "Give a share from 0 to 1.": 100 * right,
            }
            hint = "Find the position of the best network in each batch, and read its test error."
            compare(answer(validation, test, size, baseline), right, hint, mistakes)


def _predictions(features: Array, hhv: Array, fold: Array) -> Array:
    """Predict the rows of each fold with a linear model that is fitted to the other folds."""
    design, predicted = np.column_stack([np.ones(len(hhv)), features]), np.zeros(len(hhv))
    for number in np.unique(fold):
        held_out = fold == number
        weights = np.linalg.lstsq(design[~held_out], hhv[~held_out])[0]
        predicted[held_out] = design[held_out] @ weights
    return predicted


def _select(features: Array, hhv: Array, fold: Array) -> tuple[list[int], Array]:
    """Give the order of forward selection, and the cross-validated RMSE after each addition."""
    order: list[int] = []
    errors = []
    for _ in range(features.shape[1]):
        error, column = min(
            (metrics.rmse(hhv, _predictions(features[:, [*order, column]], hhv, fold)), column)
            for column in range(features.shape[1])
            if column not in order
        )
        order.append(column)
        errors.append(error)
    return order, np.array(errors)


def forward_selection(answer: Callable[..., Any]) -> None:
    """Check the order in which the inputs are added, and the RMSE after each addition."""
    shapes = [(4, 3), (3, 5), (5, 4), (2, 6), (1, 2)]
    for rng, (columns, folds) in zip(trials(), shapes, strict=True):
        # The inputs are correlated, so the best input to add is not always the best one alone.
        features = 10 + rng.normal(size=(40, columns)) + 2 * rng.normal(size=(40, 1))
        weights = rng.normal(size=columns) * (np.arange(columns) != 1)
        hhv = 18 + features @ weights + rng.normal(size=40)
        fold = rng.permutation(np.r_[np.arange(30) % folds, np.zeros(10, dtype=int)])
        order, errors = _select(features, hhv, fold)

        result = answer(features, hhv, fold)
        is_pair = isinstance(result, tuple | list) and len(result) == 2
        require(is_pair, "Return two lists: the column numbers, and then the RMSEs.")
        hint = (
            "The order is not right. At each step, score the columns that you already have "
            "together with one more, on held-out rows, and add the one with the lowest RMSE."
        )
        compare(result[0], order, hint, {"Return the column numbers first.": errors})

        subsets = [features[:, order[: count + 1]] for count in range(columns)]
        residuals = [hhv - _predictions(subset, hhv, fold) for subset in subsets]
        mistakes: dict[str, Any] = {
            "These are mean squared errors. Take the square root.": errors**2,
            "Compute one RMSE from all the rows, and not the mean of the folds' RMSEs.": [
                np.mean([np.sqrt(np.mean(each[fold == k] ** 2)) for k in range(folds)])
                for each in residuals
            ],
        }
        hint = (
            "The order is right, but the RMSEs are not. Predict each fold with a model that is "
            "fitted only to the other folds, and use the fold numbers that you are given."
        )
        compare(result[1], errors, hint, mistakes, rtol=1e-5)
