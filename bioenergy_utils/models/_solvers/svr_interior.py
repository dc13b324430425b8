"""Mehrotra's interior-point method, for many duals of support vector regression at once.

Each row has four bounds. `slack` holds the distances to them, (alpha, alpha*, C - alpha,
C - alpha*), and `multiplier` holds their Lagrange multipliers. Every iterate meets all the
conditions of optimality except one: slack * multiplier must be 0. Until it is, its sum is the
duality gap.

A Newton step toward slack * multiplier = t changes each multiplier by::

    pull - (multiplier / slack) * change of slack,    where pull = t / slack - multiplier

Let `up` be the sum of multiplier / slack over the two bounds of alpha, and let `force` be the pull
of its lower bound less that of its upper bound. `down` and `force*` are the same for alpha*. With
x the change of beta and b the change of the bias, the gradient stays zero if::

    up * change of alpha = force - (K x + b)
    down * change of alpha* = force* + (K x + b)

Dividing by `up` and `down` and subtracting leaves one system with n unknowns, and sum(x) = 0::

    (K + diag(up * down / (up + down))) x + b = (down * force - up * force*) / (up + down)

A step solves it twice with one factorisation: first with t = 0 (the predictor), and then with a t
chosen from the predictor's progress (the corrector). About ten steps are enough, whatever C is.
"""

from collections.abc import Sequence

import numpy as np

from ..._checks import Array
from .._svr_dual import Dual
from .svr_systems import Systems

_MAX_STEPS = 80


def interior_point(duals: Sequence[Dual], tol: float) -> list[Array]:
    """Return each dual's beta, to a relative duality gap of `tol`."""
    systems = Systems([dual.gram for dual in duals])
    C = np.concatenate([dual.C for dual in duals])
    epsilon = np.repeat([dual.epsilon for dual in duals], systems.sizes)
    target = np.concatenate([dual.target for dual in duals])
    target -= systems.for_rows(systems.sums(target) / systems.sizes)
    slack, multiplier = _start(systems, target, C, epsilon)

    solutions: dict[int, Array] = {}
    unsolved = np.arange(len(duals))
    for step in range(_MAX_STEPS + 1):
        beta = slack[0] - slack[1]
        gap = systems.sums(np.einsum("ij,ij->j", slack, multiplier))
        # multiplier[0] - multiplier[2] = K beta + b - y + epsilon, so D needs no product with K.
        gain = beta * (target - multiplier[0] + multiplier[2] + epsilon) / 2
        objective = systems.sums(gain - epsilon * np.abs(beta))
        going = (gap > tol * objective) & (step < _MAX_STEPS)
        if not going.all():
            for done in np.flatnonzero(~going):
                start = systems.starts[done]
                solutions[unsolved[done]] = beta[start : start + systems.sizes[done]]
            if not going.any():
                break
            rows = systems.for_rows(going)
            unsolved, gap = unsolved[going], gap[going]
            target, epsilon = target[rows], epsilon[rows]
            slack, multiplier = slack.compress(rows, axis=1), multiplier.compress(rows, axis=1)
            systems.keep(going)
        slack, multiplier = _step(systems, slack, multiplier, gap)
    return [solutions[index] for index in range(len(duals))]


def _start(systems: Systems, target: Array, C: Array, epsilon: Array) -> tuple[Array, Array]:
    """Return slacks with beta = 0, and positive multipliers that make the gradient zero."""
    spread = systems.for_rows(systems.sums(np.abs(target)) / systems.sizes)
    # Midway between the bounds, unless C is so large that alpha - alpha* would be lost in rounding.
    alpha = np.minimum(C / 2, 1e7 * spread / np.maximum(systems.diagonal, 1e-100))
    slack = np.stack([alpha, alpha, C - alpha, C - alpha])
    gradient = np.stack([epsilon - target, epsilon + target])
    return slack, np.maximum(np.concatenate([gradient, -gradient]), 0) + 1.5 * spread


def _step(systems: Systems, slack: Array, multiplier: Array, gap: Array) -> tuple[Array, Array]:
    """Return the slacks and the multipliers after one predictor-corrector step."""
    inverse = 1 / slack
    ratio = multiplier * inverse
    up, down = ratio[:2] + ratio[2:]
    inverse_sum = 1 / (up + down)
    up_share, down_share = up * inverse_sum, down * inverse_sum

    def right_side(forces: Array) -> Array:
        return down_share * forces[0] - up_share * forces[1]

    def change_of_slack(x: Array, forces: Array) -> Array:
        change = np.empty_like(slack)
        change[:2] = (forces[0] + forces[1]) * inverse_sum
        change[0] += down_share * x
        change[1] -= up_share * x
        np.negative(change[:2], out=change[2:])
        return change

    def longest_step(shares: Array) -> Array:
        """Return the step at which a quantity that changes by one of these shares reaches zero."""
        return -1 / np.minimum(np.minimum.reduceat(shares, systems.starts), -1e-3)

    # Predictor: t = 0. If a slack changes by the share s, its multiplier changes by -1 - s.
    forces = multiplier[2:] - multiplier[:2]
    x, _ = systems.solve(up * down_share, right_side(forces))
    share = change_of_slack(x, forces) * inverse
    length = np.minimum(longest_step(np.minimum(share.min(axis=0), -1 - share.max(axis=0))), 1)
    second_order = share * (-1 - share) * multiplier  # what Newton's linear equations leave out
    curvature = systems.sums(np.einsum("ij,ij->j", second_order, slack))
    gap_left = 1 - length + length**2 * curvature / gap  # as a share of the gap

    # Corrector: t is the mean of slack * multiplier, times the cube of the share that is left.
    t = systems.for_rows(gap_left**3 * gap / (4 * systems.sizes))
    pull = t * inverse - (multiplier + second_order)
    forces = pull[:2] - pull[2:]
    slack_change = change_of_slack(systems.solve_again(right_side(forces)), forces)
    multiplier_change = pull - ratio * slack_change

    # Stop a little before the nearest bound, so that every slack and multiplier stays positive.
    shares = np.minimum(slack_change * inverse, multiplier_change / multiplier).min(axis=0)
    length = np.minimum(longest_step(shares) * (1 - 0.01 * gap_left.clip(0.01, 1)), 1)
    length = systems.for_rows(length)
    return slack + length * slack_change, multiplier + length * multiplier_change
