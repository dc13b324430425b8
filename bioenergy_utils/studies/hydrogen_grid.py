"""The hydrogen paper's grid search for its MLP, with many networks trained side by side."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.metrics import r2_score
from sklearn.model_selection import ParameterGrid

from .._checks import Array
from .._stacks import matvec, vecmat
from ..models import NeuralNetwork

_PAPERS_NETWORK = {
    "activation": "logistic",
    "output_activation": "linear",
    "cascade": False,
    "solver": "momentum",
    "alpha": 0,
    "early_stopping": "auto",
    "n_restarts": 1,
}
_SEARCHED = {"hidden_units", "learning_rate", "momentum"}


class MomentumGrid(RegressorMixin, BaseEstimator):
    """Do as GridSearchCV does for the paper's MLP, in a fraction of the time.

    A small network spends most of its time in Python and not in arithmetic. Here all the networks
    of one size take each training step in the same NumPy calls.

    Parameters
    ----------
    network : NeuralNetwork
        From `hydrogen.mlp`.
    grid : dict
        The values of ``hidden_units``, ``learning_rate`` and ``momentum`` to try.
    cv : splitter
        The folds.

    Attributes
    ----------
    scores_ : ndarray
        The mean R² over the folds of each grid point, in the order of GridSearchCV.
    history_ : ndarray
        The best of them so far.
    best_params_, best_score_, best_estimator_
        As for GridSearchCV.
    """

    def __init__(self, network: NeuralNetwork, grid: Mapping[str, Sequence[Any]], cv: Any) -> None:
        self.network = network
        self.grid = grid
        self.cv = cv

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Score every grid point, and fit the best to all the rows. `groups` go to the folds."""
        settings = self.network.get_params()
        is_papers = settings | _PAPERS_NETWORK == settings and settings["max_iter"]
        if not is_papers or set(self.grid) != _SEARCHED:
            raise ValueError(
                "MomentumGrid tunes hidden_units, learning_rate and momentum of the network from "
                "hydrogen.mlp. Use GridSearchCV for any other search."
            )
        rows, target = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
        candidates = list(ParameterGrid(self.grid))
        points, by_fold = pd.DataFrame(candidates), []
        for train, test in self.cv.split(rows, target, groups):
            predicted = np.empty((len(points), len(test)))
            for units, same_size in points.groupby("hidden_units"):
                network = clone(self.network).set_params(hidden_units=units)
                predicted[same_size.index] = _train_side_by_side(
                    network, same_size, rows[train], target[train], rows[test]
                )
            observed = np.broadcast_to(target[test], predicted.shape)
            by_fold.append(r2_score(observed.T, predicted.T, multioutput="raw_values"))

        self.scores_ = np.mean(by_fold, axis=0)
        self.history_ = np.maximum.accumulate(self.scores_)
        self.best_params_, self.best_score_ = candidates[self.scores_.argmax()], self.history_[-1]
        self.best_estimator_ = clone(self.network).set_params(**self.best_params_).fit(X, y)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Predict with the best network."""
        return self.best_estimator_.predict(X)


def _train_side_by_side(
    network: NeuralNetwork, points: pd.DataFrame, X: Array, y: Array, X_test: Array
) -> Array:
    """Train `network` at each point's rate and momentum. Return a row of predictions for each."""
    # One step of negligible size leaves the network with its starting weights and its scalings.
    start = clone(network).set_params(max_iter=1, learning_rate=1e-300).fit(X, y)
    inputs, tests = (
        np.vstack([np.ones(len(rows)), start.x_scaling_.apply(rows).T]) for rows in (X, X_test)
    )
    target, count, units = start.y_scaling_.apply(y), len(points), network.hidden_units
    first_layer = np.column_stack([start.intercepts_[0], start.coefs_[0].T])
    flat = np.concatenate([first_layer.ravel(), start.coefs_[1].ravel(), start.intercepts_[1]])
    size = first_layer.size  # a row of weights holds the first layer, the second, and one bias

    def forward(weights: Array, columns: Array) -> tuple[Array, Array]:
        net = weights[:, :size].reshape(count * units, -1) @ columns
        hidden = (0.5 + 0.5 * np.tanh(0.5 * net)).reshape(count, units, -1)  # the logistic function
        return hidden, vecmat(weights[:, size:-1], hidden) + weights[:, -1:]

    rate, momentum = (points[[name]].to_numpy() for name in ("learning_rate", "momentum"))
    weights = np.tile(flat, (count, 1))
    best, lowest, change = weights.copy(), np.full(count, np.inf), np.zeros_like(weights)
    with np.errstate(all="ignore"):  # a network that diverges keeps the best weights that it had
        for _ in range(network.get_params()["max_iter"] + 1):
            hidden, output = forward(weights, inputs)
            error = (output - target) / len(target)
            loss = np.vecdot(error, error)
            np.copyto(best, weights, where=(loss < lowest)[:, None])
            lowest = np.fmin(loss, lowest)

            deltas = (hidden * (1 - hidden) * error[:, None]).reshape(count * units, -1)
            to_hidden = (deltas @ inputs.T) * weights[:, size:-1].reshape(-1, 1)
            to_output = [matvec(hidden, error), error.sum(axis=1, keepdims=True)]
            gradient = np.hstack([to_hidden.reshape(count, size), *to_output])
            change = momentum * change - rate * gradient
            weights = weights + change
    return start.y_scaling_.undo(forward(best, tests)[1])
