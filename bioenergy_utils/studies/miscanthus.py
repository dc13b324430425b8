"""Brandić et al., Mathematics 10, 3732 (2022): its variables, regression forms and network."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.preprocessing import scale

from .. import datasets, metrics
from .._checks import Array
from ..claims import MIN_RERUNS
from ..models import NeuralNetwork
from ..validation import random_splits

INPUTS = ["N", "C", "S", "H", "O"]
TARGET = "HHV"

# Table 1, as terms for DataFrame.eval. Each form also has a constant.
FORMS = {
    "model1": ["C"],
    "model2": ["H"],
    "model3": ["O"],
    "model4": ["O/C"],
    "model5": ["H/C"],
    "model6": ["C", "H", "C**2", "H**2"],
    "model7": ["O/C", "H/C", "(O/C)**2", "(H/C)**2"],
    "model8": ["C"],
    "model9": ["C**2", "C", "H", "C*H", "N"],
    "model10": ["C**2"],
}

# The columns of Table 3.
SCORES = ["chi2", "RMSE", "MBE", "MPE", "SSE", "R2", "skewness", "kurtosis", "SD", "variance"]

HELD_OUT = 0.15  # for validation and again for the test, which leaves 70 % for training
SETS = ("training", "validation", "test")  # Table 5 exchanges the last two names
MAX_HIDDEN_UNITS = 20
TRAININGS = 100_000
# Table 5: a plain sum of squares, so no weight decay.
NETWORK_SETTINGS: dict[str, Any] = {
    "activation": "tanh",
    "output_activation": "logistic",
    "solver": "bfgs",
    "alpha": 0,
}
_LARGEST_BATCH = 100  # networks: a fraction of a second, so that a search can be stopped


class Budget(NamedTuple):
    """How much the notebook computes.

    Attributes
    ----------
    first_search, each_search : int
        The networks in the single search, and in each of the repeated searches.
    explorer_searches : tuple of int
        The sizes that the explorer offers.
    splits, paper_splits : int
        The repeated searches in each setting, and on the paper's own rows.
    folds, resamples : int
        For cross-validation, and for the tests on independent rows.
    """

    first_search: int
    each_search: int
    splits: int
    explorer_searches: tuple[int, ...] = (200, 300, 1000, 10_000, TRAININGS)
    paper_splits: int = MIN_RERUNS
    folds: int = 5
    resamples: int = 1000


BUDGETS = {"class": Budget(500, 200, 30), "paper": Budget(TRAININGS, 1000, 50)}


def forms_for(inputs: Sequence[str]) -> list[str]:
    """List the regressions of Table 1 that need no other inputs than these."""
    return [
        model for model, terms in FORMS.items() if set("".join(terms)) & set(INPUTS) <= set(inputs)
    ]


def terms_of(model: str, rows: pd.DataFrame) -> Array:
    """Give a regression's terms as columns, each scaled to an SD of 1 for numerical accuracy."""
    return scale(np.column_stack([rows.eval(term) for term in FORMS[model]]))


def feedstocks_of(rows: pd.DataFrame) -> pd.Series:
    """Name each row's feedstock. A row with no ``sample`` name is a feedstock of its own."""
    names = rows.get("sample", pd.Series(index=rows.index, dtype=object)).astype(object)
    return datasets.feedstocks(names.where(names.notna(), "row " + rows.index.astype(str)))


def three_way_splits(
    n_rows: int,
    count: int,
    groups: ArrayLike | None = None,
    names: Sequence[str] = ("training", "stopping", "untouched"),
) -> Iterator[dict[str, Array]]:
    """Split the rows 70/15/15, many times.

    Parameters
    ----------
    n_rows, count : int
        The size of the table, and the number of splits.
    groups : array-like, optional
        A label for each row. The shares then count groups, and no group is in two sets.
    names : sequence of str
        What to call the rows that fit the weights, stop the training, and score the network.

    Yields
    ------
    dict
        The positions of the rows in each set, by its name.
    """
    for seed, (rest, untouched) in enumerate(random_splits(n_rows, count, HELD_OUT, groups=groups)):
        inner = None if groups is None else np.asarray(groups)[rest]
        [(training, stopping)] = random_splits(
            len(rest), 1, HELD_OUT / (1 - HELD_OUT), groups=inner, seed=seed
        )
        yield dict(zip(names, [rest[training], rest[stopping], untouched], strict=True))


def random_networks(trainings: int, seed: int = 0) -> Iterator[tuple[NeuralNetwork, Array]]:
    """Prepare networks of random sizes, in small batches of one size, which train quickly together.

    Parameters
    ----------
    trainings, seed : int
        The number of networks, and the seed of their sizes and starting weights.

    Yields
    ------
    batch : NeuralNetwork
        Not yet fitted, with one restart for each network.
    numbers : ndarray
        The networks' places, from 1 to `trainings`, in a search that tries sizes in random order.
    """
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, MAX_HIDDEN_UNITS + 1, trainings)
    for size in np.unique(sizes):
        places = np.flatnonzero(sizes == size) + 1
        for numbers in np.split(places, range(_LARGEST_BATCH, len(places), _LARGEST_BATCH)):
            batch = NeuralNetwork(int(size), n_restarts=len(numbers), random_state=rng)
            yield batch.set_params(**NETWORK_SETTINGS), numbers


def goodness(measured: ArrayLike, predicted: ArrayLike) -> dict[str, Any]:
    """Give the ten scores of Table 3, for one row of predictions or for several.

    The reduced χ² divides by the number of samples less one, which agrees with that table.
    """
    scores = {"chi2": metrics.reduced_chi_square(measured, predicted, 1)}
    scores |= metrics.scores(measured, predicted, ["RMSE", "MBE", "MPE", "SSE", "R2"])
    scores |= metrics.residual_moments(measured, predicted)
    return {name: scores[name] for name in SCORES}


def score_batch(
    batch: NeuralNetwork, X: Array, y: Array, parts: Mapping[str, Array]
) -> pd.DataFrame:
    """Score each network of a fitted batch, as in Tables 3 and 5.

    Parameters
    ----------
    batch : NeuralNetwork
        With a restart for each network.
    X, y : ndarray
        All the rows.
    parts : dict
        From `three_way_splits`.

    Returns
    -------
    DataFrame
        A row for each network: its ``units`` and ``iterations``, the scores of `goodness` on all
        rows, and for each set its RMSE (under the set's name), ``_r`` and ``_error`` (MSE / 2).
    """
    predicted = batch.predict_restarts(X)
    scores = {"units": batch.hidden_units, "iterations": batch.restart_scores_.n_iter.to_numpy()}
    scores |= goodness(y, predicted)
    for name, rows in parts.items():
        scores[name] = metrics.rmse(y[rows], predicted[:, rows])
        scores[f"{name}_r"] = metrics.pearson_r(y[rows], predicted[:, rows])
        scores[f"{name}_error"] = scores[name] ** 2 / 2
    return pd.DataFrame(scores)
