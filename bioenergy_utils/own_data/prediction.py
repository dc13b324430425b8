"""Predictions for new rows, with intervals from held-out errors and a flag for extrapolation."""

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from .._checks import Array, check_number
from .._intervals import error_rank, fewest_errors
from ..datasets import NOT_APPLICABLE
from ..fuel import BASES, numeric_columns, on_basis, stated_bases
from .candidates import GAUSSIAN_PROCESS
from .comparison import Comparison
from .evidence import extrapolations, groups_of
from .folds import EMPTY, as_categories
from .task import Task, gaps_in


def half_width(comparison: Comparison, level: float = 0.9) -> float:
    """Return the error that a share `level` of new rows should stay within, over all such rows.

    Of n held-out errors it is the one of rank ``level * (n + 1)``, rounded up. The errors are
    those with the models chosen inside each fold. `predict` gives each row a width of its own.

    Raises
    ------
    ValueError
        If there are too few feedstocks or settings for `level`. Rows that are held out together
        err together, so it is these that must be numerous enough, not the rows.
    """
    return _quantile(comparison, level, spread=1.0)


def _quantile(comparison: Comparison, level: float, spread: pd.Series | float) -> float:
    level, task = check_number("level", level, 0, 1, strict=True), comparison.task
    count, needed = task.units.max() + 1, fewest_errors(level)
    if count < needed:
        kind = task.held_out_whole
        raise ValueError(
            f"The level of {100 * level:g} % needs {needed} different {kind}, and there are "
            f"{count}. The highest level that they support is {100 * count // (count + 1)} %."
        )
    errors = np.sort(np.abs(comparison.averaged - task.y) / spread)
    return float(errors[error_rank(level, len(errors)) - 1])


def _half_widths(
    comparison: Comparison, level: float, factor: float, encoded: Array, groups: Array
) -> Array:
    """Multiply each row's standard deviation by the `factor` from the folds, if they tested it."""
    if not (process := comparison.finals.get(GAUSSIAN_PROCESS)):
        return np.full(len(encoded), factor)
    spread, is_known = process.model.spread(encoded, groups), ~pd.isna(groups[:, 0])
    if comparison.task.question == "conditions" or not is_known.any() or np.isnan(factor):
        return factor * spread
    errors = comparison.known_feedstock_errors
    if len(errors) < fewest_errors(level):  # only the wider interval of a new feedstock is tested
        return factor * process.model.spread(encoded)
    return np.where(is_known, errors[error_rank(level, len(errors)) - 1], factor) * spread


def predict(comparison: Comparison, rows: pd.DataFrame, level: float = 0.9) -> pd.DataFrame:
    """Predict new rows, within the target's physical range.

    Parameters
    ----------
    comparison : Comparison
        From `compare`.
    rows : DataFrame
        With each of the task's inputs, in the same units. An analysis that states another basis
        than the task's is converted. One that states none is taken to be on the task's.
    level : float
        The share of new measurements that the intervals should hold.

    Returns
    -------
    DataFrame
        For each row: ``predicted``, ``low``, ``high``, ``extrapolates`` and a ``note`` that says
        why. A gap is filled if the table had gaps in that input, and otherwise its row has no
        prediction. If the table is too small for `level`, the
        bounds are empty. ``attrs["interval"]`` says so, or says what the bounds mean.
    """
    level, task = check_number("level", level, 0, 1, strict=True), comparison.task
    rows = _on_task_basis(task, _with_all_inputs(task, rows))
    X = inputs_of(task, rows)
    is_gap, can_fill = gaps_in(X), gaps_in(task.X).any()
    usable = ~(is_gap & ~can_fill).any(axis=1).to_numpy()
    notes: list[list[str]] = [[] for _ in range(len(X))]
    for row, column in np.argwhere(is_gap):
        name = X.columns[column]
        notes[row].append(f"{name} was filled in" if can_fill[name] else f"no value for {name}")

    try:
        factor = _quantile(comparison, level, comparison.spread)
        meaning = f"The {100 * level:g} % intervals apply only to rows that do not extrapolate."
    except ValueError as error:
        factor, meaning = np.nan, f"There are no intervals. {error}"
    (predicted, half), outside = np.full((2, len(X)), np.nan), np.zeros(len(X), bool)
    if usable.any():
        encoded, groups = (
            task.encode(X[usable]).to_numpy(),
            groups_of(task, X[usable], rows[usable]),
        )
        predicted[usable] = comparison.predictor.predict(encoded, groups)
        half[usable] = _half_widths(comparison, level, factor, encoded, groups)
        for reason, marked in extrapolations(task, X[usable], rows[usable]):
            for row in np.flatnonzero(usable)[marked]:
                notes[row].append(reason)
                outside[row] = True
    found = {"predicted": predicted, "low": predicted - half, "high": predicted + half}
    result = pd.DataFrame(found, rows.index).clip(*task.limits)
    result = result.assign(extrapolates=outside, note=["; ".join(each) for each in notes])
    result.attrs = {"interval": meaning, "level": level}
    return result


def inputs_of(task: Task, rows: pd.DataFrame) -> pd.DataFrame:
    """Return the task's inputs from new rows, with categories spelled as in the table."""
    numbers = numeric_columns(rows, [name for name in task.X if is_numeric_dtype(task.X[name])])
    text = {name: as_categories(rows[name], task.X[name]) for name in task.X if name not in numbers}
    for name, labels in text.items():  # a gap is a category only where the table had such gaps
        text[name] = labels.where((labels != EMPTY) | labels.isin(task.X[name]))
    return numbers.replace([np.inf, -np.inf], np.nan).assign(**text)[list(task.X)]


def _with_all_inputs(task: Task, rows: pd.DataFrame) -> pd.DataFrame:
    flags = [name for name in task.X if name.endswith(NOT_APPLICABLE) and name not in rows]
    rows = rows.assign(**dict.fromkeys(flags, 0))
    if absent := [name for name in task.X if name not in rows]:
        raise ValueError(f"The new rows lack these inputs: {', '.join(absent)}.")
    return rows


def _on_task_basis(task: Task, rows: pd.DataFrame) -> pd.DataFrame:
    """Convert the inputs that state another basis than the model was trained on."""
    moves: dict[str, list[str]] = {}
    for name, basis in stated_bases(rows[list(task.X)]).items():
        usual = "ar" if name.endswith("moisture") else "db"
        if name not in task.basis and basis != usual:
            raise ValueError(
                f"{name} is {BASES[basis]} in the new rows, and the training table states no basis "
                f"for it. State it in that table's heading, as in '{name} ({usual})', or read that "
                "table with basis=."
            )
        if task.basis.get(name, usual) != basis:
            moves.setdefault(task.basis[name], []).append(name)
    for basis, names in moves.items():
        rows = on_basis(rows, basis, names)
    return rows
