"""Data and checks for the assignment of week 3, on a manuscript that reports its best seed."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from ... import metrics
from ..._checks import Array
from ...models import ELM
from ..answers import compare, require, trials

_FACTORS = ["temperature", "time", "catalyst", "alcohol_ratio"]
_RUNS, _TRAINING, _NEW_RUNS, _SEEDS, _SPLITS = 50, 40, 40, 50, 20


class _Manuscript(NamedTuple):
    scores: pd.DataFrame
    runs: pd.DataFrame
    new_runs: pd.DataFrame


def _simulate_runs(rng: np.random.Generator, count: int) -> pd.DataFrame:
    """Simulate a yield that levels off with time and alcohol, and has a best dose of catalyst."""
    settings = rng.uniform([45, 30, 0.5, 4], [65, 120, 1.5, 12], (count, 4))
    runs = pd.DataFrame(settings, columns=_FACTORS).round(2).round({"temperature": 1, "time": 0})
    rate = rng.uniform(0.04, 0.06) * np.exp(0.03 * (runs["temperature"] - 55))
    soap = rng.uniform(0.4, 0.7) * (runs["catalyst"] - rng.uniform(0.9, 1.1)) ** 2
    alcohol = 1 - np.exp(-runs["alcohol_ratio"] / rng.uniform(1.6, 2.2))
    true = 93 * (1 - np.exp(-rate * runs["time"])) * np.exp(-soap) * alcohol
    return runs.assign(ester=(true + rng.normal(0, rng.uniform(0.8, 1.8), count)).round(2))


def _arrays(runs: pd.DataFrame) -> tuple[Array, Array]:
    return runs[_FACTORS].to_numpy(), runs["ester"].to_numpy()


def _plain_elm(seed: int) -> ELM:
    return ELM(25, alpha=0, fit_intercept=False, random_state=seed)


def _fit_seeds(runs: pd.DataFrame) -> tuple[list[ELM], Array]:
    """Fit the manuscript's ELM with every seed. Give the models and their test RMSEs."""
    X, y = _arrays(runs)
    models = [_plain_elm(seed).fit(X[:_TRAINING], y[:_TRAINING]) for seed in range(_SEEDS)]
    errors = [metrics.rmse(y[_TRAINING:], model.predict(X[_TRAINING:])) for model in models]
    return models, np.array(errors)


def _true_scores(runs: pd.DataFrame) -> pd.DataFrame:
    X, y = _arrays(runs)
    models = {
        "ELM": _plain_elm(int(_fit_seeds(runs)[1].argmin())),
        "Linear": LinearRegression(),
        "Neighbours": make_pipeline(StandardScaler(), KNeighborsRegressor(3)),
    }
    sets = {"train": slice(_TRAINING), "test": slice(_TRAINING, None), "all": slice(None)}
    records = []
    for name, model in models.items():
        predicted = model.fit(X[:_TRAINING], y[:_TRAINING]).predict(X)
        for label, rows in sets.items():
            scores = metrics.scores(y[rows], predicted[rows], ["R2", "RMSE", "MAE"])
            records.append({"model": name, "rows": label, "n": len(y[rows]), **scores})
    return pd.DataFrame(records)


def _make_data(rng: np.random.Generator) -> _Manuscript:
    simulated = _simulate_runs(rng, _RUNS + _NEW_RUNS)
    runs, new_runs = simulated.iloc[:_RUNS], simulated.iloc[_RUNS:]
    scores = _true_scores(runs)
    slip = int(rng.choice(scores.index[scores["rows"] == "all"]))
    scores.loc[slip, "RMSE"] *= rng.uniform(1.15, 1.4) ** rng.choice([-1, 1])
    return _Manuscript(scores.round({"R2": 4, "RMSE": 3, "MAE": 3}), runs, new_runs)


def _overall(rmses: Any, sizes: Any) -> float:
    """Give the RMSE of rows whose errors all have the size of their own set's RMSE."""
    return float(np.sqrt(np.mean(np.repeat(rmses, sizes) ** 2)))


