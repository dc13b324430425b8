"""Response surfaces: a least-squares polynomial in coded factors, with its statistics."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import fdtrc, stdtr, stdtrit
from sklearn.utils.validation import check_is_fitted

from .._checks import Array, check_choice, check_count, check_number, check_size
from ._base import Regressor, Scaling, varies
from ._optimum import box_maximum, find_ties
from ._polynomial import Term, all_terms, evaluate, parse_term, term_name, tier
from ._term_choice import affordable, estimable


class LackOfFit(NamedTuple):
    """The F test of a surface's misfit against the scatter of replicate runs."""

    f: float
    p: float
    df_lack_of_fit: int
    df_pure_error: int


class Optimum(NamedTuple):
    """The best setting of each factor, in its own units, and the response predicted there."""

    point: pd.Series
    value: float


class ResponseSurface(Regressor):
    """Polynomial response surface that fits only the terms that the runs can support.

    Each factor is coded to run from -1 to 1. For two coded factors, the quadratic surface is::

        y = b0 + b1 x1 + b2 x2 + b11 x1^2 + b22 x2^2 + b12 x1 x2

    The design matrix D has a column for each term, and least squares gives b = (D'D)^-1 D'y. With
    the residual standard deviation s and Student's t, a new run whose terms are d has::

        h = d'(D'D)^-1 d,    interval = d'b +- t s sqrt(1 + h)

    Terms enter in hierarchical order: intercept, linear terms, squares, interactions. One that is
    a combination of earlier ones is left out, and they then carry its effect.

    Unless `terms` is given, a whole group (all squares, all interactions) is also left out if
    the rows are too few for it. A designed experiment (one factor, or none at more than five
    levels) needs one row more than it has terms. Scattered data get a group if they predict a
    row left out with, on average, no more than the variance of one run, which takes two rows a
    term or more. Failing that, the group must halve the leave-one-out squared error. Only in
    this last case has the response a part in the choice, and the p-values are then optimistic.

    Parameters
    ----------
    degree : int, default 2
        Highest order of a term. There may be at most 5,000 terms.
    terms : list of str, optional
        The terms to fit, such as ``["time", "time^2", "time*catalyst"]``, in place of `degree`
        and `interactions`. Factors take a DataFrame's column names, or else x0, x1 and so on.
        The intercept is always fitted.
    interactions : bool, default True
        Include products of different factors.

    Attributes
    ----------
    terms_ : list of str
        The terms estimated, beginning with "intercept".
    inestimable_terms_ : list of str
        The terms left out, for either reason.
    coef_ : ndarray
        The coefficient of each of `terms_`, for coded factors. The prediction is
        ``design_matrix(X) @ coef_``.
    scaling_ : Scaling
        The coded factors are ``(X - scaling_.centre) / scaling_.spread``.
    r2_, adjusted_r2_ : float
        R² on the fitted rows, and the same adjusted for the number of terms.
    predicted_r2_ : float
        1 - PRESS / total sum of squares: the R² of leave-one-out predictions. It is NaN if a
        run has leverage 1, for without that run some term could not be estimated.
    leverage_ : ndarray
        The weight of each run in its own fitted value.
    residual_sd_, residual_df_ : float, int
        The residual standard deviation (NaN if no row is spare) and its degrees of freedom.
    lack_of_fit_ : LackOfFit or None
        ``(f, p, df_lack_of_fit, df_pure_error)``. None without replicates (exact copies of a
        row are none), or when there are as many terms as distinct settings.
    bounds_ : ndarray of shape (factors, 2)
        The lowest and highest setting of each factor.

    Examples
    --------
    >>> runs = pd.DataFrame({"time": [30, 30, 60, 60, 90, 90], "catalyst": [1, 2] * 3})
    >>> surface = ResponseSurface().fit(runs, [70, 75, 88, 91, 84, 88])
    >>> surface.inestimable_terms_
    ['catalyst^2']
    >>> point, value = surface.optimum()
    >>> print(f"{value:.1f} % at {point['time']:.0f} min")
    92.5 % at 70 min
    """

    def __init__(
        self, degree: int = 2, *, terms: Sequence[str] | None = None, interactions: bool = True
    ) -> None:
        self.degree = degree
        self.terms = terms
        self.interactions = interactions

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the terms that the runs support, and fit them by least squares."""
        X, y = self._training_data(X, y)
        names = self._input_names()
        wanted = self._wanted_terms(names)
        check_size("ResponseSurface", len(X) * len(wanted), 50_000_000, "values (rows times terms)")
        self.scaling_ = Scaling.symmetric(X)
        self.bounds_ = np.column_stack([X.min(axis=0), X.max(axis=0)])
        coded = self.scaling_.apply(X) * varies(X)
        self._settings, setting = np.unique(X, axis=0, return_inverse=True)

        self._terms = estimable(wanted, evaluate(wanted, coded))
        if self.terms is None:
            self._terms = affordable(self._terms, coded, y, setting)
        kept = set(self._terms)
        self.terms_ = [term_name(term, names) for term in self._terms]
        self.inestimable_terms_ = [term_name(term, names) for term in wanted if term not in kept]

        q, r = np.linalg.qr(evaluate(self._terms, coded))
        self._root = np.linalg.inv(r)  # root @ root.T is the inverse of D'D
        self.coef_ = self._root @ (q.T @ y)
        self.leverage_ = np.einsum("ij,ij->i", q, q)
        self._summarise(y, y - q @ (q.T @ y), setting)
        return self

    def design_matrix(self, X: ArrayLike) -> Array:
        """Return the value of each of `terms_`, in coded factors, at each row of `X`."""
        X = self._new_data(X)
        return evaluate(self._terms, self.scaling_.apply(X))

    def predict(self, X: ArrayLike) -> Array:
        """Predict the response at each row of `X`."""
        return self.design_matrix(X) @ self.coef_

    def predict_interval(self, X: ArrayLike, level: float = 0.9, kind: str = "prediction") -> Array:
        """Give Student's t interval at each row of `X`, taking the surface's form as right.

        Parameters
        ----------
        X : array-like of shape (rows, factors)
            The settings.
        level : float, default 0.9
            The coverage.
        kind : {"prediction", "mean"}, default "prediction"
            Cover the result of one new run, or the mean of many.

        Returns
        -------
        ndarray of shape (rows, 2)
            The lower and upper ends.
        """
        check_number("level", level, 0, 1, strict=True)
        check_choice("kind", kind, ("prediction", "mean"))
        design = self.design_matrix(X)
        if not self.residual_df_:
            raise ValueError("An interval needs more rows than terms, to estimate the noise.")
        h = ((design @ self._root) ** 2).sum(axis=1)
        variance = 1 + h if kind == "prediction" else h
        half = stdtrit(self.residual_df_, (1 + level) / 2) * self.residual_sd_ * np.sqrt(variance)
        return (design @ self.coef_)[:, None] + np.outer(half, [-1, 1])

    def coefficient_table(self) -> pd.DataFrame:
        """Tabulate each term's coded `coefficient`, `standard_error`, `t` and two-sided `p`."""
        check_is_fitted(self)
        error = self.residual_sd_ * np.linalg.norm(self._root, axis=1)
        t = self.coef_ / np.where(error > 0, error, np.nan)
        p = 2 * stdtr(self.residual_df_, -np.abs(t))
        return pd.DataFrame(
            {"coefficient": self.coef_, "standard_error": error, "t": t, "p": p},
            index=pd.Index(self.terms_, name="term"),
        )

    def optimum(
        self, bounds: Mapping[str, ArrayLike] | ArrayLike | None = None, maximize: bool = True
    ) -> Optimum:
        """Find the exact best point of a linear or quadratic surface within a box.

        Factors that are tied in every run stay tied, for the runs say nothing of other settings.
        So the shares of a blend still sum to 100 %.

        Parameters
        ----------
        bounds : dict or array-like of shape (factors, 2), optional
            ``(low, high)`` for every factor, or a dict of them for some factors by name. The
            others keep the range of the runs. Equal ends hold a factor fixed; at most 12 may move.
        maximize : bool, default True
            Seek the highest response, or else the lowest.

        Returns
        -------
        Optimum
            `point`, a Series of settings by factor, and `value`. A factor that is in no term and
            in no tie is set to the middle of its range.
        """
        check_is_fitted(self)
        check_choice("maximize", maximize, (True, False))
        if len(self._terms[-1]) > 2:
            raise ValueError("The exact optimum needs a surface of degree 1 or 2.")
        names = self._input_names()
        box = self._box(bounds, names)
        low, high = self.scaling_.apply(box.T)

        slope, hessian = self._derivatives(self.coef_ if maximize else -self.coef_)
        x = (low + high) / 2
        moves = (low < high) & ((slope != 0) | hessian.any(axis=0))
        ties = find_ties(self._settings)
        weights = ties.weights * self.scaling_.spread  # the same ties, in coded factors
        totals = ties.totals - ties.weights @ self.scaling_.centre
        moves |= (low < high) & weights.any(axis=0)
        held = np.where(moves, 0, x)
        best = box_maximum(
            (slope + hessian @ held)[moves],
            hessian[moves][:, moves],
            np.array([low[moves], high[moves]]),
            ties._replace(weights=weights[:, moves], totals=totals - weights @ held),
        )
        if best is None:
            raise ValueError(
                f"Every run has {ties.describe(names)}, and no point within the bounds does. "
                "Widen the bounds."
            )
        x[moves] = best
        # Decoding would round a setting that rests on a bound.
        point = np.where(x == low, box[:, 0], np.where(x == high, box[:, 1], self.scaling_.undo(x)))
        value = evaluate(self._terms, x[None])[0] @ self.coef_
        return Optimum(pd.Series(point, index=names), float(value))

    def _wanted_terms(self, names: list[str]) -> list[Term]:
        degree = check_count("degree", self.degree)
        check_choice("interactions", self.interactions, (True, False))
        if self.terms is None:
            return all_terms(len(names), degree, self.interactions)
        if np.ndim(self.terms) != 1:
            raise ValueError(f"terms must be a list of names, not {self.terms!r}.")
        terms = [(), *(parse_term(text, names) for text in self.terms)]
        return sorted(dict.fromkeys(terms), key=tier)

    def _derivatives(self, coefs: Array) -> tuple[Array, Array]:
        """Write a quadratic as b0 + slope x + x' hessian x / 2, in coded factors."""
        factors = self.n_features_in_
        slope, upper = np.zeros(factors), np.zeros((factors, factors))
        for term, coef in zip(self._terms, coefs, strict=True):
            if len(term) == 1:
                slope[term] = coef
            elif len(term) == 2:
                upper[term] = coef
        return slope, upper + upper.T

    def _summarise(self, y: Array, residuals: Array, setting: Array) -> None:
        rows, terms = len(y), len(self._terms)
        total = rows * y.var() if np.ptp(y) else np.nan
        error = residuals @ residuals
        self.residual_df_ = rows - terms
        self.residual_sd_ = float(np.sqrt(error / (self.residual_df_ or np.nan)))
        self.r2_ = float(1 - error / total)
        self.adjusted_r2_ = float(1 - self.residual_sd_**2 * (rows - 1) / total)
        slack = np.where(self.leverage_ < 1 - 1e-10, 1 - self.leverage_, np.nan)
        self.predicted_r2_ = float(1 - ((residuals / slack) ** 2).sum() / total)

        counts = np.bincount(setting)
        pure = ((y - (np.bincount(setting, y) / counts)[setting]) ** 2).sum()
        df_lack, df_pure = len(counts) - terms, rows - len(counts)
        self.lack_of_fit_ = None
        if df_lack and pure > 1e-20 * total:
            f = float(max(error - pure, 0) / df_lack / (pure / df_pure))
            self.lack_of_fit_ = LackOfFit(f, float(fdtrc(df_lack, df_pure, f)), df_lack, df_pure)

    def _box(self, bounds: Mapping[str, ArrayLike] | ArrayLike | None, names: list[str]) -> Array:
        if bounds is None:
            return self.bounds_
        pairs: Any = bounds
        if isinstance(bounds, Mapping):
            for name in bounds:
                check_choice("A factor in bounds", name, names)
            pairs = [bounds.get(name, ends) for name, ends in zip(names, self.bounds_, strict=True)]
        message = f"bounds needs finite (low, high), low <= high, for each of {', '.join(names)}."
        try:
            box = np.array(pairs, dtype=float)
        except (TypeError, ValueError) as error:
            raise ValueError(message) from error
        if box.shape != self.bounds_.shape or not np.isfinite(box).all() or np.diff(box).min() < 0:
            raise ValueError(message)
        return box
