"""Data and checks for the assignment of week 5, on tuning a model for new feedstocks."""

from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from ... import metrics
from ..._checks import Array
from ...models import DualSVR, M5Tree
from ..answers import compare, require, trials

_INPUTS = ["temperature", "steam", "size", "carbon", "ash", "volatiles"]
_RUNS, _DEVELOPMENT, _TEST = 4, 16, 8  # runs on each feedstock, and two numbers of feedstocks
_BOX = np.array([(0.0, 3.0), (-3.0, 0.0)])
_UNTUNED = (1.0, -1.0)


class _Runs(NamedTuple):
    development: pd.DataFrame
    test: pd.DataFrame


def _make_data(rng: np.random.Generator) -> _Runs:
    feedstocks = _DEVELOPMENT + _TEST
    count = feedstocks * _RUNS
    temperature, steam, size = rng.uniform([650, 0.3, 0.5], [900, 1.5, 5], (count, 3)).T
    carbon, ash = rng.uniform([46, 1], [53, 17], (feedstocks, 2)).repeat(_RUNS, axis=0).T
    # The volatile matter nearly repeats the ash, and has no effect of its own.
    volatiles = 0.82 * (100 - ash) + rng.normal(0, 0.6, feedstocks).repeat(_RUNS)
    by_heat, by_steam, by_ash = rng.uniform([4, 4, 4], [9, 9, 7])
    hydrogen = rng.uniform(35, 42) + by_heat * np.tanh((temperature - rng.uniform(720, 800)) / 70)
    hydrogen += by_steam * np.log(steam / 0.8) + by_ash * (ash - 9) / 8 - 0.3 * size
    hydrogen += rng.normal(0, rng.uniform(0.7, 1.8), feedstocks).repeat(_RUNS)
    hydrogen += rng.normal(0, rng.uniform(0.6, 1.2), count)
    columns = [temperature.round(), steam, size, carbon, ash, volatiles, hydrogen]
    runs = pd.DataFrame(np.column_stack(columns).round(2), columns=[*_INPUTS, "H2"])
    runs.insert(0, "feedstock", np.arange(1, feedstocks + 1).repeat(_RUNS))
    is_test = runs["feedstock"] > _DEVELOPMENT
    return _Runs(runs[~is_test], runs[is_test])


def _arrays(runs: pd.DataFrame, without: tuple[str, ...] = ()) -> tuple[Array, Array, Array]:
    """Give the inputs, the target and the fold of each row."""
    X = runs[_INPUTS].drop(columns=list(without)).to_numpy()
    return X, runs["H2"].to_numpy(), runs["feedstock"].to_numpy() % 4


def _settings(point: Any) -> dict[str, Any]:
    return {"C": 10.0 ** point[0], "gamma": 10.0 ** point[1], "epsilon": 0.5}


def _svr(point: Any) -> DualSVR:
    return DualSVR(**_settings(point))


def _simple_models() -> dict[str, Any]:
    return {"linear model": LinearRegression(), "M5 tree": M5Tree(), "untuned SVR": _svr(_UNTUNED)}


def _validation_rmse(model: Any, X: Array, y: Array, folds: Array) -> float:
    predicted = cross_val_predict(model, X, y, groups=folds, cv=LeaveOneGroupOut())
    return float(metrics.rmse(y, predicted))


def _cost_of_a_good_point(data: _Runs, point: Any) -> float:
    """Give the cost at a point. Refuse the point unless it is nearly as good as a grid's best."""
    point = np.asarray(point, dtype=float)
    require(point.shape == (2,), "The point needs two numbers: the logarithms of C and of γ.")
    inside = (_BOX[:, 0] <= point) & (point <= _BOX[:, 1])
    require(inside.all(), "The point is outside the box. Give the logarithms of C and of γ.")
    X, y, folds = _arrays(data.development)
    grid = [_settings(each) for each in product(*np.linspace(_BOX[:, 0], _BOX[:, 1], 5).T)]
    masks = [folds == fold for fold in np.unique(folds)]
    found = DualSVR().predict_candidates(grid, [(X[~rows], y[~rows], X[rows]) for rows in masks])
    lowest = metrics.rmse(np.hstack([y[rows] for rows in masks]), np.hstack(found)).min()
    cost = _validation_rmse(_svr(point), X, y, folds)
    hint = (
        "A small grid finds a clearly lower cost. Check your cost function, and keep the best seed."
    )
    require(cost <= 1.05 * lowest, hint)
    return cost


