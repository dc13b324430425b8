"""Data and checks for the first milestone of the final project."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from ... import datasets, fuel, metrics
from ..._checks import Array
from ...validation import resample_groups
from ..answers import compare, trials

_ELEMENTS = ["C", "H", "O", "N", "S"]


class _Draw(NamedTuple):
    samples: pd.DataFrame
    claimed_r2: float


def _make_data(rng: np.random.Generator) -> _Draw:
    table = datasets.load("biomass_hhv")
    table.insert(1, "feedstock", datasets.feedstocks(table["sample"]))
    doubtful = _is_doubtful(table)
    # Every student gets some doubtful rows, so that the audit has something to find.
    rows = [
        *rng.choice(table.index[doubtful], count := int(rng.integers(2, 8)), replace=False),
        *rng.choice(table.index[~doubtful], 160 - count, replace=False),
    ]
    samples = table.loc[sorted(rows)].reset_index(drop=True)
    samples["fold"] = pd.factorize(samples["feedstock"])[0] % 5
    return _Draw(samples, round(rng.uniform(0.991, 0.998), 3))


def _is_doubtful(samples: pd.DataFrame) -> pd.Series:
    flags = fuel.flag_rows(samples)
    return flags["impossible"] | flags["hhv_mismatch"]


def _kept(data: _Draw) -> pd.DataFrame:
    return data.samples[~_is_doubtful(data.samples)]


def _errors(model: Any, X: Any, y: Any, folds: Any) -> Array:
    return np.asarray(cross_val_predict(model, X, y, groups=folds, cv=LeaveOneGroupOut()) - y)


def _squared_errors(model: Any, rows: pd.DataFrame, inputs: list[str]) -> Array:
    return _errors(model, rows[inputs].to_numpy(), rows["HHV"].to_numpy(), rows["fold"]) ** 2


def table_audit(data: _Draw, doubtful: Any, feedstocks: Any, spread: Any) -> None:
    """Check the count of the doubtful rows, and the description of the other rows."""
    kept = _kept(data)
    hint = "doubtful_count is wrong. Count a row once if it has either of the two flags."
    compare(doubtful, len(data.samples) - len(kept), hint)
    hint = "feedstock_count is wrong. Count the different feedstocks among the kept rows."
    compare(feedstocks, kept["feedstock"].nunique(), hint)
    mistakes = {"Calculate the standard deviation with ddof=0.": kept["HHV"].std()}
    hint = "hhv_spread is wrong. Use the kept rows only."
    compare(spread, kept["HHV"].std(ddof=0), hint, mistakes, decimals=3)


def claimed_score(data: _Draw, implied: Any, fitted: Any) -> None:
    """Check the RMSE that a claimed R² implies, and the training RMSE of the linear model."""
    kept = _kept(data)
    X, y = kept[_ELEMENTS], kept["HHV"]
    variance = y.var(ddof=0) * (1 - data.claimed_r2)
    mistakes = {"You gave the MSE. Take its square root.": variance}
    hint = "implied_rmse is wrong. Solve the definition of R² for the RMSE, on the kept rows."
    compare(implied, np.sqrt(variance), hint, mistakes, decimals=3)
    right = metrics.rmse(y, LinearRegression().fit(X, y).predict(X))
    compare(fitted, right, "fitted_rmse is wrong. Fit and score the kept rows.", decimals=3)


def held_out_errors(data: _Draw, answer: Callable[..., Any]) -> None:
    """Check the errors of any model for the rows that it was not fitted to."""
    for number, rng in enumerate(trials()):
        X, y = rng.normal(size=(24, 1 + number)), rng.normal(size=24)
        folds = rng.permutation(np.arange(24) % (2 + number)) * (1 + number)
        model = DummyRegressor() if number == 2 else LinearRegression()
        right = _errors(model, X, y, folds)
        mistakes = {"The sign is wrong. An error is predicted minus measured.": -right}
        hint = (
            "The errors are wrong. Fit the given model without each fold, and keep the row order."
        )
        compare(answer(model, X, y, folds), right, hint, mistakes)


def gain_interval(data: _Draw, carbon_rmse: Any, full_rmse: Any, interval: Any) -> None:
    """Check the held-out RMSE of two linear models, and the interval for their difference."""
    kept = _kept(data)
    carbon, full = (_squared_errors(LinearRegression(), kept, each) for each in [["C"], _ELEMENTS])
    advice = "Use the kept rows and their column fold, and one RMSE of all the errors."
    compare(carbon_rmse, np.sqrt(carbon.mean()), f"carbon_rmse is wrong. {advice}", decimals=3)
    compare(full_rmse, np.sqrt(full.mean()), f"full_rmse is wrong. {advice}", decimals=3)
    draws = resample_groups(kept["feedstock"], 1000, seed=0)
    gains = [np.sqrt(carbon[rows].mean()) - np.sqrt(full[rows].mean()) for rows in draws]
    right = np.percentile(gains, [2.5, 97.5])
    mistakes = {"The gain is the RMSE with carbon minus that with five inputs.": -right[::-1]}
    hint = "The interval is wrong. Resample whole feedstocks, and score both models on each draw."
    compare(interval, right, hint, mistakes, decimals=3)
