"""Estimating a network's weight decay from the data, as in MacKay's evidence framework.

If the noise and the weights are both normal, the most probable weights minimise the loss with
alpha = variance of the noise / variance of the weights. The data determine only some of the
weights, and the penalty determines the rest. With the Jacobian J, the number of the first kind is::

    used = number of weights - alpha trace((J'J + alpha I)^-1)

The two variances are then about sum(e^2) / (n - used) and sum(theta^2) / used.
"""

import numpy as np

from ..._checks import Array
from .._network_loss import Problem


def estimate_alpha(
    problem: Problem, JtJ: Array, weights: Array, penalised: Array, *, alpha: float, error: float
) -> float:
    """Give the next alpha, which is at most twice the present one. `error` is half the MSE."""
    wiring, _, target, rows_per_setting, pure_error = problem
    n = len(target)
    inverse = np.linalg.inv(JtJ + np.diag(alpha * penalised + 1e-12))
    used = np.sum(1 - alpha * inverse.diagonal()[penalised])
    # On a small table the plain estimates lead to interpolation or to a constant. So the noise has
    # a floor, the weights are joined by 100 of a usual size, and alpha has an upper limit.
    # Close replicates would make the noise look small, so it is judged from their means.
    misfit = 2 * n * error - pure_error + 0.03 * target.var() * rows_per_setting
    noise_variance = misfit / max(n / rows_per_setting - used, 1)
    usual_variance = 0.07 / wiring.gain
    weight_variance = (np.sum(weights[penalised] ** 2) + 100 * usual_variance) / (used + 100)
    highest = 2 * min(alpha, problem.usual_alpha())
    return float(np.clip(noise_variance / weight_variance, 1e-10 * n, highest))
