"""How new rows relate to the table: whose feedstock they are, and whether they extrapolate."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy.spatial.distance import cdist
from sklearn.metrics import pairwise_distances_argmin_min

from .._checks import Array
from ..datasets.same_feedstock import plain_labels
from .task import Task

_ROUNDING = 0.005  # of an input's range: 2.3333 is not beyond 2.33


def groups_of(task: Task, X: pd.DataFrame, rows: pd.DataFrame) -> Array:
    """Give new rows the `Task.groups` of their feedstock, or no labels if it is a new one.

    A feedstock is known by its name in `rows`, or by feed properties in `X` that only it has.
    """
    source = np.full(len(X), -1)  # a row of the table with the same feedstock
    if feed := task.inputs("feed"):
        columns = [c for c in task.encode(task.X) if c.partition(" = ")[0] in feed]
        known, new = (task.encode(table)[columns] for table in (task.X, X))
        span = (known.max() - known.min()).where(lambda values: values > 0, 1)
        first = np.flatnonzero(~known.assign(_feedstock=task.feedstocks).duplicated())
        scaled = [
            ((t - known.min()) / span).fillna(-9).to_numpy() for t in (new, known.iloc[first])
        ]
        matches = cdist(*scaled, "chebyshev") <= _ROUNDING
        numbers = np.where(matches, task.feedstocks[first], np.nan)
        is_one = matches.any(axis=1) & (np.fmin.reduce(numbers, 1) == np.fmax.reduce(numbers, 1))
        source = np.where(is_one, first[matches.argmax(axis=1)], -1)
    if task.names is not None and task.names.name in rows:
        labels = plain_labels(task.names).reset_index(drop=True).dropna()
        named = plain_labels(rows[task.names.name]).map(
            dict(zip(labels, labels.index, strict=True))
        )
        source = np.where(named.notna(), named.fillna(-1).astype(int), source)
    return np.where(source[:, None] >= 0, task.groups[source], np.array(None))


def extrapolations(task: Task, X: pd.DataFrame, rows: pd.DataFrame) -> Iterator[tuple[str, Array]]:
    """Yield each way of lying outside the training data, with the rows that do."""
    inside = np.ones(len(X), dtype=bool)
    for name, known in task.X.items():
        if is_numeric_dtype(known):
            low, high = known.min(), known.max()
            slack = _slack(known)
            reason = f"{name} outside {low:g} to {high:g}"
            marked = (X[name] < low - slack) | (X[name] > high + slack)
        else:
            reason, marked = f"a new category of {name}", ~X[name].isin(known)
        inside &= ~marked.to_numpy()
        yield reason, marked.to_numpy()

    # Every input may be in range and the combination still be farther off than any that was tested.
    train = task.encode(task.X)
    span = (train.max() - train.min()).where(lambda values: values > 0, 1)
    train, new = ((t.fillna(train.median()) / span).to_numpy() for t in (train, task.encode(X)))
    tested = max(_nearest(train[test], train[rest]).max() for rest, test in task.folds)
    yield "far from every row of the table", inside & (_nearest(new, train) > tested + _ROUNDING)

    can_tell = task.inputs("feed") or (task.names is not None and task.names.name in rows)
    if (
        task.question == "conditions"
        and 0 < task.feedstocks.max() < task.settings.max()
        and can_tell
    ):
        is_new = pd.isna(groups_of(task, X, rows)[:, 0])
        yield "a new feedstock, which these folds did not test", is_new


def decimals(column: pd.Series) -> int:
    """Return the number of decimals with which a column was recorded, up to six."""
    values = column.dropna().to_numpy(float)
    return next((k for k in range(6) if np.allclose(values.round(k), values, 1e-9, 1e-12)), 6)


def _slack(column: pd.Series) -> float:
    """Allow for the table's rounding, and for that of the new rows."""
    span = column.max() - column.min()
    return max(_ROUNDING * span, min(0.5 * 10.0 ** -decimals(column), 0.02 * span))


def _nearest(points: Array, others: Array) -> Array:
    return pairwise_distances_argmin_min(points, others)[1]
