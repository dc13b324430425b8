"""From fitted models to the laboratory: the best conditions, trade-offs, and the next runs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from .._checks import Array, check_choice, check_count
from .candidates import GAUSSIAN_PROCESS, built_in
from .comparison import Comparison
from .design_space import Bounds, Feed, possible_runs
from .evidence import groups_of
from .fitting import Fitted, Training
from .prediction import inputs_of, predict

Comparisons = Comparison | Sequence[Comparison]
Constraints = Mapping[str, tuple[float | None, float | None]] | None
Rule = Callable[[pd.DataFrame], Any] | None

_SEARCHED, _MOST_TO_CHOOSE_FROM = 3000, 1500


def as_list(comparisons: Comparisons) -> list[Comparison]:
    """Accept one target's comparison, or a list with one for each target."""
    listed = [comparisons] if isinstance(comparisons, Comparison) else list(comparisons)
    targets = [each.task.y.name for each in listed]
    if not listed or len(set(targets)) < len(targets):
        raise ValueError("Give one comparison for each target.")
    return listed


def predict_targets(
    comparisons: Comparisons, rows: pd.DataFrame, level: float = 0.9
) -> pd.DataFrame:
    """Predict several targets for the same rows.

    Parameters
    ----------
    comparisons : Comparison or list of Comparison
        One for each target.
    rows, level
        As for `predict`.

    Returns
    -------
    DataFrame
        For each target, its prediction and columns that end in " low" and " high". Then
        ``extrapolates`` and ``note``, for any of the targets.
    """
    found = {each.task.y.name: predict(each, rows, level) for each in as_list(comparisons)}
    columns = {
        f"{target} {part}".removesuffix(" predicted"): table[part].to_numpy()
        for target, table in found.items()
        for part in ("predicted", "low", "high")
    }
    columns["extrapolates"] = np.any([table["extrapolates"] for table in found.values()], axis=0)
    notes = zip(*(table["note"] for table in found.values()), strict=True)
    joined = ["; ".join(dict.fromkeys(filter(None, "; ".join(row).split("; ")))) for row in notes]
    result = pd.DataFrame(columns, rows.index).assign(note=joined)
    result.attrs["interval"] = " ".join(dict.fromkeys(t.attrs["interval"] for t in found.values()))
    return result


def best_conditions(
    comparisons: Comparisons,
    feed: Feed = None,
    *,
    maximize: bool = True,
    bounds: Bounds = None,
    constraints: Constraints = None,
    rule: Rule = None,
    level: float = 0.9,
) -> pd.DataFrame:
    """Find the conditions with the best prediction for one feed.

    The search keeps to runs that do not extrapolate. It goes beyond them only if your bounds do, or
    if the feed itself does, and the result is then flagged.

    Parameters
    ----------
    comparisons : Comparison or list of Comparison
        The first target is optimised. The others are reported, and may be constrained.
    feed : str, int or dict, optional
        A feedstock's name, one of its data rows, or the properties of a new feed.
    maximize : bool
        Seek the highest prediction, or else the lowest.
    bounds : dict, optional
        For a condition: (low, high), a list of categories, or one value. The default is its range
        in the table.
    constraints : dict, optional
        For a target: the (low, high) that its prediction must keep to. Either may be None.
    rule : callable, optional
        Takes a table of runs, and gives True for those that can be made.
    level : float
        As for `predict`.

    Returns
    -------
    DataFrame
        One row: the conditions, and then the columns of `predict_targets`. The best of many
        predictions is a little optimistic, so confirm it with a run.
    """
    check_choice("maximize", maximize, (True, False))
    listed = as_list(comparisons)
    runs = _allowed_runs(listed, feed, bounds, constraints, rule, level)
    values = runs[listed[0].task.y.name]
    return _for_the_laboratory(listed, runs.loc[[values.idxmax() if maximize else values.idxmin()]])


def pareto_front(
    comparisons: Sequence[Comparison],
    feed: Feed = None,
    *,
    maximize: tuple[bool, bool] = (True, True),
    bounds: Bounds = None,
    constraints: Constraints = None,
    rule: Rule = None,
    level: float = 0.9,
) -> pd.DataFrame:
    """Find the conditions at which neither of two targets can improve without a loss in the other.

    The first two `comparisons` give the targets, and `maximize` has an entry for each. The other
    arguments and the columns are those of `best_conditions`.
    """
    listed = as_list(comparisons)
    if len(listed) < 2 or np.shape(maximize) != (2,):
        raise ValueError("A Pareto front needs two targets, and maximize needs an entry for each.")
    runs = _allowed_runs(listed, feed, bounds, constraints, rule, level)
    first, second = (
        runs[each.task.y.name].to_numpy() * (1 if up else -1)
        for each, up in zip(listed, maximize, strict=False)
    )
    # From the best in the first target downward, keep each run that sets a record in the second.
    order = np.lexsort([-second, -first])
    record = np.maximum.accumulate(np.append(-np.inf, second[order]))[:-1]
    return _for_the_laboratory(listed, runs.iloc[order[second[order] > record]])


