"""Checks for the tutorial on the artificial bee colony."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import OptimizeResult
from scipy.stats import rankdata

from ..._checks import Array
from ...optimize import bee_colony, random_search
from ..answers import compare, require, trials


def one_bee(answer: Any) -> None:
    """Check one trial, calculated by hand."""
    mistakes = {
        "That point is outside the box.": [320, 480],
        "A positive phi moves the trial away from the partner.": [320, 380],
        "A bee changes only one coordinate.": [355, 450],
        "You changed the first coordinate.": [355, 430],
    }
    hint = "Apply equation (2) to the second coordinate, and then check the bounds."
    compare(answer, [320, 450], hint, mistakes, decimals=0)


def rank_roulette(answer: Callable[..., Any]) -> None:
    """Check the onlookers' probabilities when the fitness is a rank."""
    small = np.array([0.003, 0.001, 0.009, 0.002, 0.005])
    mixed_signs = [rng.normal(0, 10, rng.integers(3, 9)) for rng in trials()]
    for costs in [small, *mixed_signs, np.array([0.0, -1.0])]:
        count, fitness = len(costs), rankdata(-costs)
        total = fitness.sum()
        mistakes = {
            "The lowest cost should have the highest probability.": rankdata(costs) / total,
            "Those are the fitnesses. The probabilities must sum to 1.": fitness,
            "The worst source should have a fitness of 1, not 0.": (fitness - 1) / (total - count),
            "One argsort lists the sources in order. A second one gives the rank of each.": (
                (count - costs.argsort()) / total
            ),
        }
        hint = "Convert the ranks to fitnesses, and divide the fitnesses by their sum."
        compare(answer(costs), fitness / total, hint, mistakes)


def slanting_trial(answer: Callable[..., Any]) -> None:
    """Check a trial that changes every coordinate."""
    # In the first case, one coordinate stays inside the box and one passes each bound.
    cases: list[tuple[Any, ...]] = [
        (*np.array([(30.0, 9, -4), (26, 1, 4), (10, 0, -5), (50, 10, 5)]), 0.75)
    ]
    for rng, phi in zip(trials(), [-0.8, 0.3, 0.0, 1.0, -1.0], strict=True):
        low = rng.uniform(-20, 20, int(rng.integers(2, 6)))
        high = low + rng.uniform(5, 30, len(low))
        cases.append((*rng.uniform(low, high, (2, len(low))), low, high, phi))
    for x, partner, low, high, phi in cases:
        free = (1 + phi) * x - phi * partner
        mistakes = {
            "Clip the trial, so that it stays inside the box.": free,
            "A coordinate is below its lower bound.": np.minimum(free, high),
            "A coordinate is above its upper bound.": np.maximum(free, low),
            "A positive phi should move the trial away from the partner.": (
                np.clip(2 * x - free, low, high)
            ),
            "The step is proportional to phi, not to 1 - phi.": (
                np.clip(x + (1 - phi) * (x - partner), low, high)
            ),
        }
        hint = "Apply equation (2) to the whole arrays. Remember that phi can be negative."
        compare(answer(x, partner, phi, low, high), np.clip(free, low, high), hint, mistakes)


def random_budget(answer: Callable[..., Any]) -> None:
    """Check how many random evaluations are needed to find a good region."""
    drawn = [(rng.uniform(0.005, 0.2), rng.uniform(0.5, 0.99)) for rng in trials()]
    for good, confidence in [(0.05, 0.95), (0.002, 0.8), *drawn, (0.9, 0.5), (0.5, 0.5)]:
        right = 1
        while (1 - good) ** right > 1 - confidence:
            right += 1
        exact = np.log1p(-confidence) / np.log1p(-good)
        mistakes = {
            "Round up to a whole number of evaluations.": exact,
            "That number gives a probability just below the confidence.": right - 1,
            "Probabilities do not add in that way. Multiply the probabilities of missing.": (
                np.ceil(confidence / good)
            ),
        }
        hint = "The probability that no point is good must be at most 1 - confidence."
        compare(answer(good, confidence), right, hint, mistakes, rtol=0)


def _two_peaks(T: Array, points: Array) -> Array:
    """Return a mass-loss curve for each row of heights, peak temperatures and widths."""
    height, peak, width = points.reshape(-1, 2, 3, 1).transpose(2, 0, 1, 3)
    return np.sum(height * np.exp(-0.5 * ((T - peak) / width) ** 2), axis=1)


def _fit_two_peaks(
    T: Array, rates: Array, optimiser: Callable[..., OptimizeResult], budget: int, seed: int
) -> OptimizeResult:
    def cost(points: Array) -> Array:
        return np.sqrt(np.mean((_two_peaks(T, points) - rates) ** 2, axis=1))

    bounds = [(1, 15), (200, 450), (5, 50)] * 2
    return optimiser(
        cost, bounds, max_evaluations=budget, population=10, seed=seed, vectorized=True
    )


def _share(point: Array) -> float:
    """Return the percentage of the area that is under the peak at the higher temperature."""
    cooler, hotter = (h * w for h, _, w in sorted(point.reshape(2, 3), key=lambda peak: peak[1]))
    return float(100 * hotter / (cooler + hotter))


def cellulose_share(answer: Callable[..., Any]) -> None:
    """Check the share of the cellulose peak, and the cost, from a fit of six unknowns."""
    for seed, rng in enumerate(trials(6)):
        optimiser = random_search if seed % 3 == 2 else bee_colony
        T, budget = np.linspace(180, 470, 25 + seed), 100 + 30 * seed
        truth = rng.uniform([3, 260, 15, 6, 330, 10], [7, 300, 30, 12, 380, 20])
        rates = _two_peaks(T, truth)[0] + rng.normal(0, 0.1, len(T))
        fit = _fit_two_peaks(T, rates, optimiser, budget, seed)
        result = answer(T, rates, optimiser, budget, seed)
        require(np.shape(result) == (2,), "Return two numbers: the share, and then the cost.")
        share, cost = result
        right, (heights, peaks, _) = _share(fit.x), fit.x.reshape(2, 3).T
        mistakes = {
            "The cost should be the RMSE. Take the square root of the mean.": fit.fun**2,
            "Return the share first, and then the cost.": right,
        }
        hint = (
            "The cost of your best point is not the expected one. Check equation (1), the RMSE and "
            "the order of the unknowns, and use the optimiser, budget and seed that are given."
        )
        compare(cost, fit.fun, hint, mistakes)
        mistakes = {
            "Give the share as a percentage.": right / 100,
            "That is the other peak. Either peak can have the higher temperature.": 100 - right,
            "An area depends on the width too.": 100 * heights[peaks.argmax()] / heights.sum(),
        }
        hint = "The cost is right. Divide the area of the cellulose peak by the area of both peaks."
        compare(share, right, hint, mistakes)
