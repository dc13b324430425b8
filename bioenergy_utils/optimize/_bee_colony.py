"""Karaboga's artificial bee colony."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import OptimizeResult

from .._checks import Array, Seed, check_count, check_seed
from ._problem import Function, Problem


def fitness(costs: Array) -> Array:
    """Return 1 / (1 + f) for a cost f >= 0 and 1 + |f| below, so lower always means fitter."""
    size = np.abs(costs) + 1.0
    return np.reciprocal(size, out=size, where=costs > 0.0)


def roulette(costs: Array, spins: Array) -> Array:
    """Turn each spin in [0, 1) into a source, chosen in proportion to its fitness."""
    wheel = np.add.accumulate(fitness(costs))
    if not wheel[-1]:  # Every source has failed, so none is preferred.
        wheel = np.arange(1.0, len(costs) + 1)
    return wheel[:-1].searchsorted(spins * wheel[-1], "right")


def neighbours(
    positions: Array,
    source: Array,
    partner: Array,
    cell: Array,
    phi: Array,
    low: Array,
    high: Array,
) -> Array:
    """Change one coordinate of each source: v_ik = x_ik + phi (x_ik - x_jk), held in its range.

    `cell` is where each bee's coordinate k lies in the flattened array of trials.
    """
    trials = positions.take(source, 0)
    own, other = trials.take(cell), positions.take(partner, 0).take(cell)
    trials.put(cell, np.minimum(np.maximum(own + phi * (own - other), low), high))
    return trials


def keep_better(
    positions: Array,
    costs: Array,
    failures: list[int],
    source: Array,
    trials: Array,
    trial_costs: Array,
) -> list[int]:
    """Move each source to its trial if that is better, or count a failure. Return who won."""
    winners, current = [], costs.tolist()
    sources = source.tolist()
    for bee, cost in enumerate(trial_costs.tolist()):
        i = sources[bee]
        if cost < current[i]:
            positions[i], failures[i] = trials[bee], 0
            costs[i] = current[i] = cost
            winners.append(bee)
        else:
            failures[i] += 1
    return winners


def _draws(
    rng: np.random.Generator, bees: int, low: Array, high: Array
) -> Iterator[tuple[Array, ...]]:
    """Yield each phase's random numbers. They are drawn in blocks, as a call costs the most.

    Each bee gets a spin of the roulette, the offset i - j of its partner, the cell of its
    coordinate k (see `neighbours`), its phi, and the two bounds of that coordinate.
    """
    block, variables = (128, bees), len(low)
    while True:
        spins, phi = rng.random(block), rng.uniform(-1, 1, block)
        offset, k = rng.integers(1, bees, block), rng.integers(variables, size=block)
        cell = np.arange(bees) * variables + k
        yield from zip(spins, offset, cell, phi, low[k], high[k], strict=True)


def bee_colony(
    func: Function,
    bounds: ArrayLike,
    *,
    max_evaluations: int = 2000,
    seed: Seed = 0,
    vectorized: bool = False,
    population: int = 20,
    limit: int | None = None,
    record: bool = False,
) -> OptimizeResult:
    """Minimise a function in a box with the artificial bee colony.

    In each cycle an employed bee tries a neighbour of every food source, as many onlookers try
    neighbours of sources chosen by roulette, and at most one scout replaces an exhausted source.

    A neighbour v of source i differs from it in one coordinate k. With another source j, a uniform
    draw phi from -1 to 1, and the cost f_i::

        v_k = x_ik + phi (x_ik - x_jk)
        F_i = 1 / (1 + f_i) if f_i >= 0, else 1 + |f_i|

    The neighbour replaces its source if it costs less. The roulette chooses source i with the
    probability P_i = F_i / sum(F).

    Parameters
    ----------
    func : callable
        Takes a point and returns its cost. A cost that is NaN or infinite counts as the worst.
    bounds : sequence of (low, high)
        One pair for each variable.
    max_evaluations : int
        Exactly this many points are evaluated.
    seed : int, Generator or None
        The same seed gives the same search, vectorised or not.
    vectorized : bool
        Whether `func` takes many points, one a row, and returns a cost for each.
    population : int
        The number of food sources. The colony has twice as many bees.
    limit : int, optional
        A source is abandoned after more than this many failed trials in a row. The default is
        `population` times the number of variables.
    record : bool
        Whether to keep `steps`.

    Returns
    -------
    OptimizeResult
        The best point `x`, its cost `fun`, the evaluations `nfev`, the cycles `nit`, and
        `history`, the best cost so far after each evaluation.

        `steps` has a snapshot after each `phase` ("start", "employed", "onlooker" or "scout"),
        with `nfev`, `x` and `fun` so far; each source's `positions`, `costs` and `failures`; and
        each bee's `source`, `trials`, `trial_costs` and whether it was `accepted`. Employed bees
        and onlookers also have the `partner` and the `coordinate` that made the trial.

    Notes
    -----
    The bees of one phase fly together, so that their trials can be evaluated in one call. In
    Karaboga's program they fly in turn, and each sees the moves of those before it.

    Examples
    --------
    >>> result = bee_colony(lambda x: (x[0] - 3) ** 2 + (x[1] + 1) ** 2, [(-5, 5), (-5, 5)])
    >>> result.x.round(2).tolist(), result.nfev
    ([3.0, -1.0], 2000)
    """
    problem = Problem(func, bounds, max_evaluations, vectorized)
    low, high, rng = problem.low, problem.high, check_seed("seed", seed)
    population = min(check_count("population", population, 2), problem.budget)
    limit = population * len(low) if limit is None else check_count("limit", limit)

    everyone = np.arange(population)
    positions = problem.scatter(rng, population)
    costs, failures = problem.evaluate(positions).copy(), [0] * population

    def snapshot(phase: str, trial_costs: Array, winners: ArrayLike, **bees: Array) -> None:
        flown = len(trial_costs)  # The budget may end within a phase.
        problem.record(
            phase,
            positions=positions,
            costs=costs,
            failures=failures,
            trial_costs=trial_costs,
            accepted=np.isin(np.arange(flown), winners),
            **{name: values[:flown] for name, values in bees.items()},
        )

    if record:
        snapshot("start", costs, everyone, source=everyone, trials=positions)
    draws, cycles = _draws(rng, population, low, high), 0
    while problem.remaining:
        cycles += 1
        for phase in ("employed", "onlooker"):
            spins, offset, cell, phi, floor, ceiling = next(draws)
            source = everyone if phase == "employed" else roulette(costs, spins)
            partner = source - offset  # Any other source: a negative index wraps round.
            trials = neighbours(positions, source, partner, cell, phi, floor, ceiling)
            trial_costs = problem.evaluate(trials)
            winners = keep_better(positions, costs, failures, source, trials, trial_costs)
            if record:
                made = {"partner": partner % population, "coordinate": cell % len(low)}
                snapshot(phase, trial_costs, winners, source=source, trials=trials, **made)
            if not problem.remaining:
                break
        if problem.remaining and max(failures) > limit:
            worn = failures.index(max(failures))
            trials = problem.scatter(rng, 1)
            trial_costs = problem.evaluate(trials)
            positions[worn], costs[worn], failures[worn] = trials[0], trial_costs[0], 0
            if record:
                snapshot("scout", trial_costs, [0], source=np.array([worn]), trials=trials)
    return problem.result(cycles)
