"""García-Nieto et al., Environ. Sci. Pollut. Res. (2023): its variables, models and searches.

The paper's Tables 2 and 4 were not in the text we had, so every range here is ours. C and epsilon
suit a target in per cent.
"""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, KFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from .. import datasets
from .._checks import Array, check_choice
from ..models import DualSVR, MomentumGrid, NeuralNetwork
from ..optimize import SwarmSearchCV
from ..validation import Reruns, Split, rerun

LABELS = {
    "temperature": "Temperature (°C)",
    "heating_rate": "Heating rate (°C/min)",
    "particle_size": "Particle size (mm)",
    "gas_flow": "Gas flow (mL/min)",
    **{name: f"{name} (wt %)" for name in ["C", "H", "N", "O", "VM", "FC"]},
    "ash": "Ash (wt %)",
}
INPUTS = list(LABELS)
COMPOSITION = INPUTS[4:]

TEST_SIZE = 0.2
FOLDS = 5
MIN_FEEDSTOCKS = 8  # with fewer, we neither hold feedstocks out nor resample them


class Budget(NamedTuple):
    """How much work a run of the notebook does.

    Attributes
    ----------
    evaluations : int
        Settings that each search for an SVR tries.
    epochs : int
        Training steps of an MLP.
    splits, quick_splits : int
        Splits for the models that are tuned, and for those that need no tuning.
    repeats, resamples : int
        Repeats of the folds on the measured gasification runs, and resamples of their feedstocks.
    shuffles : int
        Repeats of permutation importance.
    """

    evaluations: int
    epochs: int
    splits: int
    quick_splits: int
    repeats: int
    resamples: int
    shuffles: int


BUDGETS = {
    "class": Budget(
        evaluations=200,
        epochs=100,
        splits=10,
        quick_splits=200,
        repeats=3,
        resamples=1000,
        shuffles=10,
    ),
    "paper": Budget(
        evaluations=1000,
        epochs=500,
        splits=200,
        quick_splits=1000,
        repeats=10,
        resamples=5000,
        shuffles=50,
    ),
}
EVALUATIONS = {name: budget.evaluations for name, budget in BUDGETS.items()}

STANDARDISED, RANGE_SCALED = SCALINGS = ("with standardised inputs", "with inputs from −1 to 1")

_LINEAR = {"C": (0.1, 1000, "log"), "epsilon": (0.01, 5, "log")}
_RBF = _LINEAR | {"gamma": (0.001, 1, "log")}
SVR_RANGES: dict[str, dict[str, Any]] = {
    "linear": _LINEAR,
    "poly": _RBF | {"coef0": (0, 5), "degree": (2, 4, "int")},
    "rbf": _RBF,
    "sigmoid": _RBF | {"coef0": (-2, 2)},
}
MLP_GRID: dict[str, list[float]] = {
    "learning_rate": [0.05, 0.1, 0.2, 0.4, 0.8],
    "momentum": [0.0, 0.3, 0.6, 0.8, 0.9],
    "hidden_units": [2, 3, 4, 5, 6, 7, 9, 11],
}
# Without a search: the paper's rule of two hidden units to three inputs, and its lowest rate.
MLP_SETTINGS: dict[str, Any] = {"hidden_units": 7, "learning_rate": 0.2, "momentum": 0.9}


def inner_folds(grouped: bool = False) -> Any:
    """Return the paper's five random folds, or five that keep each feedstock whole."""
    return (GroupKFold if grouped else KFold)(FOLDS, shuffle=True, random_state=0)


def svr(kernel: str = "rbf", *, scaling: str = STANDARDISED, **settings: Any) -> Pipeline:
    """Return an SVR on inputs scaled in one of `SCALINGS`; `settings` are those of `DualSVR`."""
    check_choice("scaling", scaling, SCALINGS)
    if scaling == RANGE_SCALED:
        model = DualSVR(kernel, standardize=False, **settings)
        return Pipeline([("scale", MinMaxScaler((-1, 1))), ("svr", model)])
    return Pipeline([("scale", StandardScaler()), ("svr", DualSVR(kernel, **settings))])


