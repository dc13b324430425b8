"""Faizollahzadeh Ardabili et al., Energies 11, 2889 (2018): its variables and settings."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from .._checks import Array, check_count
from ..validation import Split

LABELS = {
    "temperature": "Temperature (°C)",
    "time": "Time (min)",
    "alcohol_ratio": "Alcohol/oil (mol/mol)",
    "catalyst": "Catalyst (wt %)",
    "mixing": "Mixing (rpm)",
}
FACTORS = list(LABELS)
ESTERS = ["methyl", "ethyl"]

TEST_SIZE = 0.25
# Table 2 and Eq. 6: 15 sigmoid units, solved by the pseudo-inverse with no output bias.
ELM_SETTINGS: dict[str, Any] = {"hidden_units": 15, "alpha": 0, "fit_intercept": False}
# The text gives no scaling, so the notebook puts each scaling that it tries in front of the SVR.
SVR_SETTINGS: dict[str, Any] = {
    "kernel": "rbf",
    "C": 1000,
    "epsilon": 0.05,
    "gamma": 0.35,
    "standardize": False,
}


class Budget(NamedTuple):
    """How often each calculation is repeated.

    Attributes
    ----------
    first_look : int
        Splits for the ELM under its first reading.
    reruns : int
        Splits for each reading of the ELM and the SVR.
    hybrids : int
        How many of those reruns get a response surface.
    others : int
        Splits for the models that the paper only quotes.
    curve : int
        Splits for the long search, and for the explorer of the best of N.
    tries, long_search : int
        The N in "best of N", for the listed reading and for one further check. They say what is
        computed, and not how precisely, so both budgets have the same.
    """

    first_look: int
    reruns: int
    hybrids: int
    others: int
    curve: int
    tries: int = 100
    long_search: int = 1000


BUDGETS = {
    "class": Budget(first_look=2000, reruns=400, hybrids=200, others=50, curve=200),
    "paper": Budget(first_look=2000, reruns=2000, hybrids=2000, others=2000, curve=1000),
}


def elm_tries(
    scaler: Any, X: Array, Y: Array, splits: Iterable[Split], tries: int
) -> Iterator[Array]:
    """Fit the paper's ELM many times on each split, with new random weights each time.

    All the tries of a split are solved in one call, which is much faster than one `models.ELM`
    after another. The first try on split number k is the `ELM` with ``random_state=k``.

    Parameters
    ----------
    scaler : transformer
        A copy is fitted to the training inputs of each split.
    X, Y : ndarray
        The factors and the yields, with a column for each.
    splits : iterable of (train, test)
        Row positions.
    tries : int
        How many networks to fit on each split. More tries extend the same sequence.

    Yields
    ------
    ndarray of shape (tries, rows, esters)
        For each split, every network's predictions for the training and test rows alike.
    """
    shape = (check_count("tries", tries), ELM_SETTINGS["hidden_units"], X.shape[1] + 1)
    scaler = clone(scaler)
    for seed, (train, _) in enumerate(splits):
        draws = np.random.default_rng(seed).random(shape).transpose(0, 2, 1)
        biases, weights = draws[:, :1], 2 * draws[:, 1:] - 1
        scaled = scaler.fit(X[train]).transform(X)
        # As in `ELM`, a factor that is constant in the training rows has no effect.
        scaled = np.where(np.ptp(X[train], axis=0) > 0, scaled, scaled[train[0]])
        hidden = 0.5 + 0.5 * np.tanh((scaled @ weights + biases) / 2)  # the logistic function
        yield hidden @ _least_squares(hidden[:, train], Y[train])


def _least_squares(hidden: Array, Y: Array) -> Array:
    """Give ``pinv(H) @ Y`` for each H of a stack, by QR, which is faster than the SVD."""
    tries, rows, units = hidden.shape
    system = np.zeros((tries, rows + units, units + Y.shape[1]))
    system[:, :rows, :units], system[:, :rows, units:] = hidden, Y
    system[:, rows:, :units] = 1e-10 * np.eye(units)  # picks the smallest of equally good solutions
    triangle = np.asarray(np.linalg.qr(system, mode="r"))[:, :units]
    return np.linalg.solve(triangle[..., :units], triangle[..., units:])
