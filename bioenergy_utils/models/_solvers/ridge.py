"""Ridge regression with its penalty chosen by leave-one-out, from one decomposition.

With the features written as H = U S V', ridge keeps the share s^2 / (s^2 + alpha) of the
target along each column of U. The residual that row i would have, had it been left out, is
its ordinary residual over 1 - h_i, where h_i is its leverage. Both are sums over the columns
of U, so every further alpha costs a matrix product and no refit.

Replicates are left out together. The m rows of one setting have one leverage h, so the residual
of their mean is divided by 1 - m h. Each row's distance from that mean stays as it is.
"""

from typing import NamedTuple

import numpy as np

from ..._checks import Array
from .._replicates import Replicates

_EPS = np.finfo(float).eps


class RidgeFit(NamedTuple):
    """The fit at the best penalty, and the leave-one-out RMSE at every penalty tried."""

    coef: Array
    intercept: Array
    alpha: float
    loo_residuals: Array
    loo_rmse: Array


def fit_ridge(
    features: Array, y: Array, alphas: Array, replicates: Replicates, intercept: bool = True
) -> RidgeFit:
    """Minimise |y - features @ coef - intercept|^2 + alpha |coef|^2 at the best of `alphas`.

    `y` is a vector or has a column for each output. Outputs share one penalty, and each has
    the same say in it whatever its units. A penalty of zero gives the pseudo-inverse.
    """
    rows, copies = len(y), replicates.copies
    targets = y.reshape(rows, -1)
    feature_mean = features.mean(axis=0) * intercept
    target_mean = targets.mean(axis=0) * intercept
    features, targets = features - feature_mean, targets - target_mean

    u, s, vt = _decompose(features, alphas.min())
    along, u_squared = u.T @ targets, u * u

    # What no penalty can fit: the part of each row that lies outside the columns of U.
    means = replicates.means(targets)
    residual_outside = means - u @ along
    slack_outside = 1 - copies * (intercept / rows + u_squared.sum(axis=1))
    # A row that is fitted exactly gives 0 / 0 at alpha = 0. Its limit is the true
    # leave-one-out residual: clear the rounding noise, and stand a minute alpha in for zero.
    exact = np.abs(slack_outside) < 1e-12
    residual_outside[exact] = slack_outside[exact] = 0
    squares = s[:, None] ** 2
    positive = np.maximum(alphas, _EPS**2 * squares.min(initial=1))
    lost = positive / (squares + positive)

    slack = slack_outside[:, None] + copies[:, None] * (u_squared @ lost)
    residuals = residual_outside.T[:, :, None] + u @ (along.T[:, :, None] * lost)
    residuals /= slack  # outputs x rows x alphas
    residuals += (targets - means).T[:, :, None]
    mse = np.einsum("ora,ora->ao", residuals, residuals) / rows
    variance = targets.var(axis=0)
    varies = np.ptp(targets, axis=0) > 0
    best = int(np.argmin((mse[:, varies] / variance[varies]).sum(axis=1)))

    coef = vt.T @ (along * (s / (s * s + alphas[best]))[:, None])
    outputs = y.shape[1:]
    return RidgeFit(
        coef=coef.reshape(-1, *outputs),
        intercept=(target_mean - feature_mean @ coef).reshape(outputs)[()],
        alpha=float(alphas[best]),
        loo_residuals=residuals[:, :, best].T.reshape(y.shape),
        loo_rmse=np.sqrt(mse).reshape(-1, *outputs),
    )


def _decompose(features: Array, least_alpha: float) -> tuple[Array, Array, Array]:
    """Return the thin SVD, without the directions that hold only rounding noise."""
    rows, columns = features.shape
    # The smaller Gram matrix gives the SVD several times faster, but loses the small
    # singular values. That does no harm when the penalty would swamp them anyway.
    if least_alpha <= 1e-11 * np.vdot(features, features):
        u, s, vt = np.linalg.svd(features, full_matrices=False)
        keep = s > _EPS * max(rows, columns) * s[0]
        return u[:, keep], s[keep], vt[keep]
    tall = features if rows > columns else features.T
    squares, right = np.linalg.eigh(tall.T @ tall)
    keep = squares > 10 * _EPS * squares[-1]
    s, right = np.sqrt(squares[keep]), right[:, keep]
    left = tall @ (right / s)
    return (left, s, right.T) if rows > columns else (right, s, left.T)
