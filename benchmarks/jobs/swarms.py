"""The swarms on a 30-D Rastrigin function whose minimum is moved away from the origin."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from benchmarks.job import Job, Outcome, timed

VARIABLES, EVALUATIONS, POPULATION, EDGE = 30, 30_000, 30, 5.12
LIMIT = POPULATION * VARIABLES
SHIFT = np.random.default_rng(0).uniform(-3, 3, VARIABLES)


def rastrigin(points: np.ndarray) -> Any:
    """Return the cost of one point, or of each row."""
    x = points - SHIFT
    return (x * x - 10 * np.cos(2 * np.pi * x)).sum(axis=-1) + 10 * VARIABLES


def over_seeds(search: Callable[[int], float], seeds: int) -> Outcome:
    """Return the median time and the median best cost of one search for each seed."""
    runs = [timed(partial(search, seed), repeats=1) for seed in range(seeds)]
    return Outcome(*np.median(runs, axis=0), note=f"median of {seeds}" if seeds > 1 else "")


def ours(method: str, evaluations: int, population: int, seeds: int) -> Outcome:
    """Run one of our optimisers with the vectorised cost."""
    from bioenergy_utils import optimize

    search = partial(getattr(optimize, method), rastrigin, [(-EDGE, EDGE)] * VARIABLES)
    settings = {"max_evaluations": evaluations, "population": population, "vectorized": True}
    return over_seeds(lambda seed: search(seed=seed, **settings).fun, seeds)


def our_colony(scale: int) -> Outcome:
    """Run our bee colony, whose default trial limit is LIMIT."""
    return ours("bee_colony", EVALUATIONS * scale, POPULATION, 15 if scale == 1 else 3)


def pygmo_colony(scale: int) -> Outcome:
    """Run pygmo's bee colony, which has no vectorised evaluation."""
    import pygmo

    class Rastrigin:
        def fitness(self, x: np.ndarray) -> list[float]:
            return [rastrigin(x)]

        def get_bounds(self) -> tuple[list[float], list[float]]:
            return [-EDGE] * VARIABLES, [EDGE] * VARIABLES

    def search(seed: int) -> float:
        cycles = EVALUATIONS * scale // (2 * POPULATION)
        colony = pygmo.algorithm(pygmo.bee_colony(gen=cycles, limit=LIMIT, seed=seed))
        return colony.evolve(pygmo.population(Rastrigin(), POPULATION, seed=seed)).champion_f[0]

    return over_seeds(search, 15 if scale == 1 else 3)


def mould_population(scale: int) -> int:
    """Grow the swarm with the scale, as mealpy would take minutes over a tenfold budget."""
    return POPULATION if scale == 1 else 100


def our_mould(scale: int) -> Outcome:
    """Run our slime mould."""
    return ours("slime_mould", EVALUATIONS, mould_population(scale), 15)


def mealpy_mould(scale: int) -> Outcome:
    """Run mealpy's version of the published algorithm, once, as it is slow."""
    from mealpy import FloatVar
    from mealpy.bio_based.SMA import OriginalSMA

    agents, bounds = mould_population(scale), FloatVar([-EDGE] * VARIABLES, [EDGE] * VARIABLES)
    problem = {"obj_func": rastrigin, "bounds": bounds, "minmax": "min", "log_to": None}
    mould = OriginalSMA(epoch=EVALUATIONS // agents - 1, pop_size=agents, p_t=0.03)
    seconds, best = timed(lambda: mould.solve(problem, seed=0), repeats=1)
    size = "" if scale == 1 else f"; on both sides {agents} agents and the same 30,000 evaluations"
    return Outcome(seconds, best.target.fitness, f"mealpy run once{size}")


JOBS = [
    Job(
        "Bee colony, 30-D shifted Rastrigin, 30,000 evaluations",
        "pygmo, Python cost",
        "best cost",
        our_colony,
        pygmo_colony,
    ),
    Job(
        "Slime mould, 30-D shifted Rastrigin, 30,000 evaluations",
        "mealpy",
        "best cost",
        our_mould,
        mealpy_mould,
        environment="mealpy",
    ),
]
