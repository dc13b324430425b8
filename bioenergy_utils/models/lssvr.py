"""Least-squares support vector regression, tuned by closed-form leave-one-out."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .._checks import check_choice, check_count, check_number, check_size
from ._kernels import Kernel, KernelRegressor, input_scaling, settle_gamma
from ._solvers.lssvr_search import Search
from ._solvers.threads import threads_for

MAX_ROWS = 6_000
# Each name's kernel, and its degree if the name fixes one.
_KERNELS = {
    "rbf": ("rbf", None),
    "gaussian": ("rbf", None),
    "linear": ("linear", None),
    "quadratic": ("poly", 2),
    "cubic": ("poly", 3),
    "poly": ("poly", None),
    "polynomial": ("poly", None),
}


class LSSVR(KernelRegressor):
    """Least-squares support vector regression.

    Minimising ``|w|^2 / 2 + C sum(r^2) / 2`` over the residuals r gives one linear system::

        | 0   1'      | | b    |   | 0 |
        | 1   K + I/C | | beta | = | y |

    The prediction is f(x) = sum_i beta_i k(z_i, z) + b, where z is the standardised row x, and K is
    the matrix of the kernel k between the training rows.

    Parameters
    ----------
    kernel : {"rbf", "linear", "quadratic", "cubic", "poly"}
        ``exp(-gamma |z - z'|^2)``, z.z', or (gamma z.z' + coef0)^d with d = 2, 3 or `degree`.
        "gaussian" is another name for "rbf", and "polynomial" for "poly".
    C : float or list of float, optional
        The cost of a squared error: 1 / alpha of kernel ridge regression. A list is searched by
        leave-one-out. None searches seven decades.
    gamma : float, "scale", "auto" or list of float, optional
        As in scikit-learn. A list is searched by leave-one-out. None searches by factors of 3
        around 1 / (number of inputs), on standardised inputs. Above 1,200 rows, that search
        starts on a sample of 800 rows, and then tries only neighbouring pairs on all the rows.
    degree : int
        Of the "poly" kernel.
    coef0 : float
        The constant in the polynomial kernels.
    standardize : bool, default True
        Scale each input to mean 0 and standard deviation 1, and ignore one that is constant. With
        False, z is x.

    Attributes
    ----------
    C_, gamma_ : float
        The values used. Given as parameters, they rebuild the same model.
    dual_coef_ : ndarray of shape (1, n_rows)
        The weights beta. Each is C times its row's residual, so every row is a support vector.
    support_vectors_ : ndarray of shape (n_rows, n_inputs)
        The training rows, in the user's units.
    intercept_ : ndarray of shape (1,)
        The bias b.
    scaling_, coef_
        As for `DualSVR`: the scaling from x to z, and a linear kernel's slopes in the user's units.
    loo_residuals_ : ndarray of shape (n_rows,)
        Each row's target less its prediction by a fit to the other rows. Rows with equal inputs
        are left out together, or they would reward a model for memorising.
    loo_rmse_ : float
        Their root mean square. After a search it is a little optimistic.
    loo_results_ : dict of ndarray
        The "gamma", "C" and leave-one-out "rmse" of every pair tried on all the rows.

    Examples
    --------
    >>> x = np.linspace(0, 6, 30)[:, None]
    >>> LSSVR().fit(x, np.sin(x[:, 0])).predict([[1.0]]).round(2).tolist()
    [0.84]
    """

    def __init__(
        self,
        kernel: str = "rbf",
        *,
        C: float | Sequence[float] | None = None,
        gamma: float | str | Sequence[float] | None = None,
        degree: int = 3,
        coef0: float = 1.0,
        standardize: bool = True,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.standardize = standardize

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose `C` and `gamma` where they are open, and solve the linear system."""
        check_choice("kernel", self.kernel, _KERNELS)
        name, degree = _KERNELS[self.kernel]
        degree = degree or check_count("degree", self.degree)
        coef0 = check_number("coef0", self.coef0, 0)
        check_choice("standardize", self.standardize, [True, False])
        costs = None
        if self.C is not None:
            costs = np.array([check_number("C", C, 0, strict=True) for C in _listed("C", self.C)])
        inputs, target = self._training_data(X, y)
        check_size("LSSVR", len(target), MAX_ROWS, "rows")

        scaling = input_scaling(inputs, self.standardize)
        rows = scaling.apply(inputs)
        gammas = [settle_gamma(gamma, name, rows) for gamma in _listed("gamma", self.gamma)]
        kernel = Kernel(name, gammas[0], degree, coef0)
        search = Search(kernel, rows, target, costs)
        with threads_for(len(rows)):
            if self.gamma is None and name != "linear":
                search.descend()
            else:
                search.try_gammas(gammas)
            table = np.array(search.errors)
            best = table[:, 2].argmin()
            gamma, C = table[best, :2].tolist()
            solution = search.solution(gamma, C)

        kernel = kernel._replace(gamma=gamma)
        self._set_solution(kernel, scaling, inputs.copy(), solution.beta, solution.bias)
        self.C_, self.loo_residuals_ = C, solution.loo_residuals
        self.loo_rmse_ = table[best, 2] = solution.loo_rmse
        self.loo_results_ = dict(zip(["gamma", "C", "rmse"], table.T, strict=True))
        return self


def _listed(name: str, value: Any) -> list[Any]:
    """Return the values to try for a parameter that may be one value or several."""
    values = list(value) if np.ndim(value) else [value]
    if not values:
        raise ValueError(f"{name} must hold at least one value, or be None.")
    return values
