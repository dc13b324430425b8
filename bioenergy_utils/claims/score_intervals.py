"""How far a score would move on another test set of the same size."""

import math

import pandas as pd
from scipy import stats

from .._checks import check_number
from .score_table import parse_rows

_COLUMNS = ["model", "rows", "n", "score", "value", "low", "high"]


def score_intervals(table: str | pd.DataFrame, level: float = 0.95) -> pd.DataFrame:
    """Give the interval that the size of a test set puts on each of its scores.

    The intervals assume independent rows and normal errors. Outliers, or several rows from one
    feedstock, make the true intervals wider. Training rows get none, as their scores are biased.

    Parameters
    ----------
    table : DataFrame or str
        As for `check_scores`. A row needs an ``n`` of at least 5.
    level : float
        The confidence level.

    Returns
    -------
    DataFrame
        A row for each RMSE, MSE, MAE, R2 and r, with its ``value``, ``low`` and ``high``.

    Examples
    --------
    >>> found = score_intervals("model, rows, n, RMSE" + chr(10) + "SVR, test, 20, 1.00")
    >>> found[["low", "high"]].round(2).values.tolist()
    [[0.77, 1.44]]
    """
    check_number("level", level, 0, 1, strict=True)
    lines = []
    for row in parse_rows(table):
        if row.is_fitted or row.is_average or not row.n or row.n < 5:
            continue
        for name, score in row.scores.items():
            is_bound = math.isinf(score.high - score.low)
            if not is_bound and (ends := _interval(name, score.value, row.n, level)):
                lines.append([row.name, row.rows, row.n, name, score.value, *ends])
    return pd.DataFrame(lines, columns=_COLUMNS)


def _interval(name: str, value: float, n: int, level: float) -> tuple[float, float] | None:
    tails = [(1 + level) / 2, (1 - level) / 2]
    z = stats.norm.ppf(tails[0])
    if name in ("MSE", "RMSE") and value > 0:  # n MSE / σ² follows χ² with n degrees of freedom
        low, high = value * (n / stats.chi2.ppf(tails, n)) ** (1 if name == "MSE" else 0.5)
        return low, high
    if name == "MAE" and value > 0:  # the size of a normal error has SD / mean = √(π/2 − 1)
        factor = math.exp(z * math.sqrt((math.pi / 2 - 1) / n))
        return value / factor, value * factor
    if name == "r" and abs(value) < 1:  # Fisher's transformation
        half = z / math.sqrt(n - 3)
        return math.tanh(math.atanh(value) - half), math.tanh(math.atanh(value) + half)
    if name == "R2" and value < 1:
        # 1 − R² is a ratio of two variances. Errors that follow the target only narrow its spread.
        low, high = 1 - (1 - value) * stats.f.ppf(tails, n - 1, n)
        return low, high
    return None
