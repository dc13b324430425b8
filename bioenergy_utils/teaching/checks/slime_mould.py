"""Checks for the tutorial on the slime mould algorithm."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._checks import Array
from ...optimize import slime_mould
from ..answers import compare, require, trials


def one_approach(answer: Any) -> None:
    """Check one approach, calculated by hand."""

    def position(weight: float) -> float:
        return 0.2 + 0.5 * (weight * 0.8 + 0.1)

    weight = 1 - 0.5 * np.log10(2)
    mistakes = {
        "The logarithm is to base 10.": position(1 - 0.5 * np.log(2)),
        "The worst agent is in the worse half. Check the sign in its weight.": position(2 - weight),
        "The weight is missing.": position(1),
        "The weight multiplies only X_A.": 0.2 + 0.5 * weight * 0.9,
        "X_B is negative, and it is subtracted.": position(weight) - 0.1,
    }
    hint = "Find the relative cost, then the weight, and then the new position."
    compare(answer, position(weight), hint, mistakes, decimals=3)


def magnification(answer: Callable[..., Any]) -> None:
    """Check the constant that gives a chosen probability of an approach."""
    drawn = [(rng.uniform(0.001, 0.5), rng.uniform(0.1, 0.99)) for rng in trials()]
    for gap, p in [(0.01, 0.9), *drawn, (4.0, 0.5), (0.2, 0.0)]:
        scaled_gap = 0.5 * np.log((1 + p) / (1 - p))
        mistakes = {
            "p is the tanh of the multiplied gap, and not that gap itself.": p / gap,
            "You need the inverse of tanh.": np.tanh(p) / gap,
            "That uses the inverse of tan. You need the inverse of tanh.": np.arctan(p) / gap,
            "That is the gap after the multiplication. Which constant gives it?": scaled_gap,
        }
        hint = "Write equation (3) for a gap that is multiplied by a constant, and solve it."
        compare(answer(gap, p), scaled_gap / gap, hint, mistakes)


def fair_moves(answer: Callable[..., Any]) -> None:
    """Check two moves that do not depend on the origin."""
    for rng, shift in zip(trials(), [0, 10, -3, 0, 1], strict=True):
        own, best, first, second = rng.uniform(-1, 1, 4) + shift
        W, v_b, v_c = rng.uniform([0.7, -2, -1], [1.3, 2, 1])
        result = answer(own, best, first, second, W, v_b, v_c)
        require(np.shape(result) == (2,), "Return two numbers: the approach and the contraction.")
        approach, contraction = result
        published = best + v_b * (W * first - second)
        right = published - v_b * (W - 1) * best  # equation (5), with c = -X_b
        mistakes = {
            "The approach still depends on the origin, because W multiplies X_A.": published,
            "W should multiply only the distance of X_A from X_b.": (
                best + v_b * W * (first - second)
            ),
            "Add X_b to the result of the approach.": right - best,
        }
        compare(approach, right, "In the approach, measure X_A and X_B from X_b.", mistakes)
        mistakes = {
            "The contraction still moves towards the origin.": v_c * own,
            "Add X_b to the result of the contraction.": v_c * (own - best),
        }
        hint = "In the contraction, v_c should multiply the distance of X_i from X_b."
        compare(contraction, v_c * own + (1 - v_c) * best, hint, mistakes)


def _dominated_by(scores: Array) -> Array:
    """Return a table whose entry [i, j] says whether point j dominates point i."""
    gains = scores - scores[:, None]
    return (gains.min(axis=2) >= 0) & (gains.max(axis=2) > 0)


def _layers(scores: Array) -> Array:
    """Give each point the length of the longest chain of points that dominate it."""
    dominated_by, layer = _dominated_by(scores), np.zeros(len(scores), dtype=int)
    for point in np.argsort(-scores.sum(axis=1)):
        layer[point] = layer[dominated_by[point]].max(initial=-1) + 1
    return layer


def layers(answer: Callable[..., Any]) -> None:
    """Check non-dominated sorting, also with ties and with three objectives."""
    chars = np.array([(22, 85), (25, 78), (22, 75), (20, 70), (24, 72), (19, 90), (21, 84)])
    drawn = [rng.integers(-2, 4, (9 + n, 2 + n % 2)) for n, rng in enumerate(trials())]
    for scores in [chars, *drawn, chars[[0, 0, 2]], chars[:1]]:
        right = _layers(scores)
        mistakes = {
            "Count the layers from 0.": right + 1,
            "Higher scores are better here.": _layers(-scores),
            "There are more than two layers. Continue until no point remains.": right > 0,
            "That is the number of points that dominate each point, which is not its layer.": (
                _dominated_by(scores).sum(axis=1)
            ),
        }
        hint = "Remove each front in turn, and store the original row number of each point."
        compare(answer(scores), right, hint, mistakes)


def _quadratic_terms(coded: Array) -> Array:
    columns = np.column_stack([np.ones(len(coded)), coded])
    first, second = np.triu_indices(columns.shape[1])
    return columns[:, first] * columns[:, second]


def _task_cost(deficit: Array, recovery: Array) -> Array:
    return 100 * (20 * deficit.clip(min=0) - recovery)


def _search_surfaces(
    coded: Array,
    hhv: Array,
    recovery: Array,
    required: float,
    seed: int,
    cost: Callable[[Array, Array], Array] = _task_cost,
) -> Array:
    """Fit two quadratic surfaces, and minimise a `cost` of the HHV deficit and the recovery."""
    fitted = np.linalg.lstsq(_quadratic_terms(coded), np.c_[required - hhv, recovery])[0]
    return slime_mould(
        lambda points: cost(*(_quadratic_terms(points) @ fitted).T),
        [(-1, 1)] * 3,
        max_evaluations=600,
        population=20,
        seed=seed,
        vectorized=True,
    ).x


_WRONG_COSTS: dict[str, Callable[[Array, Array], Array]] = {
    "The deficit is zero when the predicted HHV is high enough.": lambda d, e: 100 * (20 * d - e),
    "The deficit is the required HHV minus the predicted HHV.": lambda d, e: _task_cost(-d, e),
    "The search minimises, so subtract the energy recovery.": lambda d, e: _task_cost(d, -e),
    "Multiply the cost by 100. The search depends on its unit.": (
        lambda d, e: _task_cost(d, e) / 100
    ),
}


def best_conditions(answer: Callable[..., Any]) -> None:
    """Check the point with the highest predicted recovery that meets a required HHV."""
    # The last requirement is so low that it does not limit the search.
    for seed, rng, required in zip([1, 2, 3, 4], trials(4), [24, 23, 24.5, 15], strict=True):
        coded = rng.uniform(-1, 1, (37 + 3 * seed, 3))  # enough rows for every quadratic term
        severity = coded @ rng.uniform(0.3, 1, 3)
        hhv = 23 + 2 * severity + rng.normal(0, 0.3, len(coded))
        recovery = 85 - 4 * severity - 6 * np.sum(coded**2, axis=1) + rng.normal(size=len(coded))
        study = (coded, hhv, recovery, required, seed)
        mistakes = {hint: _search_surfaces(*study, cost) for hint, cost in _WRONG_COSTS.items()}
        hint = "Use the cost of step 2 and the settings of step 3, with the seed that is given."
        compare(answer(*study), _search_surfaces(*study), hint, mistakes, rtol=0, atol=1e-3)
