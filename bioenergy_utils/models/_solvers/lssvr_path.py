"""The leave-one-out error of LS-SVR at many values of C, from one decomposition of K.

If K has a low rank, write K = F F'. LS-SVR is then ridge regression on the few columns of F, with
the penalty 1 / C, and `ridge` tries all the penalties at once.

Otherwise write K = Q T Q', with Q orthogonal and T tridiagonal. This costs half as much as an
eigendecomposition. For each C, T + I / C = L D L', where D is diagonal and L has ones on its
diagonal and one band below it. The three vectors of `lssvr_system` then follow from::

    M^-1 = Q (T + I / C)^-1 Q' = G' D^-1 G,    where G = L^-1 Q'

Row i of G is row i of Q' less L[i, i - 1] times row i - 1 of G. So each C costs n^2 operations in
place of n^3.
"""

import numpy as np
from scipy.linalg import lapack

from ..._checks import Array
from .._replicates import Replicates
from .lssvr_system import ROUNDING, from_three_vectors
from .ridge import fit_ridge


def leave_one_out(gram: Array, target: Array, replicates: Replicates, Cs: Array) -> Array:
    """Return the RMSE at each C, or inf where rounding would decide it. `gram` is a workspace."""
    largest = gram.diagonal().max()
    rmse, usable = np.full(len(Cs), np.inf), Cs * largest < 0.1 / ROUNDING
    if not usable.any():
        return rmse
    # What is far smaller than the least penalty has no effect on the fit.
    negligible = max(1e-4 / Cs[usable].max(), 0.1 * ROUNDING * largest)
    if (low_rank := _low_rank_factor(gram, negligible)) is None:
        rmse[usable] = _by_tridiagonal(gram, target - target.mean(), replicates, Cs[usable])
    else:
        F, rows = low_rank
        rmse[usable] = fit_ridge(F, target[rows], 1 / Cs[usable], replicates.take(rows)).loo_rmse
    return rmse


def _low_rank_factor(gram: Array, negligible: float) -> tuple[Array, Array] | None:
    """Return F and the order of its rows, by pivoted Cholesky. None if F has too many columns."""
    factor, order_from_one, rank, _ = lapack.dpstrf(gram.T, tol=negligible, lower=True)
    if rank > 0.7 * len(gram):
        return None
    return np.tril(factor[:, : max(rank, 1)]), order_from_one - 1


def _tridiagonalise(gram: Array) -> tuple[Array, Array, Array]:
    """Return Q', the diagonal of T and the band beside it."""
    workspace = 64 * len(gram)  # enough for LAPACK to work in blocks
    reflections, diagonal, band, scales, _ = lapack.dsytrd(
        gram.T, lower=True, lwork=workspace, overwrite_a=True
    )
    Q, _ = lapack.dorghr(reflections, scales, lwork=workspace, overwrite_a=True)
    return Q.T, diagonal, band


def _by_tridiagonal(gram: Array, target: Array, replicates: Replicates, Cs: Array) -> Array:
    n, means = len(gram), replicates.means(target)
    Qt, T_diagonal, T_band = _tridiagonalise(gram)
    sides = Qt @ np.column_stack([means, np.ones(n)])
    D, L_band = np.empty((len(Cs), n)), np.empty((len(Cs), n - 1))
    solutions = np.empty((2, len(Cs), n))
    for k, C in enumerate(Cs):
        D[k], L_band[k], _ = lapack.dpttrf(T_diagonal + 1 / C, T_band)
        solution, _ = lapack.dpttrs(D[k], L_band[k], sides)
        solutions[:, k] = solution.T
    of_y, of_ones = solutions @ Qt

    G_row = np.tile(Qt[0], (len(Cs), 1))  # for every C at once
    diagonal = G_row**2 / D[:, :1]
    D_inverse = 1 / D
    for i in range(1, n):
        G_row *= -L_band[:, i - 1, None]
        G_row += Qt[i]
        diagonal += G_row * G_row * D_inverse[:, i, None]
    *_, residuals = from_three_vectors(of_y, of_ones, diagonal, replicates.copies, Cs[:, None])
    return np.sqrt(np.mean((residuals + target - means) ** 2, axis=1))
