"""A slime mould search for the trade-off between several costs, under constraints."""

import math
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult

from .._checks import Array, Seed, check_count, check_number, check_seed
from ._problem import Function, apply, read_bounds
from ._slime_mould import flow


class Agents(NamedTuple):
    """Evaluated points, one in each row. A feasible point has a violation of 0."""

    positions: Array
    costs: Array
    violation: Array


def fronts(costs: Array, violation: Array) -> Array:
    """Return each front, from 0. Less violation wins outright; between equals, dominance."""
    no_worse = np.logical_and.reduce([cost[:, None] <= cost for cost in costs.T])
    beats = np.where(
        violation[:, None] == violation, no_worse & ~no_worse.T, violation[:, None] < violation
    )
    front, beaten_by = np.full(len(costs), -1), beats.sum(axis=0)
    while (waiting := front < 0).any():
        free = waiting & (beaten_by == 0)
        front[free] = front.max() + 1
        beaten_by -= beats[free].sum(axis=0)
    return front


def crowding(costs: Array, front: Array) -> Array:
    """Sum, over the costs, the gap between a point's neighbours in its front; inf at the ends."""
    room = np.zeros(len(costs))
    for cost in np.nan_to_num(costs.T, posinf=0.0):
        order = np.lexsort((cost, front))
        value, level = cost[order], front[order]
        span = value[level.searchsorted(level, "right") - 1] - value[level.searchsorted(level)]
        gap = (value[2:] - value[:-2]) / np.where(span > 0, span, 1.0)[1:-1]
        room[order[1:-1]] += np.where(level[2:] == level[:-2], gap, np.inf)
        room[order[[0, -1]]] = np.inf
    return room


def survivors(costs: Array, violation: Array, count: int) -> tuple[Array, Array]:
    """Return the best `count` rows, by front and then by room, and the front of each."""
    front = fronts(costs, violation)
    # A repeat adds nothing to a front, and would hide how much room its twin has.
    repeat = np.ones(len(costs), dtype=bool)
    repeat[np.unique(np.c_[costs, violation], axis=0, return_index=True)[1]] = False
    front[repeat] += len(costs)
    order = np.lexsort((-crowding(costs, front), front))[:count]
    return order, front[order]


def pareto_slime_mould(
    func: Function,
    bounds: ArrayLike,
    *,
    max_evaluations: int = 5000,
    seed: Seed = 0,
    vectorized: bool = False,
    population: int = 50,
    z: float = 0.03,
    constraints: Function | None = None,
    repair: Function | None = None,
    record: bool = False,
) -> OptimizeResult:
    """Find points at which no cost can fall unless another rises.

    A point dominates another if none of its costs is higher and at least one is lower. The Pareto
    front holds the feasible points that no other feasible point dominates.

    Parameters
    ----------
    func : callable
        Takes a point and returns its costs, all to be minimised. Negate one to maximise it. A
        point with a cost that is NaN or infinite counts as infeasible.
    bounds, max_evaluations, seed, z, record
        As for `slime_mould`.
    vectorized : bool
        Whether `func`, `constraints` and `repair` all take many points and return a row for each.
    population : int
        The number of agents, and so the most points that the front can have.
    constraints : callable, optional
        Returns one or more values g(x). A point is feasible if all are at most 0.
    repair : callable, optional
        Returns the point to evaluate in place of the one given. Use it for an equality, such as
        fractions that sum to 100. A point that it moves out of the box counts as infeasible.

    Returns
    -------
    OptimizeResult
        `x` and `fun` have a row for each point of the front, in order of the first cost. If no
        point was feasible they are empty and `success` is false. `history` has a row for each
        evaluation: the lowest feasible value of each cost so far.

        `steps` has a snapshot after each iteration, with `phase`, `nfev`, the front's `x` and
        `fun`, the agents' `positions`, `costs` and `violation`, and `trials` and `trial_costs`.

    Notes
    -----
    Agents move as in `slime_mould`, each led by a random member of the front, with its rank in
    place of its cost. Old and new agents then compete as in NSGA-II: by violation, by dominance
    and by crowding distance. Moves are made in a box scaled to [-1, 1], so neither the units of
    the variables nor those of the costs matter.

    Examples
    --------
    >>> result = pareto_slime_mould(
    ...     lambda x: (x[0] ** 2, (x[0] - 2) ** 2), [(-5, 5)], constraints=lambda x: 1 - x[0]
    ... )
    >>> result.x[[0, -1], 0].round(1).tolist()
    [1.0, 2.0]
    """
    (low, high), rng = read_bounds(bounds), check_seed("seed", seed)
    budget = check_count("max_evaluations", max_evaluations)
    population, z = check_count("population", population, 2), check_number("z", z, 0, 1)
    centre, half = (high + low) / 2, np.where(high > low, (high - low) / 2, 1.0)
    edge, iterations = np.ones(len(low)), math.ceil(budget / population)
    history, steps = [], []

    def evaluate(scaled: Array) -> Agents:
        points = np.clip(centre + half * scaled, low, high)
        violation = np.zeros(len(points))
        if repair is not None:
            repaired = apply("repair", repair, points, vectorized)
            if repaired.shape != points.shape:
                raise ValueError(f"repair must return a point of {len(low)} variables.")
            # Clipping would undo the repair, so anything beyond rounding is a violation.
            points = np.where(np.isnan(repaired), points, np.clip(repaired, low, high))
            violation += np.maximum(np.abs(repaired - points) / half - 1e-12, 0).sum(axis=1)
        if constraints is not None:
            violation += apply("constraints", constraints, points, vectorized).clip(0).sum(axis=1)
        costs = apply("func", func, points, vectorized)
        failed = np.isnan(violation) | ~np.isfinite(costs).all(axis=1)
        costs[failed], violation[failed] = np.inf, np.inf
        history.append(np.where(violation[:, None] == 0, costs, np.inf))
        return Agents(points, costs, violation)

    pool = trial = evaluate(rng.uniform(-1, 1, (min(population, budget), len(low))))
    for t in range(1, iterations + 1):
        order, front = survivors(pool.costs, pool.violation, population)
        positions, costs, violation = agents = [values[order] for values in pool]
        best = np.flatnonzero((front == 0) & (violation == 0))
        best = best[costs[best, 0].argsort(kind="stable")]
        spent = min(t * population, budget)
        if record:
            steps.append(
                SimpleNamespace(
                    phase="start" if t == 1 else "move",
                    nfev=spent,
                    x=positions[best],
                    fun=costs[best],
                    positions=positions,
                    costs=costs,
                    violation=violation,
                    trials=trial.positions,
                    trial_costs=trial.costs,
                )
            )
        if spent < budget:
            # The agents are sorted from best to worst, so their ranks can serve as their costs.
            scaled, rank = (positions - centre) / half, np.arange(float(population))
            leaders = scaled[rng.integers(np.count_nonzero(front == 0), size=population)]
            moved, *_ = flow(scaled, rank, leaders, 0.0, t / iterations, z, -edge, edge, rng)
            trial = evaluate(moved[: budget - spent])
            pool = Agents(*map(np.concatenate, zip(agents, trial, strict=True)))

    return OptimizeResult(
        x=positions[best],
        fun=costs[best],
        history=np.minimum.accumulate(np.concatenate(history)),
        nfev=budget,
        nit=iterations - 1,
        success=len(best) > 0,
        message="The budget is spent." if len(best) else "No candidate was feasible.",
        **({"steps": steps} if record else {}),
    )
