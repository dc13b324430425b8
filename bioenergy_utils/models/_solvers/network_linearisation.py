"""A network's errors e at some weights, and the products J'J and J'e with its Jacobian J.

On a large table, nearly all the time of Levenberg-Marquardt goes into J'J. Both products are sums
over the rows, so we take one block of rows at a time, which stays in the processor's cache.

Single precision halves that work. Its rounding errors are about 1e-7 of J'J, and do no harm when a
larger damping is added. They change only which step is tried. The errors e, which decide whether
the step is accepted, always have double precision.
"""

import numpy as np

from ..._checks import Array
from .._network_loss import Problem

BLOCK_ROWS = 1_500


class Linearisation:
    """One network at `weights`, which is a stack of one row. So is `e`."""

    def __init__(self, problem: Problem, weights: Array) -> None:
        self.wiring, self.inputs, self.weights = problem.wiring, problem.inputs, weights
        starts = range(0, len(problem.target), BLOCK_ROWS)
        self.blocks = [slice(start, start + BLOCK_ROWS) for start in starts]
        if len(self.blocks) == 1:  # A small table keeps its forward pass for the Jacobian.
            self.layers = self.wiring.split(weights)
            self.signals = self.wiring.forward(self.layers, self.inputs)
            output = self.signals.output
        else:
            parts = [self.wiring.predict(weights, self.inputs[:, rows]) for rows in self.blocks]
            output = np.concatenate(parts, axis=1)
        self.e = output - problem.target

    def normal_equations(self, exact: bool) -> tuple[Array, Array]:
        """Give J'J and J'e. Unless they must be `exact`, a large table uses single precision."""
        if len(self.blocks) == 1:
            Jt = self.wiring.jacobian(self.layers, self.inputs, self.signals)[0]
            return Jt @ Jt.T, Jt @ self.e[0]
        size = self.wiring.n_weights
        JtJ, Jte = np.zeros((size, size)), np.zeros(size)
        for rows in self.blocks:
            block_JtJ, block_Jte = self._of_block(rows, np.float64 if exact else np.float32)
            JtJ += block_JtJ
            Jte += block_Jte
        return JtJ, Jte

    def _of_block(self, rows: slice, precision: type) -> tuple[Array, Array]:
        layers = self.wiring.split(self.weights.astype(precision))
        inputs: Array = self.inputs[:, rows].astype(precision)
        Jt = self.wiring.jacobian(layers, inputs, self.wiring.forward(layers, inputs))[0]
        return Jt @ Jt.T, Jt @ self.e[0, rows].astype(precision)