def simple_models(data: _Runs, linear: Any, tree: Any, untuned: Any) -> None:
    """Check the validation RMSE of three models that need no search."""
    X, y, folds = _arrays(data.development)
    answers = [linear, tree, untuned]
    for answer, (name, model) in zip(answers, _simple_models().items(), strict=True):
        fitted = metrics.rmse(y, model.fit(X, y).predict(X))
        mistakes = {f"You scored the {name} on its training rows.": fitted}
        hint = f"The RMSE of the {name} is wrong. Use the array folds, and one RMSE of all rows."
        compare(answer, _validation_rmse(model, X, y, folds), hint, mistakes, decimals=3)


def needed_inputs(data: _Runs, name: Any, increase: Any, pair_increase: Any) -> None:
    """Check how much the validation RMSE of the linear model rises without some inputs."""

    def rmse_without(*names: str) -> float:
        return _validation_rmse(LinearRegression(), *_arrays(data.development, names))

    full = rmse_without()
    increases = {each: rmse_without(each) - full for each in _INPUTS}
    # Either name is right if two inputs are level.
    largest = [each for each in _INPUTS if increases[each] > max(increases.values()) - 0.002]
    name = str(name).strip().lower()
    require(name in largest, "Give the name of the input whose removal raises the RMSE most.")
    mistakes = {"Subtract the RMSE with all six inputs.": increases[name] + full}
    hint = "The input is right, but largest_increase is not."
    compare(increase, increases[name], hint, mistakes, decimals=3)
    added = increases["ash"] + increases["volatiles"]
    mistakes = {"Remove both inputs in one fit. The two single increases do not add up.": added}
    hint = "pair_increase is wrong. Fit the model to the other four inputs."
    compare(pair_increase, rmse_without("ash", "volatiles") - full, hint, mistakes, decimals=3)


def tuning_cost(data: _Runs, answer: Callable[..., Any]) -> None:
    """Check the cost function of the search."""
    for number, rng in enumerate(trials(3)):
        X = rng.normal(size=(20, 2 + number)) * rng.uniform(1, 30, 2 + number)
        y = 6 * np.sin(X[:, 0] / X[:, 0].std()) + rng.normal(size=20)
        folds = rng.permutation(np.arange(20) ** 2 // 130 if number else np.arange(20) % 5)
        point = rng.uniform([0.3, -1.5], [2, -0.2])
        hint = "The cost is wrong. Check the powers of ten and ε, and use one RMSE of all the rows."
        compare(answer(point, X, y, folds), _validation_rmse(_svr(point), X, y, folds), hint)


def colony_search(data: _Runs, point: Any, cost: Any) -> None:
    """Check that the search found a good point, and the cost there."""
    hint = "The point is good, but best_cost is not the validation RMSE at that point."
    compare(cost, _cost_of_a_good_point(data, point), hint, decimals=2)


def final_test(data: _Runs, point: Any, scores: Any) -> None:
    """Check the RMSE of the four models on the test feedstocks."""
    _cost_of_a_good_point(data, point)
    require(np.shape(scores) == (4,), "test_rmse should be a list of four numbers.")
    (X, y, _), (X_test, y_test, _) = _arrays(data.development), _arrays(data.test)
    models = _simple_models() | {"tuned SVR": _svr(point)}
    for score, (name, model) in zip(scores, models.items(), strict=True):
        right = metrics.rmse(y_test, model.fit(X, y).predict(X_test))
        hint = f"The test RMSE of the {name} is wrong. Fit it to all the development rows."
        compare(score, right, hint, decimals=2)
