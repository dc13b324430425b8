"""The BFGS method: steps along -B g, where B estimates the inverse Hessian and g is the gradient.

After a step s that changes the gradient by q, the method sets::

    B = V B V' + s s' / s'q,    where V = I - s q' / s'q

Multiplied out, this adds only two outer products to B::

    B = B + s u' + u s',    where u = ((1 + q'B q / s'q) s / 2 - B q) / s'q

One product with B is then enough for an iteration. The last direction was -B g_old, so B q is B g
plus that direction. The next direction is -(B g + s u'g + u s'g), with B as before the update.
"""

import numpy as np

from ..._checks import Array
from ..._stacks import matvec, vecmat
from .._network_loss import Problem
from .network_trainer import Trainer, progressed

_MAX_SHORTENINGS = 30


class InverseHessians:
    """A matrix B for each run, held as B = matrix + the sum of s u' + u s' over recent updates.

    Writing a whole matrix is slow. So an update only appends s and u to `recent`, whose rows are
    s, u, s, u and so on. When it is full, one matrix product adds all its updates to `matrix`.
    """

    HELD_ROWS = 32
    # For each row of `recent`, the other row of the same update: 1, 0, 3, 2 and so on.
    PARTNER = np.arange(HELD_ROWS).reshape(-1, 2)[:, ::-1].ravel()

    def __init__(self, diagonal: Array, runs: int) -> None:
        self.matrix = np.tile(np.diag(diagonal), (runs, 1, 1))
        self.recent, self.used = np.empty((runs, self.HELD_ROWS, len(diagonal))), 0

    def times(self, g: Array) -> Array:
        """Give B g for each run. A recent update adds s (u'g) + u (s'g)."""
        recent, partner = self.recent[:, : self.used], self.PARTNER[: self.used]
        return matvec(self.matrix, g) + vecmat(matvec(recent, g)[:, partner], recent)

    def add(self, s: Array, u: Array) -> None:
        """Add s u' + u s' to each B."""
        self.recent[:, self.used], self.recent[:, self.used + 1] = s, u
        self.used += 2
        if self.used == self.HELD_ROWS:
            self.matrix += self.recent.mT @ self.recent[:, self.PARTNER]
            self.used = 0

    def keep(self, runs: Array) -> None:
        """Drop all but `runs`."""
        self.matrix, self.recent = self.matrix[runs], self.recent[runs]


class BFGS(Trainer):
    """Steps along -B g, each shortened until the loss falls enough."""

    default_max_iter, default_patience = 200, 20

    def __init__(self, problem: Problem, weights: Array, alpha: float) -> None:
        super().__init__(problem, weights, alpha)
        # The first guess at B. The loss is far flatter in the hidden layer than in the output's.
        guess = np.where(problem.wiring.in_output_layer(), 2, 10) / problem.variance()
        self.B = InverseHessians(guess, len(weights))
        self.direction = -guess * self.gradient

    def step(self) -> Array:
        old_weights, old_loss, old_gradient = self.weights, self.loss, self.gradient
        self._line_search()
        g = self.gradient
        s, q = self.weights - old_weights, g - old_gradient
        Bg = self.B.times(g)
        Bq = Bg + self.direction
        sq = _dot(s, q)
        # Without positive curvature the update would spoil B, so u is then zero.
        over_sq = np.where(sq > 1e-10 * _dot(q, q), 1 / sq, 0)
        u = over_sq * (0.5 * (1 + over_sq * _dot(q, Bq)) * s - Bq)
        self.direction = -Bg - s * _dot(u, g) - u * _dot(s, g)
        self.B.add(s, u)
        return progressed(old_loss, self.loss)

    def keep(self, runs: Array) -> None:
        super().keep(runs)
        self.B.keep(runs)

    def _line_search(self) -> None:
        """Move along `direction`, by a length that meets Armijo's rule."""
        start, start_loss = self.weights, self.loss
        slope, length = np.vecdot(self.gradient, self.direction), np.ones(len(start))
        weights = start + self.direction
        error, loss, gradient = self.evaluate(weights, self.decay)
        for attempt in range(_MAX_SHORTENINGS + 1):
            fell_enough = loss <= start_loss + 1e-4 * length * slope
            runs = np.flatnonzero(~fell_enough)
            if not len(runs):
                break
            if attempt < _MAX_SHORTENINGS:
                # Go to the lowest point of the parabola through both ends, within limits.
                expected = length[runs] * slope[runs]
                share = -0.5 * expected / (loss[runs] - start_loss[runs] - expected)
                length[runs] *= np.fmin(np.fmax(share, 0.1), 0.5)
            else:
                length[runs] = 0
            weights[runs] = start[runs] + length[runs, None] * self.direction[runs]
            error[runs], loss[runs], gradient[runs] = self.evaluate(weights[runs], self.decay[runs])
        self.weights, self.error, self.loss, self.gradient = weights, error, loss, gradient


def _dot(a: Array, b: Array) -> Array:
    """Give a'b for each run, as a column."""
    return np.vecdot(a, b)[:, None]
