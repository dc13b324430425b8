"""Choosing each model's hyperparameters on inner folds, which see only one fold's training rows.

On a large table, every model is first tried on a sample of those rows. A slow model is tried on all
of them only if it is near the best on the sample. No held-out row has a part in either step.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from .._checks import Array
from .candidates import Family
from .fitting import Fitted, Training, Tuned, small_fits
from .folds import make_folds
from .task import Task

INNER_FOLDS = 3
# With so many training rows and groups, one of the inner folds holds out enough to rank the models.
ROWS_FOR_ONE_FOLD, GROUPS_FOR_ONE_FOLD = 3000, 300
SAMPLE_ROWS = 500
# How many models go on from the sample to all the rows, and with how many of their settings.
KEPT_MODELS, KEPT_SETTINGS = 4, 2
FAR_BEHIND = 1.2  # times the lowest RMSE, which leaves under a quarter of the best model's weight

Grid = Sequence[dict[str, Any]]


class InnerFolds:
    """Folds within `rows`, of the same kind as the outer ones. Each trains on at most `most`."""

    def __init__(
        self, task: Task, encoded: pd.DataFrame, rows: Array, most: int | None = None
    ) -> None:
        self.X, self.y = encoded.to_numpy()[rows], task.y.to_numpy()[rows]
        self.groups = task.groups[rows]
        # With two feedstocks, one is left to train on, and only its settings can be held out.
        kinds = (task.units[rows], task.settings[rows], rows)
        units = next((units for units in kinds if np.ptp(units)), rows)
        rng = np.random.default_rng(0)
        self.folds = []
        one_is_enough = len(rows) >= ROWS_FOR_ONE_FOLD and len(set(units)) >= GROUPS_FOR_ONE_FOLD
        for train, test in make_folds(units, INNER_FOLDS)[: 1 if one_is_enough else None]:
            used = np.sort(rng.permutation(train)[:most])
            self.folds.append((Training(task, encoded, rows[used]), test))

    def errors(self, family: Family, grid: Grid) -> Array:
        """Return the mean squared error on the validation rows, for each entry of `grid`."""
        residuals = np.full((len(grid), len(self.y)), np.nan)
        for settings, residual in zip(grid, residuals, strict=True):
            for training, test in self.folds:
                model = Fitted(family, settings, training).fit()
                predicted = model.predict(self.X[test], self.groups[test])
                residual[test] = np.asarray_chkfinite(predicted) - self.y[test]
        return np.nanmean(residuals**2, axis=1)


def models_to_screen(field: Mapping[str, Family], task: Task) -> list[str]:
    """Name the models that must do well on a sample before they are tuned on all the rows."""
    if not task.is_large or len(field) <= KEPT_MODELS:
        return []
    return [name for name, family in field.items() if family.is_slow]


@small_fits()
def tune_all(
    field: Mapping[str, Family], task: Task, encoded: pd.DataFrame, rows: Array
) -> tuple[dict[str, Tuned], dict[str, str]]:
    """Tune every model, seeing only `rows`. Also say why any could not be tuned."""
    grids: dict[str, Grid] = {name: family.grid for name, family in field.items()}
    untuned: set[str] = set()
    if screened := models_to_screen(field, task):
        errors = _errors_on_sample(field, task, encoded, rows)
        for name in errors.keys() & screened:
            best_first = np.argsort(errors[name], kind="stable")
            grids[name] = [grids[name][k] for k in best_first[:KEPT_SETTINGS]]
        untuned = _behind(errors).intersection(screened)
    elif task.is_large and len(field) == 1:  # with one model and one setting, nothing is chosen
        untuned = {
            name for name, family in field.items() if family.is_slow and len(family.grid) < 2
        }

    inner, whole = InnerFolds(task, encoded, rows), Training(task, encoded, rows)
    fits, failed = {}, {}
    for name, grid in grids.items():
        try:
            if name in untuned:
                # It is fitted for its score. With an infinite error, any other is averaged first.
                settings, error = grid[0], np.inf
            else:
                tried = inner.errors(field[name], grid)
                settings, error = grid[int(tried.argmin())], float(tried.min())
            fits[name] = Tuned(Fitted(field[name], settings, whole), settings, error)
        except ValueError as problem:
            failed[name] = str(problem)
    return fits, failed


def _errors_on_sample(
    field: Mapping[str, Family], task: Task, encoded: pd.DataFrame, rows: Array
) -> dict[str, Array]:
    """Try each model's whole grid on inner folds that train on a sample of `rows`."""
    sample, errors = InnerFolds(task, encoded, rows, SAMPLE_ROWS), {}
    for name, family in field.items():
        # A model that fails here is tried on all the rows, where it may succeed.
        with suppress(ValueError):
            errors[name] = sample.errors(family, family.grid)
    return errors


def _behind(errors: Mapping[str, Array]) -> set[str]:
    """Name the models that are not among the best few, or whose RMSE is far above the lowest."""
    rmse = pd.Series({name: np.sqrt(each.min()) for name, each in errors.items()}, dtype=float)
    is_behind = (rmse.rank(method="first") > KEPT_MODELS) | (rmse > FAR_BEHIND * rmse.min())
    return set(rmse.index[is_behind])