def next_runs(
    comparisons: Comparisons,
    feed: Feed = None,
    count: int = 3,
    *,
    maximize: bool = True,
    bounds: Bounds = None,
    constraints: Constraints = None,
    rule: Rule = None,
    level: float = 0.9,
) -> pd.DataFrame:
    """Choose the `count` runs that are expected to improve most on the best result for one feed.

    A Gaussian process weighs a good prediction against an uncertain one. After each choice it
    counts that run as made, so the runs spread out. They may lie far from the table's rows, and are
    then flagged. The other arguments and the columns are those of `best_conditions`.
    """
    check_choice("maximize", maximize, (True, False))
    listed = as_list(comparisons)
    runs = _allowed_runs(listed, feed, bounds, constraints, rule, level, explore=True)
    runs = runs.sample(min(len(runs), _MOST_TO_CHOOSE_FROM), random_state=0)
    task, process = listed[0].task, _process(listed[0])
    X = inputs_of(task, runs.assign(**{name: 0 for name in task.X if name not in runs}))
    groups = groups_of(task, X, runs)
    is_known = task.groups[:, 0] == groups[0, 0]
    groups[:, 0] = groups[0, 0] if groups[0, 0] is not None else "the new feed"
    arguments = process.arguments(task.encode(X).to_numpy(), groups)
    sign = 1 if maximize else -1
    mean = sign * process.estimator.predict(*arguments)

    best = float(np.median(mean))  # with no run of this feed yet, a typical result
    if is_known.any():
        made = process.predict(task.encode(task.X).to_numpy()[is_known], task.groups[is_known])
        best = min(np.max(sign * made), mean.max())
    covariance = process.estimator.predict_covariance(*arguments)
    chosen = most_improving(mean, covariance, best, min(check_count("count", count), len(X)))
    return _for_the_laboratory(listed, runs.iloc[chosen])


def most_improving(mean: Array, covariance: Array, best: float, count: int) -> list[int]:
    """Choose candidates one at a time, by their expected improvement on `best`."""
    chosen: list[int] = []
    for _ in range(count):
        sd = np.sqrt(np.maximum(covariance.diagonal(), 1e-18))
        z = (mean - best) / sd
        improvement = sd * (z * stats.norm.cdf(z) + stats.norm.pdf(z))
        improvement[chosen] = -np.inf
        chosen.append(pick := int(improvement.argmax()))
        # Suppose that the run gives its predicted value. Only the uncertainty then changes.
        # Allowing for noise here would fill the plan with repeats of nearly the same run.
        shared = covariance[pick]
        covariance = covariance - np.outer(shared, shared) / sd[pick] ** 2
        best = max(best, mean[pick])
    return chosen


def _process(comparison: Comparison) -> Fitted:
    """Return the comparison's Gaussian process, or fit one if it was not compared."""
    if GAUSSIAN_PROCESS in comparison.finals:
        return comparison.finals[GAUSSIAN_PROCESS].model
    task = comparison.task
    training = Training(task, task.encode(task.X), np.arange(len(task.y)))
    return Fitted(built_in(task)[GAUSSIAN_PROCESS], {}, training)


def _allowed_runs(
    listed: list[Comparison],
    feed: Feed,
    bounds: Bounds,
    constraints: Constraints,
    rule: Rule,
    level: float,
    explore: bool = False,
) -> pd.DataFrame:
    """Predict many possible runs, and keep those that meet the rule and the constraints."""
    task = listed[0].task
    runs = possible_runs(task, feed, bounds, _SEARCHED)
    if rule is not None:
        runs = runs[np.asarray(rule(runs), dtype=bool)]
    if runs.empty:
        raise ValueError("The rule allows no run within the bounds.")
    predicted = predict_targets(listed, runs, level)
    runs = pd.concat([runs, predicted], axis=1).dropna(subset=[c.task.y.name for c in listed])
    if runs.empty:
        raise ValueError(f"This feedstock cannot be predicted: {predicted['note'].iloc[0]}.")
    for target, (low, high) in (constraints or {}).items():
        check_choice("A target in constraints", target, [each.task.y.name for each in listed])
        span = f"{runs[target].min():.4g} to {runs[target].max():.4g}"
        ends = (-np.inf if low is None else low, np.inf if high is None else high)
        if (runs := runs[runs[target].between(*ends)]).empty:
            raise ValueError(
                f"No run meets the constraint on {target}. Its predictions range from {span}."
            )
    # Being out of range was asked for, by a bound or by the feed. Being far from all rows was not.
    is_near = ~runs["note"].str.contains("far from every row")
    runs = runs if explore or not is_near.any() else runs[is_near]
    runs.attrs = predicted.attrs
    return runs


def _for_the_laboratory(listed: list[Comparison], runs: pd.DataFrame) -> pd.DataFrame:
    """Put the conditions first and the feed last, and number the runs from 1."""
    task = listed[0].task
    feed = [*task.inputs("feed"), *([] if task.names is None else [task.names.name])]
    last = [name for name in dict.fromkeys(feed) if name in runs]
    ordered = runs[[name for name in runs if name not in last] + last]
    return ordered.set_axis(pd.RangeIndex(1, len(runs) + 1, name="run"))
