"""What the three ways to train a network share.

A trainer advances a stack of runs, each from its own starting weights, so that one NumPy call
serves many restarts.
"""

from typing import ClassVar

import numpy as np

from ..._checks import Array
from .._network_loss import Problem

TOLERANCE = 1e-9  # A step that lowers the loss by less than this share of it ends the run.


class Trainer:
    """The state of a stack of runs. Every array attribute has one row a run."""

    default_max_iter: ClassVar[int]
    default_patience: ClassVar[int]
    descends: ClassVar[bool] = True  # Whether a step is taken only if it lowers the loss.

    def __init__(self, problem: Problem, weights: Array, alpha: float) -> None:
        self.problem, self.weights = problem, weights
        self.decay = np.full(weights.shape, alpha / len(problem.target))
        self.decay[:, problem.wiring.output_bias] = 0
        self.error, self.loss, self.gradient = self.evaluate(weights, self.decay)

    def evaluate(self, weights: Array, decay: Array) -> tuple[Array, Array, Array]:
        """Give the error, the loss (error plus penalty) and its gradient, at `weights`."""
        wiring, inputs, target, *_ = self.problem
        layers = wiring.split(weights)
        signals = wiring.forward(layers, inputs)
        residuals, pull = signals.output - target, decay * weights
        error = self.problem.half_mse(residuals)
        gradient = wiring.gradient(layers, inputs, signals, residuals / len(target))
        return error, error + 0.5 * np.vecdot(pull, weights), gradient + pull

    def step(self) -> Array:
        """Advance every run by one iteration, and say which of them should go on."""
        raise NotImplementedError

    def keep(self, runs: Array) -> None:
        """Drop all but `runs`, so that finished runs cost nothing."""
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                setattr(self, name, value[runs])


def progressed(before: Array, after: Array) -> Array:
    """Say for each run whether its loss fell enough to go on."""
    # The constant ends an exact fit before its slopes underflow.
    return before - after > TOLERANCE * before + 1e-24