def untuned_svr() -> Pipeline:
    """Return the SVR at LIBSVM's defaults: RBF, C = 1, epsilon = 0.1, gamma = 1 / inputs."""
    return svr(C=1, epsilon=0.1, gamma="auto")


def tuned_svr(
    *kernels: str,
    budget: str = "class",
    method: str = "bee_colony",
    grouped: bool = False,
    scaling: str = STANDARDISED,
) -> SwarmSearchCV:
    """Return the paper's search for the SVR with the best five-fold R².

    Parameters
    ----------
    *kernels : {"linear", "poly", "rbf", "sigmoid"}
        Given several, the search chooses among them; a range that they share is the first's.
    budget : {"class", "paper"}
        A key of ``BUDGETS``.
    method : str
        As for `SwarmSearchCV`; "random" is the baseline at the same budget.
    grouped : bool
        Whether the folds keep groups whole. `fit` then needs ``groups``.
    scaling : str
        One of ``SCALINGS``.
    """
    for kernel in kernels:
        check_choice("A kernel", kernel, SVR_RANGES)
    check_choice("budget", budget, BUDGETS)
    space: dict[str, Any] = {}
    for kernel in kernels:
        for name, span in SVR_RANGES[kernel].items():
            space.setdefault(f"svr__{name}", span)
    if len(kernels) > 1:
        space["svr__kernel"] = list(kernels)
    evaluations, folds = BUDGETS[budget].evaluations, inner_folds(grouped)
    return SwarmSearchCV(
        svr(kernels[0], scaling=scaling),
        space,
        method=method,
        max_evaluations=evaluations,
        cv=folds,
    )


def mlp(budget: str = "class", **settings: Any) -> NeuralNetwork:
    """Return the paper's MLP: logistic units, backpropagation with momentum, no weight decay."""
    check_choice("budget", budget, BUDGETS)
    epochs = BUDGETS[budget].epochs
    return NeuralNetwork(
        activation="logistic", solver="momentum", alpha=0, max_iter=epochs, **settings
    )


def tuned_mlp(*, budget: str = "class", grouped: bool = False) -> MomentumGrid:
    """Return the paper's grid search for the MLP. The arguments are those of `tuned_svr`."""
    return MomentumGrid(mlp(budget), MLP_GRID, cv=inner_folds(grouped))


def refit(
    model: Any,
    X: Array,
    y: Array,
    splits: Sequence[Split],
    groups: Array | None = None,
    n_jobs: int | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> tuple[list[Any], Reruns]:
    """Return the fitted models and the result of `validation.rerun`, which has these arguments."""
    models = []

    def keep(fitted: Any) -> None:
        models.append(fitted)
        progress(len(models) / len(splits))

    return models, rerun(model, X, y, splits, groups=groups, n_jobs=n_jobs, after_fit=keep)


def number_feedstocks(runs: pd.DataFrame) -> Array:
    """Give each run's feedstock a number: by its ``sample`` name, or else by its analysis."""
    if "sample" in runs:
        return datasets.number_feedstocks(runs["sample"], sort=True)
    return datasets.number_feedstocks(analysis=runs.filter(COMPOSITION), sort=True)


def describe_curve(line: Array, heights: Array) -> dict[str, Any]:
    """Describe a response curve in the terms of the paper's text on its Figure 5.

    Examples
    --------
    >>> found = describe_curve(np.array([1, 5, 8]), np.array([9, 1, 8]))
    >>> found["shape"], int(found["lowest_at"])
    ('falls then rises', 5)
    """
    slopes = np.sign(np.diff(heights))
    steps = ["rises" if slope > 0 else "falls" for slope, _ in groupby(slopes[slopes != 0])]
    found = {"lowest": heights.min(), "highest": heights.max(), "last": heights[-1]}
    return found | {"shape": " then ".join(steps) or "flat", "lowest_at": line[heights.argmin()]}


def best_of(scores: pd.Series, count: int) -> Array:
    """Return for each split the highest score among it and the `count` - 1 splits after it.

    Examples
    --------
    >>> best_of(pd.Series([1, 4, 2, 3]), 2).tolist()
    [4, 4, 3, 3]
    """
    return np.fmax.reduce([np.roll(scores, -step) for step in range(count)])
