"""The optimisation problem of support vector regression, and its dual.

With the residuals r = y - K beta - b, where K is the kernel matrix, the primal problem is::

    minimise    P = beta'K beta / 2 + C sum(max(|r| - epsilon, 0))

With the multipliers alpha and alpha*, and beta = alpha - alpha*, its dual is::

    maximise    D = -beta'K beta / 2 + y'beta - epsilon sum(alpha + alpha*)
    subject to  sum(beta) = 0  and  0 <= alpha, alpha* <= C

D is never above P, and the two are equal at the optimum. P - D is the duality gap.
"""

from typing import NamedTuple

import numpy as np

from .._checks import Array


class Dual(NamedTuple):
    """One dual problem. `C` holds a bound for each row, so a row can stand for its duplicates."""

    gram: Array
    target: Array
    C: Array
    epsilon: float

    def bias(self, beta: Array) -> float:
        """Return the bias of least loss: the median of the tube's edges around the residuals."""
        residual = self.target - self.gram @ beta
        edges = np.concatenate([residual - self.epsilon, residual + self.epsilon])
        order = edges.argsort()
        weight = self.C.take(order, mode="wrap").cumsum()  # Both edges of a row have its C.
        half = float(weight[-1]) / 2
        # Where a whole interval is optimal, take its middle, as libsvm does.
        low, high = weight.searchsorted(half * (1 - 1e-10)), weight.searchsorted(half * (1 + 1e-10))
        return float(edges[order[low]] + edges[order[high]]) / 2

    def loss(self, beta: Array) -> float:
        """Return C times the distance outside the tube, summed over the rows."""
        residual = self.target - self.gram @ beta - self.bias(beta)
        return float(self.C @ np.maximum(np.abs(residual) - self.epsilon, 0))

    def objectives(self, beta: Array) -> tuple[float, float]:
        """Return the primal and the dual objective, which meet at the optimum."""
        flatness = float(beta @ self.gram @ beta) / 2
        gain = float(self.target @ beta - self.epsilon * np.abs(beta).sum())
        return flatness + self.loss(beta), gain - flatness
