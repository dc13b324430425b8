"""The exact optimum of the dual of support vector regression, from a point near it.

At the optimum, each row is in one of three states. With its residual r = y - K beta - b::

    inside the tube:   |r| < epsilon,  and beta = 0
    on the tube:       |r| = epsilon,  and beta lies between 0 and C sign(r)
    outside the tube:  |r| > epsilon,  and beta = C sign(r)

Once the states are known, only the rows on the tube have an unknown beta, and r = epsilon sign(r)
is a linear system for them. So we guess the states, solve, and guess again until none changes.
"""

import numpy as np

from ..._checks import Array
from .._svr_dual import Dual
from .svr_systems import Systems


def polish(dual: Dual, beta: Array) -> Array:
    """Put a nearly optimal beta exactly on its bounds, so that the support vectors are known."""
    gram, target, C, epsilon = dual
    if not beta.any():
        return beta
    exchange = target.std() / np.abs(beta).max()  # makes a multiplier comparable with a residual
    trial, bias, previous = beta, dual.bias(beta), np.full(len(beta), np.nan)
    for _ in range(12):
        pull = exchange * trial + target - gram @ trial - bias
        wish = (np.abs(pull) - epsilon) / exchange
        state = np.sign(pull) * ((wish > 0) * 1 + (wish >= C))  # 0 inside, 1 on, 2 outside the tube
        if np.array_equal(state, previous):
            break
        previous, free = state, np.abs(state) == 1
        trial = np.where(free, trial, C * state / 2)
        if free.any():
            system = Systems([gram[np.ix_(free, free)]])
            miss = target - gram @ trial - bias - epsilon * state
            change, (shift,) = system.solve(1e-14 * exchange, miss[free], total=-trial.sum())
            trial[free] += change
            bias += shift
    trial = trial.clip(-C, C)
    if abs(trial.sum()) <= 1e-10 * np.abs(trial).sum():
        (primal, lower), (old_primal, old_lower) = dual.objectives(trial), dual.objectives(beta)
        if primal - lower <= max(10 * (old_primal - old_lower), 1e-9 * primal):
            return trial
    # Ties can keep the rows from settling. Then clear only the multipliers that change nothing.
    return beta * (np.abs(beta) * np.maximum(gram.diagonal(), exchange) > 1e-6 * target.std())
