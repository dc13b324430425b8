"""Data and checks for the assignment of week 6, on choosing conditions for two targets."""

from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from ... import metrics
from ..._checks import Array
from ...models import ResponseSurface
from ..answers import compare, require, trials

_FACTORS = ["temperature", "time", "water"]
_TARGETS = ["HHV", "recovery"]
_CENTRE, _HALF_RANGE = np.array([230, 120, 85]), np.array([50, 90, 10])
_GRID = np.array(list(product(np.linspace(-1, 1, 21), repeat=3)))


class _Study(NamedTuple):
    runs: pd.DataFrame
    facts: pd.Series
    batches: pd.DataFrame


def _table(coded: Array, targets: Array) -> pd.DataFrame:
    values = np.column_stack([_CENTRE + _HALF_RANGE * coded, targets])
    return pd.DataFrame(values, columns=[*_FACTORS, *_TARGETS]).round(2)


def _coded(runs: pd.DataFrame) -> Array:
    return np.asarray((runs[_FACTORS].to_numpy() - _CENTRE) / _HALF_RANGE)


def _predict(runs: pd.DataFrame, points: Array) -> Array:
    """Fit a surface to each target. Give a row with both predictions for each coded point."""
    surfaces = [ResponseSurface().fit(_coded(runs), runs[name].to_numpy()) for name in _TARGETS]
    return np.column_stack([surface.predict(points) for surface in surfaces])


def _best_recovery(scores: Array, hhv: float) -> float:
    return float(scores[scores[:, 0] >= hhv, 1].max(initial=-np.inf))


def _make_data(rng: np.random.Generator) -> _Study:
    feedstock_hhv, gain, lost, by_time = rng.uniform([16, 5.5, 24, 0.25], [19.5, 8, 34, 0.5])

    def process(coded: Array) -> Array:
        heat, time, water = coded.T
        conversion = 1 / (1 + np.exp(-1.5 * (heat + by_time * time)))
        hhv = feedstock_hhv + 1 + gain * conversion + 0.35 * water
        recovery = 92 - lost * conversion**2 - 2 * heat - 1.5 * water - 2 * water**2 - time**2
        return np.column_stack([hhv, recovery])

    noise = rng.uniform([0.15, 0.8], [0.4, 1.6])
    design = np.array([*product([-1.0, 0.0, 1.0], repeat=3), *[(0.0, 0.0, 0.0)] * 3])
    runs = _table(design, process(design) + rng.normal(0, noise, (len(design), 2)))
    required = round(feedstock_hhv + 1 + gain * rng.uniform(0.45, 0.65), 1)
    offered_hhv = round(feedstock_hhv + rng.uniform(7, 9), 1)
    facts = {
        "feedstock_HHV": round(feedstock_hhv, 1),
        "required_HHV": required,
        "offered_HHV": offered_hhv,
        "offered_yield": round(rng.uniform(104, 116) * feedstock_hhv / offered_hhv, 1),
    }
    # The colleague leaves no margin, and the batches use a later delivery, which may differ.
    scores = _predict(runs, _GRID)
    proposal = _GRID[[np.where(scores[:, 0] >= required, scores[:, 1], 0).argmax()] * 6]
    measured = process(proposal) + [rng.uniform(-0.7, 0.2), 0] + rng.normal(0, noise, (6, 2))
    return _Study(runs, pd.Series(facts), _table(proposal, measured))


def _held_out_rmse(runs: pd.DataFrame, target: str) -> float:
    y = runs[target].to_numpy()
    predicted = cross_val_predict(ResponseSurface(), _coded(runs), y, cv=LeaveOneOut())
    return float(metrics.rmse(y, predicted))


def offered_char(data: _Study, recovery: Any, largest_yield: Any) -> None:
    """Check the energy balance of the char that a manufacturer offers."""
    facts = data.facts
    ratio = facts["offered_HHV"] / facts["feedstock_HHV"]
    right = facts["offered_yield"] * ratio
    mistakes = {
        "Give the recovery in per cent.": right / 100,
        "The ratio of the two heating values is inverted.": facts["offered_yield"] / ratio,
    }
    hint = "offered_recovery is wrong. Compare the energy in the char with that in the feedstock."
    compare(recovery, right, hint, mistakes, decimals=2)
    hint = "largest_yield is wrong. Which yield, in per cent, gives a recovery of exactly 100 %?"
    compare(largest_yield, 100 / ratio, hint, decimals=2)


