"""What the predictions rely on, and how they move with the inputs."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from .._checks import Array, check_choice
from ..metrics import rmse
from .comparison import Comparison
from .fitting import Average
from .task import Task

_SHUFFLES, _GRID_POINTS, _MOST_CURVES = 10, 20, 200
# On a large table, each prediction takes longer and fewer are made.
_LARGE_SHUFFLES, _LARGE_ROWS, _LARGE_CURVES = 3, 1000, 50


def importance(comparison: Comparison) -> pd.DataFrame:
    """Find how much the held-out RMSE rises when each input is shuffled.

    Values are shuffled across the whole table. scikit-learn would shuffle within a test fold,
    where a feed property may not vary at all. The feed's numeric properties are shuffled as one
    unless there are three different feeds for each of them, as fewer cannot tell them apart.

    There are ten shuffles. A table of over 1,000 rows has three, scored on 1,000 of its rows.

    Returns
    -------
    DataFrame
        The ``rise in RMSE``, largest first, and its ``spread`` (standard deviation) over shuffles.
    """
    task, rng = comparison.task, np.random.default_rng(0)
    X, y, predictors = task.X, task.y.to_numpy(), comparison.fold_predictors()
    blocks = {name: [name] for name in X}
    feed = [name for name in task.inputs("feed") if is_numeric_dtype(X[name])]
    if len(feed) > 1 and len(X[feed].drop_duplicates()) < 3 * len(feed):
        blocks = {"feedstock analysis": feed} | {name: [name] for name in X if name not in feed}
    shuffles, scored = _SHUFFLES, np.arange(len(y))
    if task.is_large:
        shuffles, scored = _LARGE_SHUFFLES, rng.permutation(len(y))[:_LARGE_ROWS]
    donors = np.concatenate([rng.permutation(len(y))[scored] for _ in range(shuffles)])
    copies = X.iloc[np.tile(scored, shuffles)].reset_index(drop=True)

    def errors(rows: pd.DataFrame) -> Array:
        encoded = task.encode(rows).to_numpy().reshape(len(rows) // len(scored), len(scored), -1)
        predicted = np.empty(encoded.shape[:2])
        for predictor, (_, test) in zip(predictors, task.folds, strict=True):
            if (held_out := np.isin(scored, test)).any():
                groups = np.tile(task.groups[scored[held_out]], (len(encoded), 1))
                values = predictor.predict(np.vstack(encoded[:, held_out]), groups)
                predicted[:, held_out] = values.reshape(len(encoded), -1)
        return rmse(y[scored], predicted)

    base, found = errors(X.iloc[scored])[0], {}
    for label, names in blocks.items():
        rise = errors(copies.assign(**{name: X[name].to_numpy()[donors] for name in names})) - base
        found[label] = {"rise in RMSE": rise.mean(), "spread": rise.std(ddof=1)}
    table = pd.DataFrame.from_dict(found, orient="index")
    return table.sort_values("rise in RMSE", ascending=False, kind="stable")


def partial_dependence(
    comparison: Comparison, name: str, second: str | None = None
) -> pd.DataFrame:
    """Set an input to each of a range of values in every row, and average the predictions.

    Parameters
    ----------
    comparison : Comparison
        From `compare`.
    name, second : str
        The input, and perhaps another one to vary with it.

    Returns
    -------
    DataFrame
        One row for each value of `name`. With one input, the column ``all rows`` is from the final
        model, and the others are from each fold's. With two, there is a column for each value of
        `second`. The average is over a fixed sample of at most 200 rows, or 40 for two inputs.
        For one input in a table of over 1,000 rows, the sample has 50.
    """
    task = comparison.task
    if second is None:
        index = _grid(task, name)
        folds = enumerate(comparison.fold_predictors(), 1)
        predictors = {"all rows": comparison.predictor} | {f"without fold {k}": p for k, p in folds}
        curves = _LARGE_CURVES if task.is_large else _MOST_CURVES
        return _mean_predictions(task, predictors, index.to_frame(), curves)
    if second == name:
        raise ValueError("Choose two different inputs.")
    grid = pd.MultiIndex.from_product([_grid(task, name), _grid(task, second)]).to_frame()
    means = _mean_predictions(task, {"mean": comparison.predictor}, grid, _MOST_CURVES // 5)
    return means["mean"].unstack()


def _grid(task: Task, name: str) -> pd.Index:
    check_choice("The input", name, task.X)
    values = np.unique(task.X[name].dropna())
    if is_numeric_dtype(task.X[name]):
        values = np.linspace(values[0], values[-1], _GRID_POINTS)
    return pd.Index(values, name=name)


def _mean_predictions(
    task: Task, predictors: Mapping[str, Average], grid: pd.DataFrame, most: int
) -> pd.DataFrame:
    sample = np.random.default_rng(0).permutation(len(task.X))[:most]
    rows = np.tile(sample, len(grid))
    values = {name: column.to_numpy().repeat(len(sample)) for name, column in grid.items()}
    encoded = task.encode(task.X.iloc[rows].reset_index(drop=True).assign(**values)).to_numpy()
    means = {
        label: predictor.predict(encoded, task.groups[rows]).reshape(len(grid), -1).mean(axis=1)
        for label, predictor in predictors.items()
    }
    return pd.DataFrame(means, grid.index)


def shap_values(comparison: Comparison, most_rows: int = 100) -> Any:
    """Split predictions among the inputs by SHAP. This needs the optional package ``shap``.

    The predictions are those for a new feedstock, so they depend on the inputs alone.

    Parameters
    ----------
    comparison : Comparison
        From `compare`.
    most_rows : int
        A larger table is explained on a fixed sample of this many rows.

    Returns
    -------
    shap.Explanation
        For the plots of ``shap.plots``. Each category is an input of its own.
    """
    try:
        import shap
    except ImportError:
        raise ImportError("SHAP values need one more package: pip install shap") from None
    encoded = comparison.task.encode(comparison.task.X)
    rows = encoded.sample(min(len(encoded), most_rows), random_state=0)

    def predict(X: Any) -> Array:
        return comparison.predictor.predict(np.asarray(X))

    explainer = shap.PermutationExplainer(predict, rows.head(20), seed=0)
    return explainer(rows, max_evals=4 * (2 * rows.shape[1] + 1), silent=True)
