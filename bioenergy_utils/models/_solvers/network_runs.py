"""Running a network's restarts to their end, in batches, and choosing the best of them.

A run ends at a minimum, at the limit of iterations, or when its validation error has not fallen
for `patience` iterations. Runs do not affect one another, so the batches change only the speed.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..._checks import Array
from .._network_loss import Problem, penalty
from .._wiring import Wiring
from .network_trainer import Trainer

_BATCH_NUMBERS = 60_000  # Hidden activations in a batch of restarts: about what a cache holds.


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
    # `active` numbers the runs that the trainer still holds. `going`, `lowest`, `best` and
    # `best_iter` have a row for each of those. The other arrays have a row for every run.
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
        if patience or not trainer.descends:  # The last weights may not be the best.
            better = score < lowest
            lowest = np.fmin(score, lowest)
            np.copyto(best, trainer.weights, where=better[:, None])
        else:
            best = trainer.weights
        if patience:
            best_iter[better] = iteration
            going &= iteration - best_iter < patience
        if iteration == max_iter or not going.all():  # Some runs end here, so store their results.
            weights[active], decay[active], n_iter[active] = best, trainer.decay, iteration
            if not trainer.descends:
                diverged[active] = ~(trainer.loss <= first_loss[active])
            if iteration == max_iter or not going.any():
                break
            trainer.keep(going)
            active, best, best_iter, lowest = (a[going] for a in (active, best, best_iter, lowest))
    error = trainer.problem.error(weights)
    loss = error + penalty(weights, decay)
    held_out = np.full(count, np.nan) if validation is None else validation.error(weights)
    return Runs(weights, loss, error, held_out, decay[:, 0], n_iter, diverged), np.array(curves)


def batches(wiring: Wiring, weights: Array, n_rows: int, solver: str = "") -> list[Array]:
    """Cut a stack of networks into batches small enough to stay in the processor's cache.

    Each run of "bfgs" also holds a square matrix, and "lm" trains one network at a time.
    """
    dense = wiring.n_weights**2 // 8 if solver == "bfgs" else wiring.n_weights
    numbers = max(wiring.n_hidden * wiring.n_steps * n_rows, dense)
    count = 1 if solver == "lm" else max(1, _BATCH_NUMBERS // numbers)
    return [weights[first : first + count] for first in range(0, len(weights), count)]


def train_restarts(
    make_trainer: Callable[[Array], Trainer],
    starts: list[Array],
    validation: Problem | None,
    max_iter: int,
    patience: int | None,
) -> tuple[Runs, int, Array]:
    """Train each batch of `starts`. Give every run, the index of the best, and its two curves."""
    finished: list[Runs] = []
    lowest, done = np.inf, 0
    for weights in starts:
        # A step may overshoot to infinity. Each trainer tests for that itself.
        with np.errstate(all="ignore"):
            runs, curves = train(make_trainer(weights), validation, max_iter, patience)
        scores = runs.loss if validation is None else runs.validation_error
        if not finished or scores.min() < lowest:
            lowest, best_curves = scores.min(), curves[:, :, scores.argmin()].copy()
            best = done + int(scores.argmin())
        finished.append(runs)
        done += len(weights)
    return Runs(*map(np.concatenate, zip(*finished, strict=True))), best, best_curves