def surface_errors(data: _Study, hhv_rmse: Any, recovery_rmse: Any) -> None:
    """Check the leave-one-out RMSE of the two response surfaces."""
    runs = data.runs
    fitted = _predict(runs, _coded(runs)).T
    for answer, target, own in zip([hhv_rmse, recovery_rmse], _TARGETS, fitted, strict=True):
        mistakes = {"You scored the training rows.": metrics.rmse(runs[target], own)}
        hint = f"The RMSE of the {target} is wrong. Hold out one run at a time."
        compare(answer, _held_out_rmse(runs, target), hint, mistakes, decimals=3)


def choose_point(data: _Study, answer: Callable[..., Any]) -> None:
    """Check the choice of the highest recovery among the rows that reach an HHV."""
    for rng in trials():
        hhv = rng.permutation(np.arange(20, 27.0))
        scores = np.column_stack([hhv, 140 - 3 * hhv + rng.uniform(-4, 4, len(hhv))])
        for limit in [19.0, 22.0, 23.5, 26.0, 26.5]:
            allowed = [row for row in range(len(hhv)) if hhv[row] >= limit]
            right = max(allowed, key=scores[:, 1].__getitem__, default=-1)
            hint = (
                "Return the number of the row in the whole table. An HHV at the limit is allowed."
            )
            compare(
                answer(scores, limit), right, hint if allowed else "No row is allowed: give -1."
            )


def front_and_choice(data: _Study, front: Any, point: Any) -> None:
    """Check a front and one chosen point against a grid, by their predicted targets."""
    front, point = np.asarray(front, dtype=float), np.asarray(point, dtype=float)
    require(front.ndim == 2 and front.shape[1] == 3, "front_points needs three coded columns.")
    require(point.shape == (3,), "chosen_point needs three coded numbers.")
    points = np.vstack([front, point])
    require((np.abs(points) <= 1 + 1e-9).all(), "Give coded points, between −1 and 1.")
    grid, scores = _predict(data.runs, _GRID), _predict(data.runs, points)
    # Up to its highest HHV, the front must offer nearly the recovery that the grid offers.
    for hhv in np.linspace(grid[:, 0].min(), grid[:, 0].max(), 10)[:-1]:
        hint = "A grid finds clearly better points than your front. Did you negate both targets?"
        require(_best_recovery(scores[:-1], hhv - 0.1) > _best_recovery(grid, hhv) - 1, hint)
    limit = data.facts["required_HHV"] + 0.5
    hint = "The predicted HHV at chosen_point is below the required HHV plus the margin."
    require(scores[-1, 0] >= limit - 0.01, hint)
    hint = "Another point reaches the required HHV plus the margin, with a clearly higher recovery."
    require(scores[-1, 1] > _best_recovery(grid, limit) - 1.5, hint)


def confirmation(data: _Study, mean_error: Any, standard_error: Any, passed: Any) -> None:
    """Check the comparison of six new batches with the prediction."""
    hhv = data.batches["HHV"]
    right = _predict(data.runs, _coded(data.batches))[0, 0] - hhv.mean()
    mistakes = {"mean_error has the wrong sign. Use predicted minus measured.": -right}
    hint = "mean_error is wrong. Code the conditions, and use the surface fitted to the 30 runs."
    compare(mean_error, right, hint, mistakes, decimals=3)
    mistakes = {
        "Divide the standard deviation by the square root of the number of batches.": hhv.std(),
        "Calculate the standard deviation with ddof=1.": hhv.sem(ddof=0),
    }
    compare(standard_error, hhv.sem(), "standard_error is wrong.", mistakes, decimals=3)
    hint = "Count the batches whose measured HHV is at least the required HHV, with no margin."
    compare(passed, (hhv >= data.facts["required_HHV"]).sum(), hint)
