"""Scoring models honestly on small tables: many splits, held-out groups, and ties."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection import GroupShuffleSplit

from ._checks import Array, check_count, check_number
from ._groups import fit_with_groups
from ._parallel import in_parallel as in_parallel
from .metrics import scores

Split = tuple[Array, Array]


def random_splits(
    n_rows: int,
    n_splits: int,
    test_size: float = 0.25,
    *,
    groups: ArrayLike | None = None,
    seed: int = 0,
) -> list[Split]:
    """Draw training and test rows many times.

    Parameters
    ----------
    n_rows, n_splits : int
        The size of the table, and how many splits to draw.
    test_size : float
        The share of the rows, or of the groups, that is held out.
    groups : array-like, optional
        A label for each row, such as its feedstock. A group is never on both sides.
    seed : int
        The first splits are the same whatever `n_splits` is.

    Returns
    -------
    list of (train, test)
        Row positions. scikit-learn accepts the list as ``cv``.

    Examples
    --------
    >>> [(len(train), len(test)) for train, test in random_splits(28, 2)]
    [(21, 7), (21, 7)]
    """
    check_count("n_splits", n_splits)
    check_number("test_size", test_size, 0, 1, strict=True)
    rows = np.arange(check_count("n_rows", n_rows, 2))
    labels = rows if groups is None else pd.factorize(np.asarray(groups))[0]
    if (labels < 0).any():
        raise ValueError(f"groups has no label for {np.sum(labels < 0)} rows.")
    if labels.max() == 0:
        raise ValueError("All rows are in one group, so no group can be held out.")
    splitter = GroupShuffleSplit(n_splits, test_size=test_size, random_state=seed)
    return list(splitter.split(rows, groups=labels))


def resample_groups(groups: ArrayLike, n_resamples: int = 1000, *, seed: int = 0) -> list[Array]:
    """Draw whole groups with replacement, to see how a result would move with other feedstocks.

    Parameters
    ----------
    groups : array-like
        A label for each row. Runs on one feedstock are alike, so they are drawn together.
    n_resamples, seed : int
        How many tables to draw, and their seed.

    Returns
    -------
    list of ndarray
        The row positions of each resampled table, which has as many groups as the original.

    Examples
    --------
    >>> [rows.tolist() for rows in resample_groups(["oak", "oak", "pine"], 2)]
    [[2, 2], [2, 0, 1]]
    """
    labels, names = pd.factorize(np.asarray(groups))
    if (labels < 0).any():
        raise ValueError(f"groups has no label for {np.sum(labels < 0)} rows.")
    members = [np.flatnonzero(labels == group) for group in range(len(names))]
    size = (check_count("n_resamples", n_resamples), len(names))
    draws = np.random.default_rng(seed).integers(len(names), size=size)
    return [np.concatenate([members[group] for group in draw]) for draw in draws]


def take_rows(table: Any, rows: Array) -> Any:
    """Select rows by position from a DataFrame, a Series or an array."""
    return table.iloc[rows] if hasattr(table, "iloc") else np.asarray(table)[rows]


def fit_copy(model: Any, X: Any, y: Any, *, groups: Any = None, seed: int | None = None) -> Any:
    """Fit a fresh copy of a model.

    Parameters
    ----------
    model : estimator
        Left untouched.
    X, y : array-like
        Training rows.
    groups : array-like, optional
        Every search or other part of the model that has a ``cv`` keeps each group in one fold. A
        part that the groups cannot reach, such as a search inside a bagging model, is an error.
    seed : int, optional
        Replaces every ``random_state`` inside the model.

    Returns
    -------
    estimator
        The fitted copy.
    """
    copy = clone(model)
    if seed is not None:
        seeds = {name: seed for name in copy.get_params() if name.endswith("random_state")}
        copy.set_params(**seeds)
    return fit_with_groups(copy, X, y, groups)


class Reruns(NamedTuple):
    """One model's predictions for every row, after fitting on each of many splits.

    Attributes
    ----------
    measured : ndarray of shape (n_rows,) or (n_rows, n_targets)
        The target.
    predicted : ndarray of shape (n_splits, n_rows) or (n_splits, n_rows, n_targets)
        Training and test rows alike.
    splits : list of (train, test)
        Row positions.
    """

    measured: Array
    predicted: Array
    splits: Sequence[Split]

    def target(self, column: int) -> "Reruns":
        """Keep one of several targets."""
        return Reruns(self.measured[:, column], self.predicted[:, :, column], self.splits)

    def scores(self, names: Sequence[str] = ("R2", "RMSE")) -> pd.DataFrame:
        """Score each split: one row a split, with columns such as ``train_R2`` and ``test_R2``."""
        if self.measured.ndim > 1:
            raise ValueError("There are several targets; pick one with .target(column).")
        columns: dict[str, Array] = {}
        for side, stage in enumerate(["train", "test"]):
            sizes = np.array([len(split[side]) for split in self.splits])
            found = np.empty((len(names), len(sizes)))
            for size in np.unique(sizes):  # splits of one size are scored in one call
                same = np.flatnonzero(sizes == size)
                rows = np.array([self.splits[number][side] for number in same.tolist()])
                batch = scores(self.measured[rows], self.predicted[same[:, None], rows], names)
                found[:, same] = list(batch.values())
            columns |= {f"{stage}_{name}": row for name, row in zip(names, found, strict=True)}
        return pd.DataFrame(columns).rename_axis("split")

    def held_out(self) -> Array:
        """Average each row's predictions over the splits that did not train on it (else NaN)."""
        total, count = np.zeros(self.measured.shape), np.zeros(self.measured.shape)
        for predicted, (_, test) in zip(self.predicted, self.splits, strict=True):
            total[test] += predicted[test]
            count[test] += 1
        return total / np.where(count == 0, np.nan, count)


