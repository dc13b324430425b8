"""Choosing the covariance of `FeedstockGP` by marginal likelihood, with analytic gradients.

With K the covariance of the rows, A = K + noise I, and a = A^-1 y, the cost is

    y'a / 2 + log det(A) / 2

and its derivative by any parameter p is sum(W * dA/dp), where W = (A^-1 - a a') / 2. The parameters
are searched as logarithms, so for a variance v, dA/dlog(v) is simply v's part of A. A normal prior
on the logarithms keeps them sensible when the rows are few.
"""

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from ..._checks import Array
from .._gp_covariance import Covariance, Rows, same_group

_PRIOR_SD_OF_LENGTHS, _PRIOR_SD_OF_VARIANCES = 0.7, 2.0
_LEAST_NOISE = 1e-5  # keeps A positive definite


def _unpack(logs: Array, inputs: int) -> Covariance:
    values = np.exp(logs)
    smooth, trend, noise = values[inputs : inputs + 3]
    groups = values[inputs + 3 :].reshape(-1, 2 + inputs)  # a row for each kind of group
    return Covariance(
        values[:inputs], smooth, trend, noise, groups[:, 0], groups[:, 1], groups[:, 2:]
    )


def _prior(inputs: int, kinds: int) -> tuple[Array, Array]:
    """Return the mean and standard deviation of each parameter's logarithm."""
    # Distances grow as the root of the number of inputs, and the lengths must keep pace.
    length = np.sqrt(inputs)
    usual = [2 * length] * inputs + [0.5, 0.3, 0.05] + ([0.1, 0.1] + [length] * inputs) * kinds
    of_lengths, of_variance = [_PRIOR_SD_OF_LENGTHS] * inputs, [_PRIOR_SD_OF_VARIANCES]
    spread = of_lengths + of_variance * 3 + (of_variance * 2 + of_lengths) * kinds
    return np.log(usual), np.array(spread)


class Likelihood:
    """The cost and its gradient on some rows, as a function of the parameters' logarithms."""

    def __init__(self, rows: Rows, y: Array) -> None:
        self.z, self.y = rows.z, y
        self.products = rows.z @ rows.z.T / rows.z.shape[1]
        # The pairs of rows in one group are few, so we list them, with their squared differences.
        itself = np.eye(len(y), dtype=bool)
        self.pairs = [np.nonzero(same_group(g, g) | itself) for g in rows.groups.T]
        self.gaps = [(rows.z[i] - rows.z[j]) ** 2 for i, j in self.pairs]

    def __call__(self, logs: Array) -> tuple[float, Array]:
        """Return the cost and its gradient."""
        c = _unpack(logs, self.z.shape[1])
        scaled = self.z / c.lengths
        reach = np.sqrt(3) * cdist(scaled, scaled)
        decay = c.smooth * np.exp(-reach)
        smooth = (1 + reach) * decay
        A = 1 + smooth + c.trend * self.products
        np.fill_diagonal(A, A.diagonal() + c.noise)
        deviations, decays = [], []
        for kind, pairs in enumerate(self.pairs):
            reach = np.sqrt(3 * self.gaps[kind] @ c.group_lengths[kind] ** -2)
            decays.append(c.deviation[kind] * np.exp(-reach))
            deviations.append((1 + reach) * decays[kind])
            A[pairs] += c.offset[kind] + deviations[kind]

        factor, failed = lapack.dpotrf(A, lower=True)
        if failed:
            return np.inf, np.zeros(len(logs))
        a = lapack.dpotrs(factor, self.y, lower=True)[0]
        cost = self.y @ a / 2 + np.log(factor.diagonal()).sum()
        lower = lapack.dpotri(factor, lower=True)[0]  # the lower triangle of A^-1
        W = (lower + lower.T - np.diag(lower.diagonal()) - np.outer(a, a)) / 2

        # For the Matérn 3/2, dA/dlog(length k) = 3 decay (scaled_ik - scaled_jk)². Expanding that
        # square gives the sum over all pairs from two matrix products.
        weights = 3 * W * decay
        gradient = [
            2 * (weights.sum(axis=1) @ scaled**2 - np.sum(scaled * (weights @ scaled), axis=0)),
            [np.vdot(W, smooth), c.trend * np.vdot(W, self.products), c.noise * W.trace()],
        ]
        for kind, pairs in enumerate(self.pairs):
            w = W[pairs]
            gradient.append([c.offset[kind] * w.sum(), w @ deviations[kind]])
            gradient.append(3 * (w * decays[kind]) @ self.gaps[kind] / c.group_lengths[kind] ** 2)
        return float(cost), np.concatenate(gradient)


def most_probable(rows: Rows, y: Array) -> Covariance:
    """Return the covariance that is most probable, given the standardised targets `y`."""
    inputs, likelihood = rows.z.shape[1], Likelihood(rows, y)
    centre, spread = _prior(inputs, rows.groups.shape[1])

    def cost(logs: Array) -> tuple[float, Array]:
        value, gradient = likelihood(logs)
        surprise = (logs - centre) / spread
        return value + surprise @ surprise / 2, gradient + surprise / spread

    bounds = np.column_stack([centre - 7, centre + 7])
    bounds[inputs + 2, 0] = np.log(_LEAST_NOISE)
    # A change of the cost that is far below 1 makes no difference to a prediction.
    options = {"maxiter": 100, "ftol": 1e-5, "maxcor": 30}
    found = minimize(cost, centre, jac=True, method="L-BFGS-B", bounds=bounds, options=options)
    return _unpack(found.x, inputs)
