"""Bee-colony tuning of SVR on a simulated table of the hydrogen study's size, 85 x 11."""

from functools import cache, partial
from typing import Any

import numpy as np

from benchmarks.job import Job, Outcome, timed

EVALUATIONS, SOURCES = 2_020, 20  # pygmo counts generations: 20 sources, then 50 of 40 trials
RANGES = {"C": (0.1, 1e4), "epsilon": (1e-3, 0.5), "gamma": (1e-3, 1.0)}
DEGREES = (2, 4)
# At ten times the rows a whole search would take hours, and a short one would time the luck of its
# draws. So both sides score the same few candidates, spread evenly over each range.
SAMPLE = 8


def problem(scale: int) -> tuple[Any, Any, list[tuple[Any, Any]]]:
    """Return standardised inputs and target, and the row numbers of five folds."""
    rng = np.random.default_rng(0)
    rows = 85 * scale
    X = rng.normal(size=(rows, 11)) + rng.normal(size=(rows, 3)) @ rng.normal(size=(3, 11))
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    y = X[:, 0] + np.tanh(X[:, 1]) + 0.4 * X[:, 2] * X[:, 3] + 0.3 * X[:, 4] ** 2
    y += 0.25 * rng.normal(size=rows)
    fold = np.arange(rows) % 5
    splits = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(5)]
    return X, (y - y.mean()) / y.std(), splits


def sample() -> list[dict[str, Any]]:
    """Return a Latin hypercube of candidates."""
    rng = np.random.default_rng(0)
    columns = {
        name: low * (high / low) ** ((rng.permutation(SAMPLE) + 0.5) / SAMPLE)
        for name, (low, high) in RANGES.items()
    }
    return [
        {name: values[k] for name, values in columns.items()} | {"degree": 2 + k % 3}
        for k in range(SAMPLE)
    ]


def r2(measured: Any, predicted: Any) -> Any:
    """Return R² along the last axis."""
    return 1 - ((predicted - measured) ** 2).mean(axis=-1) / measured.var()


def ours(kernel: str, scale: int) -> Outcome:
    """Tune DualSVR with SwarmSearchCV."""
    from bioenergy_utils.models import DualSVR
    from bioenergy_utils.optimize import SwarmSearchCV

    X, y, splits = problem(scale)
    model = DualSVR(kernel, coef0=1.0, standardize=False)  # the peer's model
    if scale > 1:
        folds = [(X[train], y[train], X[test]) for train, test in splits]
        seconds, predicted = timed(lambda: model.predict_candidates(sample(), folds), repeats=1)
        scores = [r2(y[test], rows) for (_, test), rows in zip(splits, predicted, strict=True)]
        note = f"the same {SAMPLE} candidates on both sides, in place of a search"
        return Outcome(seconds, np.mean(scores, axis=0).max(), note)
    space: dict[str, Any] = {name: (*ends, "log") for name, ends in RANGES.items()}
    if kernel == "poly":
        space["degree"] = (*DEGREES, "int")
    search = SwarmSearchCV(
        model,
        space,
        method="bee_colony",
        max_evaluations=EVALUATIONS,
        population=SOURCES,
        cv=splits,
    )
    seconds, _ = timed(lambda: search.fit(X, y), repeats=1)
    distinct = {tuple(each.values()) for each in search.cv_results_["params"]}
    note = f"{len(distinct):,} distinct candidates"
    return Outcome(seconds, search.best_score_, note)


def theirs(kernel: str, scale: int) -> Outcome:
    """Tune libsvm with pygmo, with the rows compared once and scikit-learn's checks turned off."""
    import warnings

    import pygmo
    import sklearn
    from scipy.spatial.distance import cdist
    from sklearn.svm import SVR

    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    warnings.simplefilter("ignore")
    X, y, splits = problem(scale)
    pairs = cdist(X, X, "sqeuclidean") if kernel == "rbf" else X @ X.T
    limit = 200_000 if scale > 1 else -1

    @cache  # SwarmSearchCV does not fit a repeated candidate again, so neither does the peer.
    def score(C: float, epsilon: float, gamma: float, degree: int = 0) -> float:
        gram = np.exp(-gamma * pairs) if kernel == "rbf" else (gamma * pairs + 1) ** degree
        scores = []
        for train, test in splits:
            model = SVR(kernel="precomputed", C=C, epsilon=epsilon, max_iter=limit)
            model.fit(gram[np.ix_(train, train)], y[train])
            predicted = gram[np.ix_(test, train[model.support_])] @ model.dual_coef_[0]
            scores.append(r2(y[test], predicted + model.intercept_))
        return float(np.mean(scores))

    if scale > 1:
        seconds, best = timed(lambda: max(score(**each) for each in sample()), repeats=1)
        return Outcome(seconds, best, f"libsvm cut short at {limit:,} iterations, in its favour")

    bounds = np.log(list(RANGES.values())).tolist()
    if kernel == "poly":
        bounds.append([DEGREES[0] - 0.499, DEGREES[1] + 0.499])

    class Tuning:
        def fitness(self, point: Any) -> list[float]:
            return [-score(*np.exp(point[:3]), *map(round, point[3:]))]

        def get_bounds(self) -> tuple[Any, ...]:
            return tuple(zip(*bounds, strict=True))

    def search() -> float:
        generations = (EVALUATIONS - SOURCES) // (2 * SOURCES)
        colony = pygmo.bee_colony(gen=generations, limit=SOURCES * len(bounds), seed=0)
        population = pygmo.population(Tuning(), SOURCES, seed=0)
        return -pygmo.algorithm(colony).evolve(population).champion_f[0]

    seconds, best = timed(search, repeats=1)
    return Outcome(seconds, best, f"{score.cache_info().misses:,} for the peer")


JOBS = [
    Job(
        title=f"Bee-colony tuning of SVR, {label}",
        peer="pygmo + libsvm, precomputed Gram matrix",
        quality="best five-fold R²",
        ours=partial(ours, kernel),
        theirs=partial(theirs, kernel),
    )
    for kernel, label in [("poly", "polynomial"), ("rbf", "RBF")]
]
