"""The hydrochar paper's search for the best char, and the physical limits that we add to it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .. import datasets, fuel
from .._checks import Array
from ..optimize import pareto_slime_mould
from .hydrochar import INPUTS, TARGETS

Goal = Mapping[str, Mapping[str, int]]

# Each goal has two scores. A score is the mean of its standardised targets, with these signs.
GOALS: dict[str, Goal] = {
    "fuel": {"energy": {"energy_recovery": 1}, "quality": {"char_HHV": 1}},
    "storage": {
        "capture": {"char_C": 1, "carbon_recovery": 1},
        "stability": {"char_HC": -1, "char_OC": -1, "char_NC": -1},
    },
}
ANALYSES = (["C", "H", "N", "O"], ["VM", "FC"])  # each makes 100 % with the ash


class NoFeasiblePoint(ValueError):
    """A search found no point that satisfies the physical limits."""


def goals_for(targets: Sequence[str]) -> dict[str, Goal]:
    """Return the paper's goals that these targets can score, or else a goal made of the first two.

    Examples
    --------
    >>> goals_for(["char_yield", "char_OC"])
    {'your targets': {'first': {'char_yield': 1}, 'second': {'char_OC': -1}}}
    """
    possible = {
        name: goal
        for name, goal in GOALS.items()
        if all(set(signs) & set(targets) for signs in goal.values())
    }
    signed = [{name: GOALS["storage"]["stability"].get(name, 1)} for name in targets[:2]]
    return possible or {"your targets": {"first": signed[0], "second": signed[-1]}}


def run_box(rows: pd.DataFrame, waste: str) -> pd.DataFrame:
    """Return the range of a waste's runs as `paper_box` would; of all runs if it has none."""
    own = rows[rows["kind"] == waste]
    return (own if len(own) else rows)[INPUTS].agg(["min", "max"]).set_axis(["low", "high"])


def within_conditions(rows: pd.DataFrame) -> pd.DataFrame:
    """Keep the runs whose temperature, time and water are within Table 1's widest bounds."""
    bounds, conditions = datasets.load("hydrochar/bounds"), INPUTS[7:]
    low, high = bounds[conditions].min(), bounds[conditions].max()
    return rows[~((rows[conditions] < low) | (rows[conditions] > high)).any(axis=1)]


def best_by_waste(
    predict: Callable[[Array], Array], X: Array, kinds: Array, count: int
) -> pd.DataFrame:
    """Return each waste's highest predictions, over its runs and `count` points in their range.

    The points are random, and far cheaper than a search when the model is refitted many times.
    """
    shares, best = np.random.default_rng(0).random((count, X.shape[1])), {}
    for waste in np.unique(kinds):
        runs = X[kinds == waste]
        points = runs.min(axis=0) + shares * np.ptp(runs, axis=0)
        best[waste] = np.atleast_1d(predict(np.vstack([runs, points])).max(axis=0))
    return pd.DataFrame(best).T


def paper_box(waste: str, closable: bool = False) -> pd.DataFrame:
    """Return Table 1's bounds for a waste, with rows "low" and "high" put in order.

    No manure in the printed box sums to 100 %. With `closable`, its volatile matter has the range
    that its fixed carbon and ash leave.
    """
    printed = datasets.load("hydrochar/bounds").set_index("waste").loc[waste, INPUTS]
    box = pd.DataFrame(np.sort(printed.to_numpy(float), axis=0), ["low", "high"], INPUTS)
    if closable and waste == "manure":
        box["VM"] = (100 - box["FC"] - box["ash"]).to_numpy()[::-1]
    return box


def close_feeds(points: Array, box: pd.DataFrame) -> Array:
    """Make both analyses of each feedstock sum to 100 %, keeping its ash.

    The gap is shared in proportion to the room that each part has left in the `box`, whose columns
    name those of `points`. An analysis that lacks a part is left alone.
    """
    closed, names, (low, high) = points.copy(), list(box), box.to_numpy()
    for parts in ANALYSES:
        if {*parts, "ash"} <= set(names):
            at = [names.index(part) for part in parts]
            gap = 100 - points[:, [*at, names.index("ash")]].sum(axis=1, keepdims=True)
            room = np.where(gap > 0, high[at] - points[:, at], points[:, at] - low[at]) + 1e-12
            closed[:, at] += gap * room / room.sum(axis=1, keepdims=True)
    return closed


