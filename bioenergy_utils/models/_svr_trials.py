"""Many fits of `DualSVR` at once, for a search that needs only their predictions.

A small dual spends most of its time in Python and not in arithmetic. So the duals of many
candidates and folds are collected in a batch, and the solver takes each step for all of them in
the same NumPy calls. The size of a batch changes only the speed and the memory.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._checks import Array
from ._solvers.svr_choice import batches, solve, solve_indefinite
from ._svr_dual import Dual


class Trial(NamedTuple):
    """One candidate on one fold, with the row of the result that its predictions go to."""

    dual: Dual
    solver: str
    tol: float
    indefinite: bool
    test_gram: Array
    out: Array


def check_fold(fold: tuple[ArrayLike, ArrayLike, ArrayLike]) -> tuple[Array, Array, Array]:
    """Return a fold as arrays, without scikit-learn's checks, which cost as much as a fit."""
    inputs, target, tests = (np.asarray_chkfinite(part, dtype=np.float64) for part in fold)
    rows, columns = inputs.shape[:1], inputs.shape[1:]
    if inputs.ndim != 2 or len(inputs) < 2 or (target.shape, tests.shape[1:]) != (rows, columns):
        raise ValueError(
            "A fold needs X_train with at least 2 rows, one y for each, and X_test with the same "
            f"columns, not the shapes {inputs.shape}, {target.shape} and {tests.shape}."
        )
    return inputs, target, tests


def predict_trials(trials: Iterable[Trial]) -> None:
    """Solve every trial, and write its predictions into its `out`."""
    for batch in batches(trials, lambda trial: trial.dual.gram.size + trial.test_gram.size):
        _predict_batch(batch)


def _predict_batch(batch: list[Trial]) -> None:
    """Solve the convex duals with equal settings together, and the others one by one."""
    alike: dict[tuple[str, float], list[Trial]] = {}
    solved = []
    for trial in batch:
        settings = (trial.solver, trial.tol)
        if trial.indefinite:
            solved.append((trial, solve_indefinite(trial.dual, *settings)[2]))
        else:
            alike.setdefault(settings, []).append(trial)
    for settings, trials in alike.items():
        solved += zip(trials, solve([trial.dual for trial in trials], *settings), strict=True)
    for trial, weights in solved:
        trial.out[:] = trial.test_gram @ weights + trial.dual.bias(weights)
