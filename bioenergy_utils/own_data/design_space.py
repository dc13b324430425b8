"""The runs that could be made: one feed, and conditions within bounds."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from scipy.stats import qmc

from .._checks import check_choice
from ..datasets import NOT_APPLICABLE
from ..datasets.same_feedstock import plain_labels
from .evidence import decimals
from .task import Task, gaps_in

Feed = Any  # a feedstock's name, a data row's number, a dict or Series of properties, or None
Bounds = Mapping[str, Any] | None


def feed_values(task: Task, feed: Feed) -> dict[str, Any]:
    """Return the feed's properties and name, from a name, a data row or the values themselves."""
    needed = task.inputs("feed") + task.inputs("feedstock")
    label = [] if task.names is None else [str(task.names.name)]
    if isinstance(feed, Mapping | pd.Series):
        if absent := [n for n in needed if n not in feed and not n.endswith(NOT_APPLICABLE)]:
            raise ValueError(f"The feedstock lacks these properties: {', '.join(absent)}.")
        return {name: feed[name] for name in needed + label if name in feed}
    if feed is None and task.feedstocks.max():
        raise ValueError(
            "The table has several feedstocks. Give feed= a feedstock's name, the number of one of "
            "its data rows, or a dict of its properties."
        )
    if isinstance(feed, str):
        names = pd.Series([], dtype=str) if task.names is None else task.names
        found = names.index[plain_labels(names) == plain_labels(pd.Series([feed]))[0]]
        if found.empty:
            check_choice("feed", feed, names.dropna().unique()[:50])
        feed = found[0]
    row = task.X.index[0] if feed is None else feed
    if row not in task.X.index:
        raise ValueError(f"Data row {row} is not among the rows in use.")
    values = task.X.loc[row, needed].to_dict()
    return values if task.names is None else values | {label[0]: task.names[row]}


def possible_runs(task: Task, feed: Feed, bounds: Bounds, count: int) -> pd.DataFrame:
    """Spread about `count` runs over the conditions, rounded as the table's are.

    A bound is a (low, high) pair, a list of categories or one fixed value. A condition with no
    bound keeps to the table's range. Conditions that are tied in every run, such as the shares of a
    blend, stay tied.
    """
    if results := task.inputs("result") + task.inputs("ignored") + task.inputs("paper"):
        raise ValueError(
            f"{', '.join(results)} cannot be set before a run. Remove it from the inputs."
        )
    seen = task.X[task.inputs("condition")]
    if seen.empty:
        raise ValueError("No input is a condition, so there is nothing to choose.")
    for name in bounds or {}:
        check_choice("A condition in bounds", name, seen)
    allowed = {name: _allowed(seen[name], (bounds or {}).get(name)) for name in seen}
    rng = np.random.default_rng(0)

    # A category and "not applicable" come from whole runs, as only some combinations can exist.
    runs = seen.iloc[rng.integers(len(seen), size=count)].reset_index(drop=True)
    numeric = [n for n in seen if is_numeric_dtype(seen[n]) and not n.endswith(NOT_APPLICABLE)]
    if _are_tied(seen[numeric]):
        drawn = _blends(seen[numeric].dropna().to_numpy(), count, rng)
    else:
        low, high = np.reshape([allowed[name] for name in numeric], (-1, 2)).T
        # A little beyond the box and then clipped, as an optimum often lies on a bound.
        unit = 1.2 * qmc.Halton(max(len(numeric), 1), seed=0).random(count) - 0.1
        drawn = low + (high - low) * unit[:, : len(numeric)].clip(0, 1)
        for column, name in enumerate(numeric):
            values = drawn[:, column].round(_precision(seen[name]))
            drawn[:, column] = values.clip(*allowed[name])
    runs[numeric] = drawn
    for name in numeric:
        runs[name] = runs[name].mask(runs.get(name + NOT_APPLICABLE, 0 * runs[name]) == 1)

    runs = pd.concat([runs, seen[~gaps_in(seen).any(axis=1)]]).drop_duplicates()
    for name, values in allowed.items():
        keep = runs[name].between(*values) if name in numeric else runs[name].isin(values)
        runs = runs[keep | runs[name].isna()]
    if runs.empty:
        raise ValueError("No run lies within these bounds. Widen them.")
    return runs.assign(**feed_values(task, feed)).reset_index(drop=True)


def _allowed(seen: pd.Series, bound: Any) -> list[Any]:
    values = [] if bound is None else list(bound) if np.ndim(bound) else [bound]
    if not is_numeric_dtype(seen) or str(seen.name).endswith(NOT_APPLICABLE):
        for value in values:
            check_choice(f"The bound of {seen.name}", value, seen.unique())
        return values or list(seen.unique())
    ends = np.array(values or [seen.min(), seen.max()], dtype=float)
    if len(ends) > 2 or not np.isfinite(ends).all() or ends[0] > ends[-1]:
        raise ValueError(
            f"The bound of {seen.name} must be a number or (low, high), not {bound!r}."
        )
    return [ends[0], ends[-1]]


def _precision(column: pd.Series) -> int:
    """Keep to the table's decimals, unless that leaves fewer than ten steps."""
    span = column.max() - column.min()
    if column.nunique() == 2 and set(column.dropna()) == {0, 1}:  # a switch
        return 0
    needed = int(np.ceil(-np.log10(span / 10))) if span else 0
    return min(max(decimals(column), needed), needed + 2)


def _are_tied(conditions: pd.DataFrame) -> bool:
    """Say whether some weighted sum of the conditions is the same in every run, to rounding."""
    values = conditions.dropna().to_numpy()
    values = values[:, np.ptp(values, axis=0) > 0] if len(values) else values
    if values.shape[1] < 2 or len(values) <= values.shape[1]:
        return False
    return bool(np.linalg.eigvalsh(np.corrcoef(values, rowvar=False))[0] < 1e-3)


def _blends(runs: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Mix runs three at a time, which keeps every tie."""
    shares = rng.dirichlet([0.5] * 3, count).round(2)
    shares /= shares.sum(axis=1, keepdims=True)
    return np.einsum("ij,ijk->ik", shares, runs[rng.integers(len(runs), size=(count, 3))]).round(4)