def balances(runs: Any) -> dict[str, Any]:
    """Return five percentages that cannot exceed 100, from a table of inputs and targets.

    They are the two recoveries as given, the two that the yield and the char imply, and the char's
    C, H, O and N together. The feedstock's HHV is Channiwala and Parikh's.
    """
    feed_hhv = fuel.channiwala_parikh({name: runs[name] for name in [*ANALYSES[0], "ash"]})
    per_carbon = sum(
        runs[f"char_{element}C"] / fuel.atomic_ratio({"C": 1.0, element: 1.0}, element)
        for element in "HON"
    )
    return {
        "energy recovery": runs["energy_recovery"],
        "implied energy recovery": fuel.energy_recovery(
            runs["char_yield"], runs["char_HHV"], feed_hhv
        ),
        "carbon recovery": runs["carbon_recovery"],
        "implied carbon recovery": fuel.carbon_recovery(
            runs["char_yield"], runs["char_C"], runs["C"]
        ),
        "char C + H + O + N": runs["char_C"] * (1 + per_carbon),
    }


def _excess(runs: Any) -> Array:
    """Return how far each char exceeds each physical limit. A missing variable exceeds none."""
    over = [share - 100 for share in [*balances(runs).values(), runs["char_yield"]]]
    return np.nan_to_num(np.column_stack(over + [-runs[name] for name in TARGETS]))


def impossible(runs: Any) -> Array:
    """Mark the chars with a negative property, or with a yield or one of `balances` above 100 %."""
    return _excess(runs).max(axis=1) > 1e-6


def goal_scores(runs: Any, goal: str | Goal, measured: pd.DataFrame) -> dict[str, Any]:
    """Return a goal's two scores, in standard deviations of the `measured` targets.

    A target that `measured` lacks is left out, and a score with none left is zero.
    """
    return _scorer(goal, measured)(runs)


def _scores_of(goal: str | Goal) -> Goal:
    return GOALS[goal] if isinstance(goal, str) else goal


def _scorer(goal: str | Goal, measured: pd.DataFrame) -> Callable[[Any], dict[str, Any]]:
    mean, sd = measured.mean().to_dict(), measured.std().to_dict()

    def score(runs: Any, signs: Mapping[str, int]) -> Any:
        parts = [signs[name] * (runs[name] - mean[name]) / sd[name] for name in signs if name in sd]
        return np.mean(parts, axis=0) if parts else np.zeros(len(runs[TARGETS[0]]))

    return lambda runs: {name: score(runs, signs) for name, signs in _scores_of(goal).items()}


def pareto_front(
    predict: Callable[[Array], Any],
    box: pd.DataFrame,
    goal: str | Goal,
    measured: pd.DataFrame,
    *,
    limits: bool = False,
    pull: Callable[[Array], Array] = np.asarray,
    max_evaluations: int = 2000,
    seed: int = 0,
) -> pd.DataFrame:
    """Search a box with the slime mould for the best trade-offs between a goal's two scores.

    Parameters
    ----------
    predict : callable
        From an array with the columns of `box` to one with the columns of `measured`.
    box : DataFrame
        The lowest and highest value of each input, as two rows.
    goal : {"fuel", "storage"} or dict
        A key of ``GOALS``, or two scores in the same form.
    measured : DataFrame
        The targets that the model was fitted to, which set the scale of the scores.
    limits : bool
        Close the feedstock, and allow no char that is `impossible`. A limit that needs a missing
        column is not applied.
    pull : callable, optional
        Moves the points after their feedstocks are closed, such as towards the nearest run.
    max_evaluations, seed : int
        As for `pareto_slime_mould`.

    Returns
    -------
    DataFrame
        The front, with all the paper's variables (NaN if missing), the two scores, and ``merit``,
        their mean. The paper's equally weighted optimum has the highest merit, and comes first.
    """
    names, score = [*box, *measured], _scorer(goal, measured)

    def describe(points: Array) -> dict[str, Array]:
        known = dict(zip(names, np.column_stack([points, predict(points)]).T, strict=True))
        return dict.fromkeys(INPUTS + TARGETS, np.full(len(points), np.nan)) | known

    found = pareto_slime_mould(
        lambda points: -np.column_stack(list(score(describe(points)).values())),
        box.to_numpy().T,
        max_evaluations=max_evaluations,
        seed=seed,
        vectorized=True,
        constraints=(lambda points: _excess(describe(points))) if limits else None,
        repair=lambda points: pull(close_feeds(points, box) if limits else points),
    )
    if not found.success:
        raise NoFeasiblePoint("The search found no point in the box that satisfies the limits.")
    scores = dict(zip(_scores_of(goal), -found.fun.T, strict=True), merit=-found.fun.mean(axis=1))
    front = pd.DataFrame(describe(found.x) | scores)
    return front.sort_values("merit", ascending=False, ignore_index=True)
