"""Support vector regression with the epsilon-insensitive loss, solved in the dual."""

import copy
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from .._checks import Array, check_choice, check_count, check_number, check_size
from ._kernels import (
    Kernel,
    KernelRegressor,
    compare_rows,
    feature_variance,
    input_scaling,
    settle_gamma,
)
from ._replicates import Replicates, number_rows
from ._solvers.svr_choice import solve, solve_indefinite
from ._solvers.svr_polish import polish
from ._solvers.threads import threads_for
from ._svr_dual import Dual
from ._svr_trials import Trial, check_fold, predict_trials

MAX_ROWS = 8_000


class _Rows:
    """Training rows as a kernel sees them. Duplicates become one row with a multiple of C."""

    def __init__(self, inputs: Array, target: Array, kernel: str, standardize: bool) -> None:
        check_size("DualSVR", len(target), MAX_ROWS, "rows")
        self.scaling = input_scaling(inputs, standardize)
        self.inputs = self.scaling.apply(inputs)
        self.spread = float(target.std()) or 1.0
        self.rows_per_setting = Replicates.find(inputs, target).rows_per_setting
        self.place = number_rows(np.column_stack([inputs, target]))
        _, kept, self.copies = np.unique(self.place, return_index=True, return_counts=True)
        self.distinct, self.target = self.inputs[kept], target[kept]
        self.pairs = compare_rows(kernel, self.distinct, self.distinct)

    def share_out(self, values: Array) -> Array:
        """Divide each distinct row's multiplier among its copies."""
        return (values / self.copies)[self.place]


