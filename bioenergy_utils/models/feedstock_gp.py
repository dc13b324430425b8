"""A Gaussian process for runs that come in groups, such as feedstocks."""

import copy
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from scipy.linalg import cho_solve, cholesky, solve_triangular

from .._checks import Array, check_choice, check_count, check_size
from ._base import Regressor, Scaling, varies
from ._gp_covariance import Rows
from ._replicates import number_rows
from ._solvers.gp_likelihood import most_probable
from ._solvers.threads import threads_for

MAX_ROWS = 5_000
_SKEWED = 1.0


class FeedstockGP(Regressor):
    """Gaussian process regression in which each feedstock may depart from the common surface.

    The target is a sum of independent parts::

        y = smooth(z) + trend(z) + offset[group] + deviation[group](z) + noise

    ``z`` is the standardised row. ``smooth`` has a Matérn 3/2 covariance with a length scale for
    each input, and ``trend`` is linear. Each group has its own constant ``offset`` and its own
    smooth ``deviation``. The sizes of the parts and the length scales maximise the marginal
    likelihood, under a mild prior.

    Let K be the covariance among the training rows, k their covariance with a new row x, and
    A = K + noise I. For the standardised targets y, the new row has::

        mean = k' A^-1 y,    variance = k(x, x) - k' A^-1 k + noise

    A known group is predicted with what its own runs taught. A new one is predicted without, and
    its standard deviation includes the unknown offset and deviation.

    Parameters
    ----------
    log_skewed : bool, default True
        Take a logarithm of each input that is never negative and has a long upper tail.
    tuning_rows : int, default 600
        A larger table has its covariance chosen on whole groups with about this many rows. All the
        rows are then used for prediction: at most 5,000 different ones.

    Attributes
    ----------
    log_scales_ : ndarray of shape (n_inputs,)
        For a logged input x, the s in ``arcsinh(x / s)``, which is like a logarithm but allows
        zero. It is NaN for the other inputs.
    x_scaling_, y_scaling_ : Scaling
        They standardise the inputs after that step, and the target.
    covariance_ : Covariance
        The ``lengths`` of the inputs, and the variance of each part, on the standardised scale.
    rows_, dual_coef_ : Rows, ndarray
        The different training rows, and their weights. The prediction is
        ``y_scaling_.undo(covariance_(transform_rows(X, groups), rows_) @ dual_coef_)``.
    noise_sd_ : float
        The standard deviation of one run about the true value, in the target's units.

    Examples
    --------
    >>> temperature = np.tile([200.0, 230, 260, 290], 3)[:, None]
    >>> feed = np.repeat(["oak", "straw", "sludge"], 4)
    >>> char = 120 - 0.2 * temperature[:, 0] + np.repeat([0, -8, 8], 4)
    >>> model = FeedstockGP().fit(temperature, char, groups=feed)
    >>> model.predict([[245], [245]], groups=["sludge", "pine"]).round().tolist()
    [79.0, 71.0]
    """

    # With metadata routing on, groups arrive without a call to set_fit_request.
    __metadata_request__fit = {"groups": True}
    __metadata_request__predict = {"groups": True}

    def __init__(self, *, log_skewed: bool = True, tuning_rows: int = 600) -> None:
        self.log_skewed = log_skewed
        self.tuning_rows = tuning_rows

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Choose the covariance, and condition on the rows.

        Parameters
        ----------
        X, y : array-like
            The runs and their results.
        groups : array-like of shape (n_rows,) or (n_rows, n_kinds), optional
            Each run's feedstock. A second column, such as the paper, gets its own offset and
            deviation. A row with no label is a group by itself.

        Returns
        -------
        self
            The fitted model.
        """
        check_choice("log_skewed", self.log_skewed, (True, False))
        most = check_count("tuning_rows", self.tuning_rows, 10)
        X, y = self._training_data(X, y)
        self.log_scales_ = np.array([_log_scale(x) if self.log_skewed else np.nan for x in X.T])
        logged = self._logged(X)
        self.x_scaling_ = Scaling.standard(logged).ignoring_constants(logged)
        self.y_scaling_ = Scaling.standard(y)
        # Copies, so that the model does not change if the caller later edits these arrays.
        self._runs = np.copy(X), np.copy(y), np.copy(_as_labels(groups, len(X)))
        means = self._merge_replicates()
        with threads_for(len(means)):
            chosen = _whole_groups(self.rows_, most)
            self.covariance_ = most_probable(self.rows_.take(chosen), means[chosen])
        return self._condition(means)

    def with_runs(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Return a copy that knows some more runs. It keeps the covariance, and so is quick."""
        X, y = self._new_data(X), np.asarray_chkfinite(y, dtype=float).ravel()
        if len(X) != len(y):
            raise ValueError(f"X has {len(X)} rows and y has {len(y)}.")
        new = X, y, _as_labels(groups, len(X), kinds=self._runs[2].shape[1])
        model = copy.copy(self)
        X, y, labels = (np.concatenate(pair) for pair in zip(self._runs, new, strict=True))
        model._runs = X, y, labels
        return model._condition(model._merge_replicates())

    def transform_rows(self, X: ArrayLike, groups: ArrayLike | None = None) -> Rows:
        """Return rows as the covariance sees them: standardised, with numbers for their groups."""
        X = self._new_data(X)
        return self._as_rows(X, _as_labels(groups, len(X), kinds=self._runs[2].shape[1]))

    def predict(
        self, X: ArrayLike, groups: ArrayLike | None = None, return_std: bool = False
    ) -> Any:
        """Predict each row of `X`.

        Parameters
        ----------
        X : array-like
            The runs to predict.
        groups : array-like, optional
            As for `fit`. With none, every row is from a new group.
        return_std : bool
            Also return the standard deviation of one new run at each row, with its noise.

        Returns
        -------
        ndarray, or a pair of them
            The predictions, and their standard deviations if they are asked for.
        """
        rows = self.transform_rows(X, groups)
        means, variances = [], []
        for start in range(0, len(rows.z), 1000):  # in blocks, to bound the memory
            block = rows.take(slice(start, start + 1000))
            across = self.covariance_(block, self.rows_)
            means.append(across @ self.dual_coef_)
            if return_std:
                explained = np.sum(self._whitened(across) ** 2, axis=0)
                variances.append(np.maximum(self.covariance_.diagonal(block) - explained, 0))
        mean = self.y_scaling_.undo(np.concatenate(means))
        if not return_std:
            return mean
        variance = np.concatenate(variances) * self.y_scaling_.spread**2
        return mean, np.sqrt(variance + self.noise_sd_**2)

    def predict_covariance(self, X: ArrayLike, groups: ArrayLike | None = None) -> Array:
        """Return the covariance of the true values at the rows of `X`, without the noise."""
        rows = self.transform_rows(X, groups)
        check_size("predict_covariance", len(rows.z), MAX_ROWS, "rows")
        whitened = self._whitened(self.covariance_(rows, self.rows_))
        return (self.covariance_.within(rows) - whitened.T @ whitened) * self.y_scaling_.spread**2

    def _logged(self, X: Array) -> Array:
        return np.where(np.isnan(self.log_scales_), X, np.arcsinh(X / self.log_scales_))

    def _as_rows(self, X: Array, labels: Array) -> Rows:
        numbers = np.empty(labels.shape, dtype=int)
        for kind, known in enumerate(self._runs[2].T):
            # The training labels come first, so that they keep their numbers.
            together, _ = pd.factorize(np.concatenate([known, labels[:, kind]]))
            numbers[:, kind] = together[len(known) :]
        return Rows(self.x_scaling_.apply(self._logged(X)), numbers)

    def _merge_replicates(self) -> Array:
        """Keep one row for each setting, or close readings would make the noise look small."""
        X, y, labels = self._runs
        rows = self._as_rows(X, labels)
        setting = number_rows(np.column_stack([X, rows.groups]))
        _, first, copies = np.unique(setting, return_index=True, return_counts=True)
        check_size("FeedstockGP", len(first), MAX_ROWS, "different rows")
        scaled = self.y_scaling_.apply(y)
        means = np.bincount(setting, scaled) / copies
        self.rows_, self._scatter = rows.take(first), float(np.mean((scaled - means[setting]) ** 2))
        return means

    def _condition(self, means: Array) -> Self:
        """Factorise A = L L' (Cholesky), and find the weights A^-1 y."""
        with threads_for(len(means)):
            A = self.covariance_.within(self.rows_)
            np.fill_diagonal(A, A.diagonal() + self.covariance_.noise)
            # The transpose is the same matrix, in the order that LAPACK reads without a copy.
            self._factor = cholesky(A.T, lower=True, overwrite_a=True)
            self.dual_coef_ = cho_solve((self._factor, True), means, check_finite=False)
        variance = self.covariance_.noise + self._scatter
        self.noise_sd_ = float(np.sqrt(variance) * self.y_scaling_.spread)
        return self

    def _whitened(self, across: Array) -> Array:
        """Return L^-1 k for each row k of `across`. Its squares sum to k' A^-1 k."""
        return solve_triangular(self._factor, across.T, lower=True, check_finite=False)


