"""Three ways to lower a network's loss, and the loop that steps a stack of restarts.

The loss is (sum of squared errors + alpha * sum of squared weights) / (2 * rows).
"""

from typing import ClassVar, NamedTuple

import numpy as np
from scipy.linalg.lapack import dposv

from .._checks import Array
from .._stacks import matvec, vecmat
from ._wiring import Wiring

TOLERANCE = 1e-9  # A step that lowers the loss by less than this share of it ends the run.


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


class Momentum(Trainer):
    """Gradient descent on all rows: change = momentum * last change - rate * gradient."""

    default_max_iter, default_patience, descends = 500, 50, False

    def __init__(
        self, problem: Problem, weights: Array, alpha: float, rate: float, momentum: float
    ) -> None:
        super().__init__(problem, weights, alpha)
        self.rate, self.momentum = rate, momentum
        self.change = np.zeros_like(weights)
        self.ceiling = 1e6 * self.loss

    def step(self) -> Array:
        self.change = self.momentum * self.change - self.rate * self.gradient
        self.weights = self.weights + self.change
        self.error, self.loss, self.gradient = self.evaluate(self.weights, self.decay)
        return self.loss < self.ceiling


class BFGS(Trainer):
    """Quasi-Newton steps along -H g, shortened until the loss falls enough (Armijo's rule).

    A step s that changes the gradient by y adds s u' + u s' to the inverse Hessian H, where
    u = ((1 + y'Hy / s'y) s / 2 - Hy) / s'y. Writing to H is the slow part, so the latest
    pairs (s, u) are held beside it and added `HELD` at a time, in one matrix product.
    """

    default_max_iter, default_patience = 200, 20
    HELD = 16

    def __init__(self, problem: Problem, weights: Array, alpha: float) -> None:
        super().__init__(problem, weights, alpha)
        count, size = weights.shape
        # The first guess at H. The loss is far flatter in the hidden layer than in the output's.
        guess = np.where(problem.wiring.in_output_layer(), 2, 10) / problem.variance()
        self.inverse = np.tile(np.diag(guess), (count, 1, 1))
        self.pairs, self.n_pairs = np.empty((count, 2 * self.HELD, size)), 0
        self.direction = -guess * self.gradient

    def step(self) -> Array:
        weights, loss, gradient = self.weights, self.loss, self.gradient
        self._line_search()
        s, y = self.weights - weights, self.gradient - gradient
        Hg = self._times_inverse(self.gradient)
        Hy = Hg + self.direction
        sy = _dot(s, y)
        # Without positive curvature the update would spoil H, so it is skipped.
        rho = np.where(sy > 1e-10 * _dot(y, y), 1 / sy, 0)
        u = rho * (0.5 * (1 + rho * _dot(y, Hy)) * s - Hy)
        self.direction = -Hg - s * _dot(u, self.gradient)
        self.direction -= u * _dot(s, self.gradient)
        self.pairs[:, 2 * self.n_pairs], self.pairs[:, 2 * self.n_pairs + 1] = s, u
        self.n_pairs += 1
        if self.n_pairs == self.HELD:
            self.inverse += self.pairs.mT @ self.pairs[:, np.arange(2 * self.HELD) ^ 1]
            self.n_pairs = 0
        return _progressed(loss, self.loss)

    def _times_inverse(self, vector: Array) -> Array:
        pairs = self.pairs[:, : 2 * self.n_pairs]
        swapped = np.arange(2 * self.n_pairs) ^ 1  # Each s meets its u, and each u its s.
        held = vecmat(matvec(pairs, vector)[:, swapped], pairs)
        return matvec(self.inverse, vector) + held

    def _line_search(self) -> None:
        start, before = self.weights, (self.error, self.loss, self.gradient)
        slope, length = np.vecdot(self.gradient, self.direction), np.ones(len(start))
        weights = start + self.direction
        error, loss, gradient = self.evaluate(weights, self.decay)
        for attempt in range(31):
            runs = np.flatnonzero(~(loss <= before[1] + 1e-4 * length * slope))
            if not len(runs):
                break
            # The lowest point of the parabola through both ends; at last, no step at all.
            fall = length[runs] * slope[runs]
            share = -0.5 * fall / (loss[runs] - before[1][runs] - fall)
            length[runs] *= np.fmin(np.fmax(share, 0.1), 0.5) if attempt < 30 else 0
            weights[runs] = start[runs] + length[runs, None] * self.direction[runs]
            error[runs], loss[runs], gradient[runs] = self.evaluate(weights[runs], self.decay[runs])
        self.weights, self.error, self.loss, self.gradient = weights, error, loss, gradient


