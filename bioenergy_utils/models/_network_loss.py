"""The loss that a network's training lowers.

With the errors e = prediction - y on n scaled rows, and the weights theta, it is::

    P = L + (alpha / n) sum(theta^2) / 2,    where L = sum(e^2) / (2 n)

In the code, `error` is L, `penalty` is the second term, and `loss` is their sum P. `decay` holds
alpha / n for each weight, and 0 for the output's bias, which is not penalised.
"""

from typing import NamedTuple

import numpy as np

from .._checks import Array
from ._wiring import Wiring


class Problem(NamedTuple):
    """A wiring and the scaled rows that it should fit.

    Replicates are described by their mean count, and by their squared scatter about their means.
    """

    wiring: Wiring
    inputs: Array
    target: Array
    rows_per_setting: float = 1.0
    pure_error: float = 0.0

    def error(self, weights: Array) -> Array:
        """Give half the mean squared error of each network."""
        return self.half_mse(self.wiring.predict(weights, self.inputs) - self.target)

    def variance(self) -> float:
        """Give the target's variance, which sets the scale of the loss; 1 if it is constant."""
        variance = float(self.target.var())
        return variance if variance > 1e-12 else 1.0

    def usual_alpha(self) -> float:
        """Give a weight decay that suits noisy tables of most sizes."""
        return 2 * self.variance() * self.wiring.gain * self.rows_per_setting

    def half_mse(self, residuals: Array) -> Array:
        """Give half the mean square of each row of `residuals`."""
        return np.vecdot(residuals, residuals) * (0.5 / len(self.target))


def penalty(weights: Array, decay: Array) -> Array:
    """Give the penalty of each network."""
    return 0.5 * np.vecdot(decay * weights, weights)
