"""Checks for the tutorial on the SVR dual."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.svm import SVR

from ..._checks import Array
from ..answers import compare, require, trials

_MJ_PER_MCAL = 4.184


def tube_loss(answer: Callable[..., Any]) -> None:
    """Check the total epsilon-insensitive loss."""
    cases = [(np.array([-3.0, -0.2, 0.4, 1.25, 4.0]), 0.5)]
    cases += [(rng.normal(0, 3, rng.integers(3, 9)), rng.uniform(0.3, 2)) for rng in trials()]
    cases += [(np.array([-2.0, 0.0, 2.0]), epsilon) for epsilon in (0.0, 2.0, 15.0)]
    for residuals, epsilon in cases:
        slacks = np.abs(residuals - residuals.clip(-epsilon, epsilon))
        mistakes = {
            "Runs below the tube also have a loss.": slacks[residuals > 0].sum(),
            "The loss of a run inside the tube is zero. It cannot be negative.": np.sum(
                np.abs(residuals) - epsilon
            ),
            "Measure from the edge of the tube, not from its centre.": np.sum(
                np.abs(residuals[slacks > 0])
            ),
            "That is the mean of the losses. Return their sum.": slacks.mean(),
            "Those are the losses of the single runs. Return their sum.": slacks,
        }
        hint = "Find how far each run lies outside the tube, and add these distances."
        compare(answer(residuals, epsilon), slacks.sum(), hint, mistakes)


def features(answer: Callable[..., Any]) -> None:
    """Check features whose dot product is the quadratic kernel, in whatever order they come."""
    rows = np.array([*(rng.uniform(-3, 3, 2) for rng in trials(7)), [0.0, 0.0]])
    found = np.array([answer(*row) for row in rows], dtype=float)
    require(found.ndim == 2, "Return a list of numbers, one for each feature.")
    u, v = rows.T
    plain = np.column_stack([u**0, u, v, u * v, u**2, v**2])
    doubled = plain * [1, 2, 2, 2, 1, 1]
    kernel = (1 + rows @ rows.T) ** 2
    mistakes = {
        "The terms are right, but some of them need a constant factor.": plain @ plain.T,
        "A constant factor appears in the features of both runs, so the dot product contains "
        "its square.": doubled @ doubled.T,
        "A feature is missing. One term of the kernel depends on neither run.": kernel - 1,
    }
    hint = "Expand the square, and write each term as a product of one factor from each run."
    compare(found @ found.T, kernel, hint, mistakes)


def two_runs(answer: Callable[..., Any]) -> None:
    """Check the dual of two runs: on the edge, inside the tube, and outside it."""
    cases = [(5.0, 0.75, 10.0), (1.0, 2.0, 10.0), (9.0, 0.5, 3.0), (3.0, 0.0, 7.0), (4.0, 2.0, 1.0)]
    cases += [(rng.uniform(2, 9), rng.uniform(0, 2), rng.uniform(0.5, 8)) for rng in trials()]
    for rise, epsilon, limit in cases:
        peak = rise - 2 * epsilon
        too_low = "A multiplier cannot be negative. What if a horizontal tube contains both runs?"
        out_of_range = too_low if peak < 0 else "A dual coefficient cannot exceed C."
        mistakes = {
            "Both runs have a multiplier, so the term with ε appears twice.": rise - epsilon,
            out_of_range: peak,
        }
        hint = "Write D in terms of the one unknown, and find its maximum within the allowed range."
        compare(answer(rise, epsilon, limit), np.clip(peak, 0, limit), hint, mistakes)


def _test_errors(
    model: Any,
    X: Array,
    fitted_to: Array,
    scored_on: Array,
    splits: list[tuple[Array, Array]],
    scaling: str = "training rows",
) -> Array:
    """Return the test RMSE of each split. `scaling` may also be "all rows" or "none"."""
    errors = []
    for train, test in splits:
        known = X[train] if scaling == "training rows" else X
        scaled = X if scaling == "none" else (X - known.mean(axis=0)) / known.std(axis=0)
        predicted = model.fit(scaled[train], fitted_to[train]).predict(scaled[test])
        errors.append(np.sqrt(np.mean((scored_on[test] - predicted) ** 2)))
    return np.array(errors)


def wrong_units(answer: Callable[..., Any]) -> None:
    """Check the test RMSE of a model whose training targets are partly in the wrong unit."""
    models = [Ridge(8), SVR(C=10, epsilon=0.5, gamma=0.3, tol=1e-9), Ridge(3), Ridge(5)]
    for rng, model, n_wrong in zip(trials(4), models, [5, 3, 12, 0], strict=True):
        X = rng.normal([48, 6, 1], [6, 1, 0.3], (24, 3))
        y = X @ [0.3, 1.0, -0.5] + rng.normal(0, 0.5, 24)
        wrong = rng.permutation(24) < n_wrong
        orders = [(rng.permutation(24), size) for size in (12, 15, 18)]
        splits = [(order[:size], order[size:]) for order, size in orders]
        found = answer(clone(model), X, y, wrong, splits)

        recorded = np.where(wrong, y / _MJ_PER_MCAL, y)
        errors = _test_errors(model, X, recorded, y, splits)
        wrong_ways: dict[str, tuple[Any, ...]] = {
            "Compute the RMSE against the correct targets.": (recorded, recorded, splits),
            "Fit the model to the recorded targets, which contain the errors.": (y, y, splits),
            "Standardise the inputs before the fit.": (recorded, y, splits, "none"),
            "Standardise with the training rows of each split only.": (
                recorded,
                y,
                splits,
                "all rows",
            ),
        }
        mistakes: dict[str, Any] = {
            hint: _test_errors(model, X, *way).mean() for hint, way in wrong_ways.items()
        }
        mistakes["That is the RMSE of the first split. Use all the splits."] = errors[0]
        mistakes["That is the RMSE of the last split. Use all the splits."] = errors[-1]
        mistakes["Those are the RMSEs of the single splits. Return their mean."] = errors
        hint = "Divide only the wrong targets by 4.184, and average the test RMSEs of the splits."
        compare(found, errors.mean(), hint, mistakes, rtol=1e-4)