class LevenbergMarquardt(Trainer):
    """Gauss-Newton steps, solving (J'J / rows + decay + damping) step = -gradient.

    The damping rises until a step lowers the loss, then follows the ratio of the actual fall to
    the expected one. Its time goes into J'J and not into calls, so its stack holds one run.

    With `tune`, the decay is estimated along the way. It starts far below `alpha` and at most
    doubles each time: a heavy early decay kills units that never come back.
    """

    default_max_iter, default_patience = 100, 10
    TUNE_EVERY = 4

    def __init__(self, problem: Problem, weights: Array, alpha: float, tune: bool) -> None:
        super().__init__(problem, weights, 0.003 * alpha if tune else alpha)
        self.damping = 0.01 * problem.variance()
        # The loss is nearly quadratic in the output layer, which so needs little damping.
        self.caution = np.where(problem.wiring.in_output_layer(), 0.01, 1)[None]
        self.tune, self.settled, self.n_steps = tune, not tune, 0
        self.signals = problem.wiring.forward(problem.wiring.split(weights), problem.inputs)

    def step(self) -> Array:
        wiring, inputs, target, *_ = self.problem
        jacobian = wiring.jacobian(wiring.split(self.weights), inputs, self.signals)[0]
        curvature = jacobian @ jacobian.T  # The system is solved multiplied through by rows.
        self.n_steps += 1
        if self.tune and self.n_steps % self.TUNE_EVERY == 0:
            self._tune_decay(curvature)
        rows, before, diagonal = len(target), self.loss, curvature.diagonal().copy()
        downhill = (
            jacobian @ (target - self.signals.output[0]) - rows * (self.decay * self.weights)[0]
        )
        for _ in range(20):
            damping = self.damping * self.caution[0]
            np.fill_diagonal(curvature, diagonal + rows * (self.decay[0] + damping))
            # By Cholesky. Should that fail in rounding, the step tried is `downhill` itself.
            step = dposv(curvature.T, downhill, lower=1)[1]
            weights = self.weights + step
            signals = wiring.forward(wiring.split(weights), inputs)
            error = self.problem.half_mse(signals.output - target)
            loss = error + _penalty(weights, self.decay)
            fall, expected = (before - loss)[0], 0.5 * step @ (damping * step + downhill / rows)
            if fall > 0:
                factor = max(1 / 3, 1 - (2 * fall / expected - 1) ** 3)
                self.damping = max(self.damping * min(factor, 2), 1e-9)
                self.weights, self.signals, self.error, self.loss = weights, signals, error, loss
                break
            if expected <= TOLERANCE * before[0]:  # Nothing is left to gain.
                break
            self.damping *= 4
        return _progressed(before, self.loss) | (not self.settled)

    def _tune_decay(self, curvature: Array) -> None:
        """Set alpha to noise variance over weight variance, as in MacKay's evidence framework."""
        wiring, _, target, rows_per_setting, pure_error = self.problem
        rows, penalised = len(target), self.decay[0] > 0
        alpha = rows * self.decay[0, 0]
        inverse = np.linalg.inv(curvature + np.diag(alpha * penalised + 1e-12))
        # How many of the weights the data determine, as opposed to the penalty.
        used = np.sum(1 - alpha * inverse.diagonal()[penalised])
        # On a small table the plain estimates run off to interpolation or to a constant. So the
        # noise has a floor, the weights are joined by 100 of a usual size, and alpha is capped.
        # Close replicates would make the noise look small, so it is judged from their means.
        misfit = 2 * rows * self.error[0] - pure_error + 0.03 * target.var() * rows_per_setting
        noise = misfit / max(rows / rows_per_setting - used, 1)
        usual = 0.07 / wiring.gain
        spread = (np.sum(self.weights[0, penalised] ** 2) + 100 * usual) / (used + 100)
        estimate = np.clip(noise / spread, 1e-10 * rows, 2 * min(alpha, self.problem.usual_alpha()))
        self.settled = bool(abs(estimate - alpha) <= 1e-3 * alpha)
        self.decay = estimate / rows * penalised[None]
        self.loss = self.error + _penalty(self.weights, self.decay)


def _dot(a: Array, b: Array) -> Array:
    return np.vecdot(a, b)[:, None]


def _progressed(before: Array, after: Array) -> Array:
    # The constant ends an exact fit before its slopes underflow.
    return before - after > TOLERANCE * before + 1e-24


def _penalty(weights: Array, decay: Array) -> Array:
    return 0.5 * np.vecdot(decay * weights, weights)


class Runs(NamedTuple):
    """How a stack of runs ended. Each field has one row a run."""

    weights: Array
    loss: Array  # with the penalty
    error: Array
    validation_error: Array  # NaN without validation rows
    decay: Array
    n_iter: Array
    diverged: Array


def train(
    trainer: Trainer, validation: Problem | None, max_iter: int, patience: int | None
) -> tuple[Runs, Array]:
    """Step until every run ends, stopping early on `validation` if there is a `patience`.

    Also give the training and validation errors, as (iterations + 1) x 2 x runs.
    """
    count = len(trainer.weights)
    active, going = np.arange(count), np.ones(count, dtype=bool)
    first_loss, lowest = trainer.loss.copy(), np.full(count, np.inf)
    best, best_iter = trainer.weights.copy(), np.zeros(count, dtype=int)
    weights, decay = np.empty_like(best), np.empty_like(best)
    n_iter, diverged = np.zeros(count, dtype=int), np.zeros(count, dtype=bool)
    curves = []
    for iteration in range(max_iter + 1):
        if iteration:
            going = trainer.step()
        errors = np.full((2, count), np.nan)
        errors[0, active], score = trainer.error, trainer.loss
        if validation is not None:
            errors[1, active] = held_out = validation.error(trainer.weights)
            score = held_out if patience else score
        curves.append(errors)
        if patience or not trainer.descends:
            better = score < lowest
            lowest = np.fmin(score, lowest)
            np.copyto(best, trainer.weights, where=better[:, None])
        else:
            best = trainer.weights
        if patience:
            best_iter[better] = iteration
            going &= iteration - best_iter < patience
        if iteration == max_iter or not going.all():
            weights[active], decay[active], n_iter[active] = best, trainer.decay, iteration
            if not trainer.descends:
                diverged[active] = ~(trainer.loss <= first_loss[active])
            if iteration == max_iter or not going.any():
                break
            trainer.keep(going)
            active, best, best_iter, lowest = (a[going] for a in (active, best, best_iter, lowest))
    error = trainer.problem.error(weights)
    loss = error + _penalty(weights, decay)
    held_out = np.full(count, np.nan) if validation is None else validation.error(weights)
    return Runs(weights, loss, error, held_out, decay[:, 0], n_iter, diverged), np.array(curves)