class DualSVR(KernelRegressor):
    """Support vector regression that shows its dual solution.

    The prediction is f(x) = sum_i beta_i k(z_i, z) + b, where z is the standardised row x and
    beta = alpha - alpha*. With the kernel matrix K_ij = k(z_i, z_j), the multipliers solve::

        maximise    D = -beta'K beta / 2 + y'beta - epsilon sum(alpha + alpha*)
        subject to  sum(beta) = 0  and  0 <= alpha, alpha* <= C

    A number given for `C`, `epsilon`, `gamma` or `coef0` means what it means in `sklearn.svm.SVR`
    on the standardised rows; None derives a value from the data.

    Parameters
    ----------
    kernel : {"rbf", "linear", "poly", "sigmoid"}
        ``exp(-gamma |z - z'|^2)``, z.z', (gamma z.z' + coef0)^degree or tanh(gamma z.z' + coef0).
    C : float, optional
        The cost of a unit of error outside the tube. By default, 5 standard deviations of the
        target over the variance of the rows in the kernel's feature space. Rows with equal inputs
        share that cost among them.
    epsilon : float, optional
        Half the tube's width, in the target's units. By default 0.1 standard deviations of it.
    gamma : float, "scale" or "auto", optional
        By default 1 / (number of inputs) on standardised inputs, and a tenth of that for sigmoid.
    degree : int
        Of the polynomial kernel.
    coef0 : float, optional
        None means 0, as in scikit-learn. For a polynomial kernel on standardised inputs it
        means 1: without the terms of lower degree, the fit would be symmetric about the mean row.
    solver : {"auto", "interior", "libsvm"}
        "auto" takes libsvm for many rows and a small C, and our interior-point method otherwise
        or when libsvm is slow to converge. "libsvm" stops at an iteration limit, and warns.
    standardize : bool, default True
        Scale each input to mean 0 and standard deviation 1, and ignore one that is constant. With
        False, z is x, and the model is `sklearn.svm.SVR` with the same parameters.
    tol : float
        The relative duality gap at which to stop. For ``solver="libsvm"``, the largest
        violation of optimality, in standard deviations of the target. `fit` goes a hundred times
        further, and then puts the multipliers exactly on their bounds.

    Attributes
    ----------
    alpha_, alpha_star_ : ndarray of shape (n_rows,)
        The multipliers of the rows on or above the tube, and of those on or below it.
    support_, support_vectors_ : ndarray
        The indices of the support vectors, and those rows in the user's units.
    dual_coef_ : ndarray of shape (1, n_support)
        The weight alpha - alpha* of each support vector.
    intercept_ : ndarray of shape (1,)
        The bias b.
    scaling_ : Scaling
        ``z = scaling_.apply(x)``, which is ``(x - scaling_.centre) / scaling_.spread``. The
        ``z_i`` are ``scaling_.apply(support_vectors_)``.
    coef_ : ndarray of shape (1, n_inputs)
        For the linear kernel only, in the user's units: f(x) = ``x @ coef_[0] + intercept_``.
    primal_objective_, dual_objective_, duality_gap_ : float
        The two objectives, and the first less the second: zero at the optimum.
    C_, epsilon_, gamma_, coef0_ : float
        The values used. Given as parameters, they rebuild the same model.

    Notes
    -----
    The sigmoid kernel is not positive definite, and libsvm can follow its negative curvature to a
    fit far worse than a constant. Where libsvm's ‖w‖² is negative and its loss is over a quarter
    higher for it, and always with ``solver="interior"``, the dual is solved without the negative
    eigenvalues of the kernel matrix. `dual_coef_` is then alpha - alpha* less its part along their
    eigenvectors, and every row is a support vector. The same goes for a negative `coef0` in the
    polynomial kernel.

    Examples
    --------
    >>> model = DualSVR("linear", C=10, epsilon=0.5).fit([[0], [1], [2]], [0, 2, 4])
    >>> model.support_.tolist(), model.coef_.round(3).tolist(), model.intercept_.round(3).tolist()
    ([0, 2], [[1.5]], [0.5])
    """

    def __init__(
        self,
        kernel: str = "rbf",
        *,
        C: float | None = None,
        epsilon: float | None = None,
        gamma: float | str | None = None,
        degree: int = 3,
        coef0: float | None = None,
        solver: str = "auto",
        standardize: bool = True,
        tol: float = 1e-5,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.epsilon = epsilon
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.solver = solver
        self.standardize = standardize
        self.tol = tol

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Solve the dual for the rows `X` and targets `y`."""
        self._check_parameters()
        inputs, target = self._training_data(X, y)
        rows = _Rows(inputs, target, self.kernel, self.standardize)
        kernel, C, dual, _ = self._pose(rows, rows.pairs)
        tol = self.tol / 100  # near enough to tell on which side of the tube each row lies
        with threads_for(len(target)):
            if self._indefinite():
                solved, beta, weights = solve_indefinite(dual, self.solver, tol)
            else:
                solved = dual
                beta = weights = polish(dual, solve([dual], self.solver, tol)[0])

        self.C_, self.epsilon_, self.coef0_ = C, dual.epsilon, kernel.coef0
        self.alpha_ = rows.share_out(np.maximum(beta, 0))
        self.alpha_star_ = rows.share_out(np.maximum(-beta, 0))
        self.support_ = np.flatnonzero(rows.share_out(weights))
        vectors, shares = inputs[self.support_], rows.share_out(weights)[self.support_]
        self._set_solution(kernel, rows.scaling, vectors, shares, dual.bias(weights))
        stated = solved._replace(C=C * rows.copies)
        self.primal_objective_, self.dual_objective_ = stated.objectives(beta)
        self.duality_gap_ = max(self.primal_objective_ - self.dual_objective_, 0.0)
        if self.duality_gap_ > max(0.01, self.tol) * abs(self.primal_objective_) + (
            tol * rows.spread * stated.C.sum()
        ):
            warnings.warn(
                f"The fit is not optimal: the duality gap is {self.duality_gap_:.3g} on an "
                f"objective of {self.primal_objective_:.3g}. C or the kernel's values are too "
                "large for the solver. Lower C or gamma, and keep standardize=True.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def predict_candidates(
        self,
        candidates: Sequence[dict[str, Any]],
        folds: Sequence[tuple[ArrayLike, ArrayLike, ArrayLike]],
    ) -> list[Array]:
        """Fit every candidate on every fold and predict, far faster than one by one.

        The results equal ``set_params(**candidate).fit(X_train, y_train).predict(X_test)`` to the
        solver's tolerance, whatever else is in the batch. This estimator is left as it is.

        Parameters
        ----------
        candidates : sequence of dict
            Parameters that replace this estimator's own.
        folds : sequence of (X_train, y_train, X_test)
            They may differ in size. Duplicate rows, as in a bootstrap bag, cost nothing.

        Returns
        -------
        list of ndarray of shape (n_candidates, n_test)
            One for each fold. A candidate that cannot be fitted has a row of NaN.
        """
        if unknown := set().union(*candidates) - set(self.get_params()):
            raise ValueError(f"DualSVR has no parameter {', '.join(map(repr, sorted(unknown)))}.")
        groups: dict[tuple[str, bool], list[tuple[int, DualSVR]]] = {}
        for index, candidate in enumerate(candidates):
            model = copy.copy(self)
            model.__dict__.update(candidate)
            with suppress(ValueError):
                model._check_parameters()
                groups.setdefault((model.kernel, model.standardize), []).append((index, model))

        checked = [check_fold(fold) for fold in folds]
        results = [np.full((len(candidates), len(tests)), np.nan) for *_, tests in checked]
        trials = (
            trial
            for fold, out in zip(checked, results, strict=True)
            for trial in _trials(groups, *fold, out)
        )
        with threads_for(max((len(target) for _, target, _ in checked), default=0)):
            predict_trials(trials)
        return results

    def _check_parameters(self) -> None:
        check_choice("standardize", self.standardize, [True, False])
        check_choice("kernel", self.kernel, ["rbf", "linear", "poly", "sigmoid"])
        check_choice("solver", self.solver, ["auto", "interior", "libsvm"])
        check_count("degree", self.degree)
        check_number("tol", self.tol, 0, 1, strict=True)
        if self.C is not None:
            check_number("C", self.C, 0, strict=True)
        if self.epsilon is not None:
            check_number("epsilon", self.epsilon, 0)
        if self.coef0 is not None:
            check_number("coef0", self.coef0)

    def _indefinite(self) -> bool:
        return self.kernel == "sigmoid" or (self.kernel == "poly" and (self.coef0 or 0) < 0)

    def _pose(self, rows: _Rows, pairs: Array) -> tuple[Kernel, float, Dual, Array]:
        """Settle the parameters left as None, and state the dual.

        Test rows may follow the training rows in `pairs`. Their kernel values are returned too.
        """
        gamma = settle_gamma(self.gamma, self.kernel, rows.inputs)
        needs_constant = self.kernel == "poly" and self.standardize
        coef0 = float(needs_constant if self.coef0 is None else self.coef0)
        kernel = Kernel(self.kernel, gamma, self.degree, coef0)
        values = kernel.of(pairs)
        gram, test_gram = values[: len(rows.target)], values[len(rows.target) :]
        if self.C is None:
            C = 5 * rows.spread / feature_variance(gram) / rows.rows_per_setting
        else:
            C = float(self.C)
        epsilon = 0.1 * rows.spread if self.epsilon is None else float(self.epsilon)
        # Beyond this bound, rounding in K beta would swamp the target.
        bound = min(C, 1e12 * rows.spread / max(abs(gram.diagonal().max()), 1e-100))
        return kernel, C, Dual(gram, rows.target, bound * rows.copies, epsilon), test_gram


def _trials(
    groups: dict[tuple[str, bool], list[tuple[int, DualSVR]]],
    inputs: Array,
    target: Array,
    tests: Array,
    out: Array,
) -> Iterator[Trial]:
    """Pose one fold's duals, measuring its rows once for each kernel and scaling."""
    for (name, standardize), models in groups.items():
        rows = _Rows(inputs, target, name, standardize)
        test_pairs = compare_rows(name, rows.scaling.apply(tests), rows.distinct)
        pairs = np.concatenate([rows.pairs, test_pairs])
        for index, model in models:
            with suppress(ValueError):
                *_, dual, test_gram = model._pose(rows, pairs)
                settings = model.solver, model.tol, model._indefinite()
                yield Trial(dual, *settings, test_gram, out[index])
