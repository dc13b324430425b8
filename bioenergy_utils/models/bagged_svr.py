"""Bagged support vector regression, for several targets at once."""

import copy
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from .._checks import Array, Seed, check_count, check_number, check_seed, check_size
from ._base import Regressor, Scaling
from ._kernels import Kernel
from ._solvers.svr_choice import batches, solve
from ._solvers.threads import threads_for
from ._svr_dual import Dual
from .svr import MAX_ROWS


class _Part(NamedTuple):
    """One SVR of a model: the rows of its bag, the number of its target, and its dual."""

    model: "BaggedSVR"
    rows: Array
    target: int
    dual: Dual


class BaggedSVR(Regressor):
    """The mean of RBF SVRs fitted to bootstrap samples, for one target or several.

    Inputs and targets are standardised, so one C, epsilon and gamma can serve every target. Each
    bag gives an SVR, sum_i beta_i k(z_i, z) + b, where beta_i is 0 for a row that is not in the
    bag. All the SVRs share the kernel k, so their mean is one such sum::

        f(z) = sum_i mean(beta_i) k(z_i, z) + mean(b)

    Parameters
    ----------
    C, epsilon, gamma : float
        As for `DualSVR`, on the standardised scale.
    bags : int
        The number of bootstrap samples. Every target has the same ones.
    random_state : int, Generator, RandomState or None
        Draws the samples.

    Attributes
    ----------
    x_scaling_, y_scaling_ : Scaling
        The kernel K compares rows after ``x_scaling_.apply``. The prediction is
        ``y_scaling_.undo(K @ dual_coef_ + intercept_)``.
    support_vectors_ : ndarray of shape (n_rows, n_inputs)
        The training rows, in the user's units.
    dual_coef_ : ndarray of shape (n_rows, n_targets)
        Each row's weight, averaged over the bags.
    intercept_ : ndarray of shape (n_targets,)
        The mean bias.
    samples_ : ndarray of shape (bags, n_rows)
        The rows in each bag.
    """

    _several_outputs = True

    def __init__(
        self,
        *,
        C: float = 5.0,
        epsilon: float = 0.1,
        gamma: float = 0.1,
        bags: int = 10,
        random_state: Seed = 0,
    ) -> None:
        self.C = C
        self.epsilon = epsilon
        self.gamma = gamma
        self.bags = bags
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit an SVR to each target in each bag."""
        _fit_together([self._check_parameters()], *self._training_data(X, y), tol=1e-5)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Return the mean of the bags' predictions, in the targets' own units."""
        return self._predict(self._new_data(X))

    def predict_candidates(
        self, candidates: Sequence[dict[str, Any]], folds: Sequence[tuple[Array, Array, Array]]
    ) -> list[Array]:
        """Predict for `SwarmSearchCV`, as `DualSVR` does, solving just closely enough to rank."""
        models = {}
        for index, candidate in enumerate(candidates):
            model = copy.copy(self).set_params(**candidate)
            with suppress(ValueError):  # A candidate that cannot be fitted keeps its row of NaN.
                models[index] = model._check_parameters()
        results = []
        for X, y, tests in folds:
            _fit_together(list(models.values()), X, y, tol=1e-2)
            results.append(np.full((len(candidates), len(tests), *y.shape[1:]), np.nan))
            for index, model in models.items():
                results[-1][index] = model._predict(tests)
        return results

    def _check_parameters(self) -> Self:
        check_number("C", self.C, 0, strict=True)
        check_number("epsilon", self.epsilon, 0)
        check_number("gamma", self.gamma, 0, strict=True)
        check_count("bags", self.bags)
        return self

    def _pose(self, inputs: Array, targets: Array) -> Iterator[_Part]:
        """Draw the bags, and state the dual of each target in each bag."""
        check_size("BaggedSVR", len(inputs), MAX_ROWS, "rows")
        C, epsilon = float(self.C), float(self.epsilon)
        self._kernel = Kernel("rbf", float(self.gamma), 1, 0.0)
        self.x_scaling_ = Scaling.standard(inputs).ignoring_constants(inputs)
        self.y_scaling_, self.support_vectors_ = Scaling.standard(targets), inputs.copy()
        self._rows, count = self.x_scaling_.apply(inputs), len(inputs)
        columns = self.y_scaling_.apply(targets).reshape(count, -1).T
        rng = check_seed("random_state", self.random_state)
        self.samples_ = rng.integers(count, size=(self.bags, count))

        gram = self._kernel(self._rows, self._rows)
        self.dual_coef_, self.intercept_ = np.zeros(columns.T.shape), np.zeros(len(columns))
        for sample in self.samples_:
            # A row drawn k times is one row with k times the penalty.
            rows, copies = np.unique(sample, return_counts=True)
            bag = gram[np.ix_(rows, rows)]
            for target, column in enumerate(columns):
                yield _Part(self, rows, target, Dual(bag, column[rows], C * copies, epsilon))

    def _predict(self, inputs: Array) -> Array:
        sums = self._kernel(self.x_scaling_.apply(inputs), self._rows) @ self.dual_coef_
        shape = (len(inputs), *np.shape(self.y_scaling_.centre))
        return self.y_scaling_.undo((sums + self.intercept_).reshape(shape))


def _fit_together(models: Sequence[BaggedSVR], inputs: Array, targets: Array, tol: float) -> None:
    """Fit several models to the same rows. Small duals are quicker to solve in batches."""
    parts = (part for model in models for part in model._pose(inputs, targets))
    with threads_for(len(inputs)):
        for batch in batches(parts, size=lambda part: part.dual.gram.size):
            betas = solve([part.dual for part in batch], "auto", tol)
            for (model, rows, target, dual), beta in zip(batch, betas, strict=True):
                model.dual_coef_[rows, target] += beta / model.bags
                model.intercept_[target] += dual.bias(beta) / model.bags
