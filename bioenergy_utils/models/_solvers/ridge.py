"""Ridge regression with its penalty chosen by leave-one-out, from one decomposition.

Write the features as H = U S V', and let t = U'y be the target's components along the columns u_k
of U. Ridge regression keeps the share f_k of each component::

    f_k = s_k^2 / (s_k^2 + alpha),    beta = sum_k f_k (t_k / s_k) v_k

Had row i been left out, its residual would be its ordinary residual over 1 - h_i, where h_i is its
leverage. Each of these two has a part that lies outside the columns of U and does not depend on
alpha, so every further alpha costs a matrix product and no refit::

    residual_i = (y - U t)_i        + sum_k (1 - f_k) U_ik t_k
    1 - h_i    = 1 - sum_k U_ik^2   + sum_k (1 - f_k) U_ik^2

With an intercept, H and y are centred first, and each of the n leverages is larger by 1 / n.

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
    rows = len(y)
    targets = y.reshape(rows, -1)
    feature_mean = features.mean(axis=0) * intercept
    target_mean = targets.mean(axis=0) * intercept
    features, targets = features - feature_mean, targets - target_mean

    u, s, vt = _decompose(features, alphas.min())
    t = u.T @ targets
    residuals = _leave_one_out(u, s, t, targets, alphas, replicates, intercept)
    mse = np.einsum("ora,ora->ao", residuals, residuals) / rows
    variance = targets.var(axis=0)
    varies = np.ptp(targets, axis=0) > 0
    best = int(np.argmin((mse[:, varies] / variance[varies]).sum(axis=1)))

    coef = vt.T @ (t * (s / (s * s + alphas[best]))[:, None])
    outputs = y.shape[1:]
    return RidgeFit(
        coef=coef.reshape(-1, *outputs),
        intercept=(target_mean - feature_mean @ coef).reshape(outputs)[()],
        alpha=float(alphas[best]),
        loo_residuals=residuals[:, :, best].T.reshape(y.shape),
        loo_rmse=np.sqrt(mse).reshape(-1, *outputs),
    )


def _leave_one_out(
    u: Array,
    s: Array,
    t: Array,
    targets: Array,
    alphas: Array,
    replicates: Replicates,
    intercept: bool,
) -> Array:
    """Return the leave-one-out residuals, as outputs x rows x alphas. `slack` is 1 - m h."""
    m, means, u_squared = replicates.copies, replicates.means(targets), u * u
    residual_outside = means - u @ t
    slack_outside = 1 - m * (intercept / len(u) + u_squared.sum(axis=1))
    # A row that is fitted exactly gives 0 / 0 at alpha = 0. Its limit is the true leave-one-out
    # residual, so clear the rounding noise, and use a very small alpha in place of zero.
    exact = np.abs(slack_outside) < 1e-12
    residual_outside[exact] = slack_outside[exact] = 0
    squares = s[:, None] ** 2
    positive = np.maximum(alphas, _EPS**2 * squares.min(initial=1))
    lost = positive / (squares + positive)  # 1 - f, with a column for each alpha

    slack = slack_outside[:, None] + m[:, None] * (u_squared @ lost)
    residuals = residual_outside.T[:, :, None] + u @ (t.T[:, :, None] * lost)
    residuals /= slack
    residuals += (targets - means).T[:, :, None]
    return residuals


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
