"""NeuralNetwork against scikit-learn's MLPRegressor, on the bundled heating values."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..job import Job, Outcome, timed

Array = NDArray[np.float64]

TABLE = Path(__file__).parents[2] / "data" / "biomass_hhv" / "samples.csv"
SEEDS = range(5)
RESTART_ITERATIONS = 71  # As many as the miscanthus paper's network took.


def _table(rows: int, scale: int) -> tuple[Array, Array]:
    """Give standardised samples; larger tables are simulated from jittered copies."""
    table = np.loadtxt(
        TABLE, delimiter=",", quotechar='"', skiprows=1, usecols=range(1, 7), encoding="utf-8"
    )
    rng = np.random.default_rng(0)
    table = np.tile(rng.permutation(table)[:rows], (scale, 1))
    table[rows:] += 0.1 * table.std(axis=0) * rng.normal(size=table[rows:].shape)
    table = (table - table.mean(axis=0)) / table.std(axis=0)
    return table[:, :5], table[:, 5]


def _loss(predicted: Array, y: Array) -> Array:
    return np.mean((predicted - y) ** 2, axis=-1) / 2


def _peer(X: Array, y: Array, units: int, max_iter: int, seed: int) -> Any:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    network = MLPRegressor(
        hidden_layer_sizes=(units,),
        activation="tanh",
        solver="lbfgs",
        alpha=0,
        max_iter=max_iter,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return network.fit(X, y)


def _their_fits(scale: int) -> Outcome:
    X, y = _table(450, scale)
    seconds, fits = timed(lambda: [_peer(X, y, 13, 200, seed) for seed in SEEDS])
    loss = np.mean([_loss(fit.predict(X), y) for fit in fits])
    return Outcome(seconds, float(loss), "five seeds, its default 200 iterations")


def _our_fits(scale: int) -> Outcome:
    from bioenergy_utils.models import NeuralNetwork

    X, y = _table(450, scale)

    def fit(max_iter: int) -> list[NeuralNetwork]:
        return [
            NeuralNetwork(13, alpha=0, max_iter=max_iter, random_state=seed).fit(X, y)
            for seed in SEEDS
        ]

    # Untimed: the peer's mean loss, and the first iteration at which ours is as low.
    goal = np.mean([_loss(_peer(X, y, 13, 200, seed).predict(X), y) for seed in SEEDS])
    curve = np.mean([network.loss_curve_ for network in fit(60)], axis=0)
    needed = int(np.flatnonzero(curve <= goal)[0])
    seconds, fits = timed(lambda: fit(needed))
    loss = np.mean([_loss(network.predict(X), y) for network in fits])
    return Outcome(seconds, float(loss), f"five seeds, {needed} Levenberg-Marquardt iterations")


def _restart_count(scale: int) -> int:
    return 200 if scale == 1 else 100


def _their_restarts(scale: int) -> Outcome:
    X, y = _table(134, scale)
    count = _restart_count(scale)
    seconds, fits = timed(
        lambda: [_peer(X, y, 11, RESTART_ITERATIONS, seed) for seed in range(count)], repeats=2
    )
    loss = np.median([_loss(fit.predict(X), y) for fit in fits])
    return Outcome(seconds, float(loss), f"{count} restarts of {RESTART_ITERATIONS} iterations")


def _our_restarts(scale: int) -> Outcome:
    from bioenergy_utils.models import NeuralNetwork

    X, y = _table(134, scale)
    count = _restart_count(scale)

    def fit(max_iter: int, n_restarts: int) -> NeuralNetwork:
        network = NeuralNetwork(
            11, solver="bfgs", alpha=0, max_iter=max_iter, n_restarts=n_restarts
        )
        return network.fit(X, y)

    def median_loss(network: NeuralNetwork) -> float:
        return float(np.median(_loss(network.predict_restarts(X), y)))

    # Untimed: the peer's median loss, and how many iterations take ours as low.
    peers = [_peer(X, y, 11, RESTART_ITERATIONS, seed) for seed in range(count)]
    goal = np.median([_loss(peer.predict(X), y) for peer in peers])
    needed = next(n for n in range(30, 200) if median_loss(fit(n, count)) <= goal)
    seconds, network = timed(lambda: fit(needed, count), repeats=2)
    return Outcome(seconds, median_loss(network), f"{count} restarts of {needed} iterations")


JOBS = [
    Job(
        "5-13-1 network to the same training loss, 450 rows",
        "MLPRegressor, lbfgs",
        "mean training loss",
        _our_fits,
        _their_fits,
    ),
    Job(
        "5-11-1 BFGS restarts a second, 134 rows",
        "MLPRegressor in a loop",
        "median training loss",
        _our_restarts,
        _their_restarts,
    ),
]
