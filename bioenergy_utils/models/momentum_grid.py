"""A grid search for a network that is trained with momentum, with many trained side by side."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.metrics import r2_score
from sklearn.model_selection import ParameterGrid

from .._checks import Array
from ._solvers.network_momentum import Momentum
from ._solvers.network_runs import train
from ._wiring import with_bias
from .network import NeuralNetwork

_REQUIRED = {"solver": "momentum", "alpha": 0, "early_stopping": "auto", "n_restarts": 1}
_SEARCHED = {"hidden_units", "learning_rate", "momentum"}


class MomentumGrid(RegressorMixin, BaseEstimator):
    """Do as GridSearchCV does for a network with the momentum solver, in a fraction of the time.

    A small network spends most of its time in Python and not in arithmetic. Here all the networks
    of one size take each training step in the same NumPy calls.

    Parameters
    ----------
    network : NeuralNetwork
        With ``solver="momentum"`` and ``alpha=0``, and with no restarts or early stopping.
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
        if settings | _REQUIRED != settings or set(self.grid) != _SEARCHED:
            raise ValueError(
                "MomentumGrid tunes hidden_units, learning_rate and momentum of a network with "
                f"{_REQUIRED}. Use GridSearchCV for any other search."
            )
        rows, target = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
        candidates = list(ParameterGrid(self.grid))
        points, by_fold = pd.DataFrame(candidates), []
        for kept, test in self.cv.split(rows, target, groups):
            predicted = np.empty((len(points), len(test)))
            for units, same_size in points.groupby("hidden_units"):
                network = clone(self.network).set_params(hidden_units=units)
                predicted[same_size.index] = _train_side_by_side(
                    network, same_size, rows[kept], target[kept], rows[test]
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
    problem, _, start = network._pose(X, y, X_val=None, y_val=None)
    # Each network is one row of weights, and has its own row of the rates and of the momenta.
    weights = np.tile(start, (len(points), 1))
    rate, momentum = (points[name].to_numpy()[:, None] for name in ("learning_rate", "momentum"))
    trainer = Momentum(problem, weights, alpha=0, rate=rate, momentum=momentum)
    max_iter = network.max_iter or Momentum.default_max_iter
    with np.errstate(all="ignore"):  # a network that diverges keeps the best weights that it had
        runs, _ = train(trainer, validation=None, max_iter=max_iter, patience=None)
    tests = with_bias(network.x_scaling_.apply(X_test))
    return network.y_scaling_.undo(problem.wiring.predict(runs.weights, tests))
