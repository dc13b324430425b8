"""Gradient descent with momentum.

With the gradient g, the learning rate eta and the momentum mu, each iteration sets::

    s = mu s - eta g,    theta = theta + s
"""

import numpy as np

from ..._checks import Array
from .._network_loss import Problem
from .network_trainer import Trainer


class Momentum(Trainer):
    """Steps on all rows. A run ends if its loss grows a millionfold.

    `rate` and `momentum` are numbers, or columns with one row for each run.
    """

    default_max_iter, default_patience, descends = 500, 50, False

    def __init__(
        self,
        problem: Problem,
        weights: Array,
        alpha: float,
        rate: Array | float,
        momentum: Array | float,
    ) -> None:
        super().__init__(problem, weights, alpha)
        self.rate, self.momentum = rate, momentum
        self.s = np.zeros_like(weights)
        self.ceiling = 1e6 * self.loss

    def step(self) -> Array:
        self.s = self.momentum * self.s - self.rate * self.gradient
        self.weights = self.weights + self.s
        self.error, self.loss, self.gradient = self.evaluate(self.weights, self.decay)
        return self.loss < self.ceiling