def _log_scale(x: Array) -> float:
    """Return the size of a small value of a skewed input, or NaN for any other input."""
    if x.min() < 0 or not varies(x) or len(np.unique(x)) < 3 or stats.skew(x) < _SKEWED:
        return np.nan
    return float(np.quantile(x[x > 0], 0.1))


def _as_labels(groups: ArrayLike | None, count: int, kinds: int | None = None) -> Array:
    """Return a column of labels for each kind of group."""
    if groups is None or kinds == 0:
        return np.full((count, kinds or 0), None)
    labels = np.asarray(groups, dtype=object)
    labels = labels[:, None] if labels.ndim == 1 else labels
    if labels.ndim != 2 or len(labels) != count or kinds not in (None, labels.shape[1]):
        each = f"{kinds} labels" if kinds and kinds > 1 else "a label"
        raise ValueError(f"groups needs {each} for each of {count} rows, not shape {labels.shape}.")
    return labels


def _whole_groups(rows: Rows, most: int) -> Array:
    """Choose up to `most` rows, a group at a time, so that the groups' effects can be measured."""
    if len(rows.z) <= most:
        return np.arange(len(rows.z))
    rng = np.random.default_rng(0)
    order = rng.permutation(len(rows.z))
    if rows.groups.size:
        group = rows.groups[order, 0]
        # A few large groups must not fill the sample alone.
        turn = pd.Series(group).groupby(group).cumcount().to_numpy() // (most // 10)
        order = order[np.lexsort([rng.permutation(group.max() + 2)[group], turn])]
    return order[:most]
