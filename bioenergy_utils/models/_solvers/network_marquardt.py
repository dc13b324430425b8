"""The Levenberg-Marquardt method.

J is the Jacobian: the slope of each of the n predictions in each weight. After a step s, the errors
e become about e + J s. With a damping d that keeps the step short, the best such step solves::

    (J'J + n diag(decay + d)) s = -n g,    where n g = J'e + n decay theta

The loss should then fall by s'(d s - g) / 2. The damping rises until a step lowers the loss, and
afterwards follows the ratio of the actual fall to the expected one.
"""

import numpy as np
from scipy.linalg.lapack import dposv as solve_by_cholesky

from ..._checks import Array
from .._network_loss import Problem, penalty
from .network_evidence import estimate_alpha
from .network_linearisation import Linearisation
from .network_trainer import TOLERANCE, Trainer, progressed

_SWAMPS_ROUNDING = 1e-5  # the least damping at which single precision is enough


class LevenbergMarquardt(Trainer):
    """Damped Gauss-Newton steps. The time goes into J'J and not into calls, so there is one run.

    With `tune`, the decay is estimated during training. It starts far below `alpha`, because a
    heavy decay in the first iterations switches off units that never recover.
    """

    default_max_iter, default_patience = 100, 10
    TUNE_EVERY = 4

    def __init__(self, problem: Problem, weights: Array, alpha: float, tune: bool) -> None:
        super().__init__(problem, weights, 0.003 * alpha if tune else alpha)
        self.damping = 0.01 * problem.variance()
        # The loss is nearly quadratic in the output layer, which therefore needs little damping.
        self.damping_share = np.where(problem.wiring.in_output_layer(), 0.01, 1)[None]
        self.tune, self.settled, self.n_steps = tune, not tune, 0
        self.here = Linearisation(problem, weights)

    def step(self) -> Array:
        self.n_steps += 1
        tunes_now = self.tune and self.n_steps % self.TUNE_EVERY == 0
        exact = tunes_now or self.damping < _SWAMPS_ROUNDING
        JtJ, Jte = self.here.normal_equations(exact)
        if tunes_now:
            self._tune_decay(JtJ)
        n, old_loss, decay = len(self.problem.target), self.loss, self.decay[0]
        downhill = -Jte - n * (decay * self.weights[0])  # -n g
        for _ in range(20):
            d = self.damping * self.damping_share[0]
            matrix = JtJ.copy()
            np.fill_diagonal(matrix, JtJ.diagonal() + n * (decay + d))
            _, s, failed = solve_by_cholesky(matrix.T, downhill, lower=True, overwrite_a=True)
            if failed:  # in rounding, so try the direction of steepest descent
                s = downhill
            weights = self.weights + s
            there = Linearisation(self.problem, weights)
            error = self.problem.half_mse(there.e)
            loss = error + penalty(weights, self.decay)
            fall, expected = (old_loss - loss)[0], 0.5 * s @ (d * s + downhill / n)
            if fall > 0:
                factor = max(1 / 3, 1 - (2 * fall / expected - 1) ** 3)
                self.damping = max(self.damping * min(factor, 2), 1e-9)
                self.weights, self.here, self.error, self.loss = weights, there, error, loss
                break
            if expected <= TOLERANCE * old_loss[0]:  # Nothing is left to gain.
                break
            self.damping *= 4
        return progressed(old_loss, self.loss) | (not self.settled)

    def _tune_decay(self, JtJ: Array) -> None:
        n, penalised = len(self.problem.target), self.decay[0] > 0
        alpha = n * self.decay[0, 0]
        estimate = estimate_alpha(
            self.problem, JtJ, self.weights[0], penalised, alpha=alpha, error=self.error[0]
        )
        self.settled = bool(abs(estimate - alpha) <= 1e-3 * alpha)
        self.decay = estimate / n * penalised[None]
        self.loss = self.error + penalty(self.weights, self.decay)
