"""Data and checks for the assignment of week 2, on a designed experiment."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.svm import SVR

from ... import metrics
from ..._checks import Array
from ..answers import compare, require, trials

_FACTORS = ["temperature", "time", "acid"]
_CENTRE, _HALF_RANGE = np.array([170, 30, 1.5]), np.array([20, 20, 1.0])
_TERMS = np.array(["x1", "x2", "x3", "x1^2", "x2^2", "x3^2", "x1*x2", "x1*x3", "x2*x3"])
_DESIGN = np.vstack([list(product([-1, 1], repeat=3)), np.eye(3), -np.eye(3), np.zeros((6, 3))])
_SVR_SETTINGS = {"C": 1000, "epsilon": 0.5, "gamma": 0.05, "tol": 1e-6}


def _terms(coded: Array) -> Array:
    x1, x2, x3 = coded.T
    squares, interactions = [x1**2, x2**2, x3**2], [x1 * x2, x1 * x3, x2 * x3]
    return np.stack([np.ones_like(x1), x1, x2, x3, *squares, *interactions], axis=-1)


def _arrays(runs: pd.DataFrame) -> tuple[Array, Array]:
    return (runs[_FACTORS].to_numpy() - _CENTRE) / _HALF_RANGE, runs["sugar"].to_numpy()


def _fit(D: Array, y: Array) -> tuple[Array, float]:
    """Give the coefficients and the residual sum of squares."""
    b = np.linalg.lstsq(D, y)[0]
    return b, float(np.sum((y - D @ b) ** 2))


def _curvature(b: Array) -> Array:
    return np.array([[2 * b[4], b[7], b[8]], [b[7], 2 * b[5], b[9]], [b[8], b[9], 2 * b[6]]])


def _make_data(rng: np.random.Generator) -> pd.DataFrame:
    while True:  # until the fitted surface has a clear maximum inside the ranges
        interactions = rng.permutation([-1, -1, 0]) * rng.uniform(1, 3.5, 3)
        slopes, squares = rng.uniform(-5, 5, 3), -rng.uniform([5, 2, 3], [10, 6, 8])
        true = np.concatenate([[rng.uniform(76, 84)], slopes, squares, interactions])
        coded = rng.permutation(_DESIGN)
        not_quadratic = rng.uniform(-1.2, 1.2) * coded.prod(axis=1)
        noise = rng.normal(0, rng.uniform(0.7, 1.5), len(coded))
        sugar = (_terms(coded) @ true + not_quadratic + noise).round(2)
        b, _ = _fit(_terms(coded), sugar)
        is_maximum = np.linalg.eigvalsh(_curvature(b)).max() < -2
        is_inside = np.abs(np.linalg.solve(_curvature(b), -b[1:4])).max() < 0.8
        # Equal replicates would share their dual coefficients in more than one way.
        if is_maximum and is_inside and len(set(sugar)) == len(sugar):
            runs = pd.DataFrame(_CENTRE + _HALF_RANGE * coded, columns=_FACTORS)
            return runs.assign(sugar=sugar).set_axis(pd.RangeIndex(1, len(runs) + 1, name="run"))


def lack_of_fit(data: pd.DataFrame, answer: Callable[..., Any]) -> None:
    """Check the F ratio and the p-value of the lack-of-fit test."""
    for rng, (rows, columns, replicates) in zip(
        trials(4), [(20, 10, 6), (13, 6, 5), (9, 3, 3), (12, 2, 4)], strict=True
    ):
        # The replicates share setting 0. A model with a constant for each setting has pure error.
        setting = rng.permutation(np.maximum(np.arange(rows) - replicates + 1, 0))
        D = np.column_stack([np.ones(rows), rng.normal(size=(rows, columns - 1))])[setting]
        y = rng.normal(70, 3, rows)
        residual, pure = _fit(D, y)[1], _fit(np.eye(setting.max() + 1)[setting], y)[1]
        df_pure, df_lack = replicates - 1, setting.max() + 1 - columns
        F = (residual - pure) / df_lack / (pure / df_pure)
        found = answer(D, y, setting == 0)
        require(np.shape(found) == (2,), "Return two numbers: F, and then its p-value.")
        mistakes = {
            "Subtract the pure error from the residual SS.": residual * F / (residual - pure),
            "Divide each SS by its degrees of freedom.": (residual - pure) / pure,
        }
        compare(found[0], F, "F is wrong. Check both SS and their degrees of freedom.", mistakes)
        p = stats.f.sf(F, df_lack, df_pure)
        mistakes = {"The p-value is the area to the right of F.": 1 - p}
        compare(found[1], p, "F is right, but p is not. Give the numerator's df first.", mistakes)


def significant_terms(data: pd.DataFrame, s: Any, names: Any) -> None:
    """Check the residual standard deviation, and the terms with p < 0.05."""
    coded, y = _arrays(data)
    D = _terms(coded)
    ss, df = _fit(D, y)[1], len(y) - D.shape[1]
    mistakes = {"Divide by the degrees of freedom, not by the number of runs.": np.sqrt(ss / 20)}
    compare(s, np.sqrt(ss / df), "s is wrong. Fit all ten terms.", mistakes, decimals=3)
    # The rise in the residual SS without one term gives the same p-value as that term's t.
    rises = np.array([_fit(np.delete(D, column, axis=1), y)[1] - ss for column in range(1, 10)])
    right = set(_TERMS[stats.f.sf(rises / (ss / df), 1, df) < 0.05])
    require(not isinstance(names, str), "Give the names as a list, even if there is only one.")
    given = {str(name).replace(" ", "") for name in names} - {"1"}
    require(given <= set(_TERMS), "Write each name as it is written in TERMS.")
    require(
        given == right, "s is right, but the list is not. Use both tails of the t distribution."
    )


def best_setting(data: pd.DataFrame, setting: Any, lower_end: Any) -> None:
    """Check the maximum of the surface, and the lower end of its 90 % prediction interval."""
    coded, y = _arrays(data)
    D = _terms(coded)
    (b, ss), df = _fit(D, y), len(y) - D.shape[1]
    best = np.linalg.solve(_curvature(b), -b[1:4])
    not_decoded = {"Your setting is coded. Give it in °C, minutes and wt %.": best}
    hint = "The setting is wrong. Set all three derivatives of the full surface to zero."
    compare(setting, _CENTRE + _HALF_RANGE * best, hint, not_decoded, decimals=2)
    d = _terms(best)
    h = float(d @ np.linalg.solve(D.T @ D, d))

    def end(quantile: float, variance: float) -> float:
        return float(d @ b - stats.t.ppf(quantile, df) * np.sqrt(ss / df * variance))

    mistakes = {
        "You gave the confidence interval of the mean. One run has its own noise.": end(0.95, h),
        "A 90 % interval leaves 5 % in each tail.": end(0.9, 1 + h),
    }
    hint = "The setting is right, but the lower end of its prediction interval is not."
    compare(lower_end, end(0.95, 1 + h), hint, mistakes, decimals=2)


def left_out_runs(data: pd.DataFrame, surface: Any, svr: Any) -> None:
    """Check the leave-one-out RMSE of the response surface and of the SVR."""
    coded, y = _arrays(data)
    cases: list[tuple[str, Any, Any, Array]] = [
        ("surface_rmse", surface, LinearRegression(), _terms(coded)[:, 1:]),
        ("svr_rmse", svr, SVR(**_SVR_SETTINGS), coded),
    ]
    for name, answer, model, X in cases:
        left_out = cross_val_predict(model, X, y, cv=LeaveOneOut())
        mistakes = {
            f"{name} is the error on the training rows.": (
                metrics.rmse(y, model.fit(X, y).predict(X))
            ),
            f"For {name}, calculate one RMSE from all 20 errors.": metrics.mae(y, left_out),
        }
        hint = f"{name} is wrong. Check the inputs and the settings of this model."
        compare(answer, metrics.rmse(y, left_out), hint, mistakes, decimals=2)


def svr_optimum(data: pd.DataFrame, at_limit: Any, setting: Any, highest: Any) -> None:
    """Check the SVR's dual coefficients at the limit, and its best setting on the grid."""
    model = SVR(**_SVR_SETTINGS).fit(*_arrays(data))
    sizes = np.abs(model.dual_coef_[0])
    mistakes = {"You counted all the support vectors, including those on the edge.": len(sizes)}
    hint = "runs_at_limit is wrong. Count the positive and the negative dual coefficients."
    compare(at_limit, np.sum(sizes > 999.9), hint, mistakes)
    top = model.predict(np.array(list(product(np.linspace(-1, 1, 21), repeat=3)))).max()
    require(np.shape(setting) == (3,), "svr_setting needs a temperature, a time and an acid dose.")
    coded = (np.asarray(setting, dtype=float) - _CENTRE) / _HALF_RANGE
    require(np.abs(coded).max() < 1.001, "Give svr_setting in °C, minutes and wt %, not coded.")
    # Neighbouring grid points can be almost level, so any point that is as high will do.
    require(model.predict([coded])[0] > top - 0.01, "The SVR is higher at another grid point.")
    compare(highest, top, "svr_yield is not the SVR's prediction at that setting.", decimals=2)
