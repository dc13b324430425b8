"""The linear system of LS-SVR at one value of C, with its leave-one-out residuals.

With M = K + I / C, the system says M beta + b = y and sum(beta) = 0. So::

    b = sum(M^-1 y) / sum(M^-1 1),    beta = M^-1 y - b M^-1 1

Row i has the residual beta_i / C. Had it been left out, it would have that residual over 1 - h_i,
where h_i is its leverage::

    C (1 - h_i) = (M^-1)_ii - (M^-1 1)_i^2 / sum(M^-1 1)

So three vectors give everything: M^-1 y, M^-1 1 and the diagonal of M^-1.

Here y holds the mean target of each row's replicates, which gives the same fit. The m rows of one
setting are left out together, so 1 - h becomes 1 - m h. Each row's distance from their mean is then
added to its residual.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import LinAlgError, cho_solve, cholesky
from scipy.linalg.lapack import dtrtri as invert_triangular

from ..._checks import Array
from .._replicates import Replicates

ROUNDING = 1e-14  # 1 / C is lost beside the kernel's values when below this share of them


class Solution(NamedTuple):
    """The weight of each row, the bias, and each row's residual when it is left out."""

    beta: Array
    bias: float
    loo_residuals: Array

    @property
    def loo_rmse(self) -> float:
        """The root mean square of the leave-one-out residuals."""
        return float(np.sqrt(np.mean(self.loo_residuals**2)))


def solve(gram: Array, target: Array, replicates: Replicates, C: float) -> Solution:
    """Solve the system by writing M = L L'. To save memory, `gram` serves as the workspace."""
    largest, mean = gram.diagonal().max(), target.mean()
    np.fill_diagonal(gram, gram.diagonal() + 1 / C)
    try:
        # The transpose is the same matrix, in the order that LAPACK reads without a copy.
        L = cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
        lost = L.diagonal().min() ** 2 < ROUNDING * largest
    except LinAlgError:
        lost = True
    if lost:
        raise ValueError(
            f"1 / C = {1 / C:.3g} is lost in rounding beside kernel values of up to {largest:.3g}. "
            "Lower C or gamma, and keep standardize=True."
        )
    means = replicates.means(target)
    sides = np.column_stack([means - mean, np.ones(len(target))])
    of_y, of_ones = cho_solve((L, True), sides, check_finite=False).T
    L_inverse, _ = invert_triangular(L, lower=True, overwrite_c=True)
    diagonal = np.einsum("ij,ij->j", L_inverse, L_inverse)
    beta, bias, residuals = from_three_vectors(of_y, of_ones, diagonal, replicates.copies, C)
    scatter = target - means
    return Solution(beta + C * scatter, float(mean + bias[0]), residuals + scatter)


def from_three_vectors(
    of_y: Array, of_ones: Array, diagonal: Array, copies: Array, C: Array | float
) -> tuple[Array, Array, Array]:
    """Return beta, b and the leave-one-out residuals. The vectors may have a row for each C."""
    total = of_ones.sum(axis=-1, keepdims=True)
    bias = of_y.sum(axis=-1, keepdims=True) / total
    beta = of_y - bias * of_ones
    slack = diagonal - of_ones**2 / total  # C (1 - h)
    return beta, bias, beta / (copies * slack - (copies - 1) * C)
