"""Fitting the models to some of a task's rows, and averaging those that predict best there."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from threadpoolctl import ThreadpoolController

from .._checks import Array
from .._groups import fit_with_groups
from ..models import FeedstockGP, Scaling
from .candidates import Family
from .task import Task

_MOST_AVERAGED = 3
_thread_pools = cache(ThreadpoolController)  # finding them takes longer than a small fit


@contextmanager
def small_fits() -> Iterator[None]:
    """Use one thread, which is quickest here. A fit that stops early is judged by its error."""
    with (
        _thread_pools().limit(limits=1),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        yield


class Training:
    """Some of a task's rows, with the filling of gaps and the scaling that they alone give.

    Parameters
    ----------
    task : Task
        The whole task.
    encoded : DataFrame
        Its inputs, from `Task.encode`.
    rows : ndarray
        The positions of the rows to train on.
    """

    def __init__(self, task: Task, encoded: pd.DataFrame, rows: Array) -> None:
        self.limits, self.groups, self.units = task.limits, task.groups[rows], task.units[rows]
        self.columns, self.imputer = list(encoded), None
        inputs, self.y = encoded.to_numpy()[rows], task.y.to_numpy()[rows]
        if encoded.isna().any(axis=None):
            # The median takes a gap's place, and a further input tells the model of the gap.
            imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
            self.imputer = imputer.fit(inputs)
            self.columns = list(imputer.get_feature_names_out(self.columns))
        self.X = self.filled(inputs)
        self.x_scaling = Scaling.standard(self.X).ignoring_constants(self.X)
        self.y_scaling = Scaling.standard(self.y)

    def filled(self, X: Array) -> Array:
        """Fill the gaps of encoded rows."""
        return X if self.imputer is None else self.imputer.transform(X)

    def as_seen(self, X: Array, standardised: bool) -> Any:
        """Return filled rows as a model takes them: standardised, or with their names."""
        if not standardised:
            return pd.DataFrame(X, columns=self.columns)
        varies = np.isfinite(self.x_scaling.spread)
        return self.x_scaling.apply(X)[:, varies if varies.any() else [0]]


class Fitted:
    """One model with one choice of settings. It is fitted to its `Training` when first used."""

    def __init__(self, family: Family, settings: Mapping[str, Any], training: Training) -> None:
        self.training, self.standardised = training, family.standardised
        self._unfitted = clone(family.model).set_params(**settings)
        self._estimator: Any = None

    @property
    def estimator(self) -> Any:
        """The fitted scikit-learn estimator."""
        if self._estimator is None:
            with small_fits():
                self.fit()
        return self._estimator

    def fit(self) -> Self:
        """Fit the model now."""
        model, training = self._unfitted, self.training
        X = training.as_seen(training.X, self.standardised)
        if self.standardised:
            model.fit(X, training.y_scaling.apply(training.y))
        elif isinstance(model, FeedstockGP):
            model.fit(X, training.y, training.groups[:, _informative(training.groups)])
        else:
            fit_with_groups(model, X, training.y, training.units)
        self._estimator = model
        return self

    def arguments(self, X: Array, groups: Array | None) -> tuple[Any, ...]:
        """Return encoded rows and their `Task.groups` as the estimator takes them."""
        seen = self.training.as_seen(self.training.filled(X), self.standardised)
        if groups is None or not isinstance(self.estimator, FeedstockGP):
            return (seen,)
        return seen, groups[:, _informative(self.training.groups)]

    def predict(self, X: Array, groups: Array | None = None) -> Array:
        """Predict encoded rows, in the target's units and within its physical range."""
        predicted = np.ravel(self.estimator.predict(*self.arguments(X, groups)))
        if self.standardised:
            predicted = self.training.y_scaling.undo(predicted)
        return np.clip(predicted, *self.training.limits)

    def spread(self, X: Array, groups: Array | None = None) -> Array:
        """Return a Gaussian process's standard deviation for each encoded row."""
        return self.estimator.predict(*self.arguments(X, groups), return_std=True)[1]


def _informative(groups: Array) -> Array:
    """Mark the kinds of group that have labels."""
    return ~pd.isna(groups).all(axis=0)


class Tuned(NamedTuple):
    """A fitted model, with the settings that inner folds chose and its squared error on them.

    The error is infinite for a model that skipped the inner folds of a large table.
    """

    model: Fitted
    settings: dict[str, Any]
    inner_error: float


class Average:
    """A weighted mean of several fitted models' predictions."""

    def __init__(self, models: Mapping[str, Fitted], weights: Mapping[str, float]) -> None:
        self.weights = dict(weights)
        self.models = [models[name] for name in self.weights]

    def predict(self, X: Array, groups: Array | None = None) -> Array:
        """Predict encoded rows."""
        return self.combine(np.array([model.predict(X, groups) for model in self.models]))

    def combine(self, predicted: Array) -> Array:
        """Average predictions that have a row for each model, in the order of the weights."""
        # One model that goes wild on an unusual row must not take the mean with it.
        middle, reach = np.median(predicted, axis=0), self.models[0].training.y.std()
        weights = list(self.weights.values())
        if len(weights) == 2:  # their median would lie halfway to the wild one
            middle = predicted[np.argmax(weights)]
        tamed = np.clip(predicted, middle - reach, middle + reach)
        return np.average(tamed, axis=0, weights=weights)


def choose_weights(fits: Mapping[str, Tuned]) -> dict[str, float]:
    """Share the weight among the best few models. An RMSE 9 % higher halves the share."""
    best = sorted(fits, key=lambda name: fits[name].inner_error)[:_MOST_AVERAGED]
    if np.isinf(fits[best[0]].inner_error):  # no model has an inner error to be weighted by
        return dict.fromkeys(best, 1 / len(best))
    errors = np.array([fits[name].inner_error for name in best]) + 1e-300
    weights = (errors.min() / errors) ** 4
    weights = weights[weights > 0.01]  # the rest would change nothing
    return dict(zip(best, (weights / weights.sum()).tolist(), strict=False))