def overall_rmse(data: _Manuscript, answer: Callable[..., Any]) -> None:
    """Check the RMSE of several sets of rows together."""
    for rng, sizes in zip(trials(), [[40, 10], [7, 21], [70, 15, 15], [5, 5], [12]], strict=True):
        rmses = rng.uniform(0.5, 6, len(sizes)).round(2)
        mistakes = {
            "Combine the squares of the RMSEs, not the RMSEs.": np.average(rmses, weights=sizes),
            "A set with more rows must count more.": _overall(rmses, 1),
            "Your result is the MSE. Take its square root.": _overall(rmses, sizes) ** 2,
        }
        hint = "Find the sum of squared errors of each set first."
        compare(answer(rmses, np.array(sizes)), _overall(rmses, sizes), hint, mistakes)


def wrong_score(data: _Manuscript, model: Any, rmse: Any) -> None:
    """Check whose overall RMSE contradicts its other two, and the value that they imply."""
    printed = data.scores.pivot(index="model", columns="rows", values="RMSE")
    sizes = [_TRAINING, _RUNS - _TRAINING]
    implied = printed[["train", "test"]].apply(_overall, axis=1, sizes=sizes)
    wrong = str((implied - printed["all"]).abs().idxmax())
    hint = "Name the model whose overall RMSE differs most from what its other two RMSEs give."
    require(str(model).strip().casefold() == wrong.casefold(), hint)
    mistakes = {"You gave the printed value. Give the corrected one.": printed["all"][wrong]}
    hint = "The model is right, but the corrected RMSE is not."
    compare(rmse, implied[wrong], hint, mistakes, decimals=2)


def reported_seed(data: _Manuscript, seed: Any, median: Any) -> None:
    """Check the seed with the lowest test RMSE, and the median over the seeds."""
    _, errors = _fit_seeds(data.runs)
    hint = "That seed does not have the lowest test RMSE. Check the ELM's settings and the rows."
    compare(seed, errors.argmin(), hint)
    mistakes = {"You gave the mean of the test RMSEs. Give their median.": errors.mean()}
    hint = "The seed is right, but the median is not. Use the seeds from 0 to 49."
    compare(median, np.median(errors), hint, mistakes, decimals=2)


def further_runs(data: _Manuscript, chosen: Any, median: Any) -> None:
    """Check the RMSE on the new runs, for the reported seed and for a typical one."""
    (models, tested), (X, y) = _fit_seeds(data.runs), _arrays(data.new_runs)
    errors = np.array([metrics.rmse(y, model.predict(X)) for model in models])
    mistakes = {
        "chosen_new_rmse is the RMSE on the test rows. Score the new runs.": tested.min(),
        "You chose the seed again on the new runs. Keep the authors' seed.": errors.min(),
    }
    hint = "chosen_new_rmse is wrong. Fit to the 40 training rows only, with the authors' seed."
    compare(chosen, errors[tested.argmin()], hint, mistakes, decimals=2)
    mistakes = {"You gave the mean over the seeds. Give the median.": errors.mean()}
    hint = "median_new_rmse is wrong. Score all 50 models on the new runs."
    compare(median, np.median(errors), hint, mistakes, decimals=2)


def same_splits(data: _Manuscript, medians: Any) -> None:
    """Check the median test RMSE of three models on the same splits."""
    X, y = _arrays(data.runs)
    quadratic = PolynomialFeatures(2).fit_transform(StandardScaler().fit_transform(X))
    errors = []
    for seed in range(_SPLITS):
        train, test = np.split(np.random.default_rng(seed).permutation(_RUNS), [_TRAINING])
        elms = [_plain_elm(seed), ELM(100, alpha=0.001, random_state=seed)]
        predictions = [elm.fit(X[train], y[train]).predict(X[test]) for elm in elms]
        predictions.append(quadratic[test] @ np.linalg.lstsq(quadratic[train], y[train])[0])
        errors.append([metrics.rmse(y[test], predicted) for predicted in predictions])
    require(np.shape(medians) == (3,), "Give a list of three medians, one for each model.")
    names = ["the plain ELM", "the ridge ELM", "the response surface"]
    for name, answer, own in zip(names, medians, np.transpose(errors), strict=True):
        mistakes = {f"For {name}, you gave the mean. Give the median.": own.mean()}
        hint = f"The median of {name} is wrong. Check its settings, its seed and the splits."
        compare(answer, np.median(own), hint, mistakes, decimals=2)