def _fit_and_predict(
    model: Any, X: Any, y: Array, groups: Any, train: Array, seed: int, keep: bool
) -> tuple[Array, Any]:
    labels = None if groups is None else take_rows(groups, train)
    # The first split checks the parameters; repeating that is most of a small model's time.
    with config_context(skip_parameter_validation=seed > 0):
        fitted = fit_copy(model, take_rows(X, train), y[train], groups=labels, seed=seed)
        return fitted.predict(X), fitted if keep else None


def rerun(
    model: Any,
    X: Any,
    y: ArrayLike,
    splits: Iterable[Split],
    *,
    groups: ArrayLike | None = None,
    n_jobs: int | None = None,
    after_fit: Callable[[Any], None] | None = None,
) -> Reruns:
    """Refit a model on each split, with a new seed each time.

    Parameters
    ----------
    model : estimator
        On split number k, every ``random_state`` in it is set to k.
    X, y : array-like
        The whole table. With small tables, an array is refitted faster than a DataFrame.
    splits : iterable of (train, test)
        From `random_splits`, or from any scikit-learn splitter's ``split``.
    groups : array-like, optional
        Passed to a model that tunes itself, so that its inner folds keep groups together.
    n_jobs : int, optional
        Processes, as for `in_parallel`. The result is the same for any number.
    after_fit : callable, optional
        Called with each fitted model, in the order of the splits: to keep it, or to show progress.

    Returns
    -------
    Reruns
        Predictions, to be scored with ``.scores()``.
    """
    measured, splits = np.asarray(y, dtype=float), list(splits)
    if len(X) != len(measured):
        raise ValueError(f"X has {len(X)} rows and y has {len(measured)}.")
    cases = [
        (model, X, measured, groups, train, seed, after_fit is not None)
        for seed, (train, _) in enumerate(splits)
    ]
    predicted = []
    for values, fitted in in_parallel(_fit_and_predict, cases, n_jobs):
        predicted.append(values)
        if after_fit:
            after_fit(fitted)
    return Reruns(measured, np.reshape(predicted, (len(splits), *measured.shape)), splits)


def compare_models(
    models: Mapping[str, Any],
    X: Any,
    y: ArrayLike,
    splits: Iterable[Split],
    names: Sequence[str] = ("R2", "RMSE"),
    **options: Any,
) -> pd.DataFrame:
    """Score several models on the same splits.

    Parameters
    ----------
    models : dict
        Estimators by name.
    X, y, splits, **options
        As for `rerun`.
    names : sequence of str
        Scores, as in ``metrics.METRICS``.

    Returns
    -------
    DataFrame
        One row for each ``model`` and ``split``, with ``train_`` and ``test_`` scores.
    """
    splits = list(splits)
    found = {
        name: rerun(model, X, y, splits, **options).scores(names) for name, model in models.items()
    }
    return pd.concat(found, names=["model"]).reset_index()


def difference_interval(
    first: ArrayLike, second: ArrayLike, test_size: float, level: float = 0.95
) -> tuple[float, float]:
    """Bound the mean difference between two models' scores on the same splits.

    Splits of one table share rows, so more splits cannot shrink the doubt to nothing. The
    variance of the mean is taken as s² (1/k + n_test/n_train), the corrected resampled t-test.

    Parameters
    ----------
    first, second : array-like
        Each model's score on each of k splits.
    test_size : float
        The share of rows held out in a split.
    level : float
        The confidence level.

    Returns
    -------
    low, high : float
        For first minus second. The models tie if zero lies between.
    """
    check_number("test_size", test_size, 0, 1, strict=True)
    check_number("level", level, 0, 1, strict=True)
    gap = np.asarray(first, dtype=float) - np.asarray(second, dtype=float)
    k = check_count("The number of splits", len(gap), 2)
    error = gap.std(ddof=1) * np.sqrt(1 / k + test_size / (1 - test_size))
    half = stats.t.ppf((1 + level) / 2, k - 1) * error
    return float(gap.mean() - half), float(gap.mean() + half)
