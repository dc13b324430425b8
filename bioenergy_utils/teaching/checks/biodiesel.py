"""Checks for the biodiesel replication."""

from collections.abc import Callable
from itertools import count, product
from typing import Any

import numpy as np

from ... import datasets, metrics
from ..._checks import Array
from ...models import ResponseSurface
from ...studies.biodiesel import ESTERS, FACTORS
from ..answers import compare, require, trials


def equation_13(answer: Callable[..., Any]) -> None:
    """Check the paper's Eq. 13."""
    cases = [rng.uniform(-2, 9, (2, rng.integers(3, 7))) for rng in trials()]
    for measured, predicted in [*cases, np.array([[2.0, 0.0, 5.0]] * 2)]:
        right = metrics.uncentred_r2(measured, predicted)
        mistakes = {
            "That is the usual R². The paper's Eq. 13 does not subtract the mean.": metrics.r2(
                measured, predicted
            ),
            "The denominator uses the measured values, and not the predictions.": (
                metrics.uncentred_r2(predicted, measured)
            ),
            "That is only the fraction. A perfect model should score 1.": 1 - right,
        }
        hint = "In both the numerator and the denominator, square each value before you add them."
        compare(answer(measured, predicted), right, hint, mistakes)


def tries_needed(answer: Callable[..., Any]) -> None:
    """Check the number of tries for which a success is at least as likely as none."""
    for chance in [0.003, 0.2, *(rng.uniform(0.01, 0.3) for rng in trials()), 0.5, 0.9]:
        right = next(tries for tries in count(1) if (1 - chance) ** tries <= 0.5)
        mistakes = {
            "With this number of tries, the probability is still a little below 0.5.": right - 1,
            "Round up to a whole number of tries.": np.log(0.5) / np.log1p(-chance),
            "The probabilities of the tries cannot simply be added. Start from the probability "
            "that every try fails.": np.ceil(0.5 / chance),
        }
        hint = "Write the probability that all N tries fail. It may be at most 0.5. Solve for N."
        compare(answer(chance), right, hint, mistakes, rtol=0)


def cheaper_recipe(answer: Callable[..., Any]) -> None:
    """Check the yield that is lost when the reaction time is limited."""
    runs = datasets.load("biodiesel")
    cases = [(runs[ester], minutes) for ester, minutes in product(ESTERS, [45, 60, 30, 90])]
    for rng in trials(3):  # simulated yields, for which a time below the limit can be the best
        cases.append((runs.methyl - 0.02 * (runs.time - rng.uniform(35, 45)) ** 2, 75))
    for yields, minutes in cases:
        surface = ResponseSurface().fit(runs[FACTORS], yields)
        best = surface.optimum()
        limited = surface.optimum({"time": (30, minutes)}).value
        at_limit = surface.optimum({"time": (minutes, minutes)}).value
        not_adjusted = surface.predict(best.point.to_frame().T.assign(time=minutes))[0]
        mistakes = {
            "The time may also be shorter than the limit.": best.value - at_limit,
            "You changed the time but kept the other settings. Optimise them again.": (
                best.value - not_adjusted
            ),
            "Give the lost yield as a positive number.": limited - best.value,
            "That is the best yield with the limit. How much higher is it without?": limited,
        }
        hint = "Find the best yield without the limit and with the limit, and compare them."
        compare(answer(surface, minutes), best.value - limited, hint, mistakes, atol=1e-6)


def _simulate(settings: Array, yields: Array, noise: Array) -> Array:
    """Give the predicted yields (first row) and the true yields at each simulated optimum."""
    process = ResponseSurface().fit(settings, yields)
    simulated = process.predict(settings) + noise
    optima = [ResponseSurface().fit(settings, each).optimum() for each in simulated]
    true = process.predict(np.array([optimum.point for optimum in optima]))
    return np.array([[optimum.value for optimum in optima], true])


def repeat_experiment(answer: Callable[..., Any]) -> None:
    """Check the predicted and the true yield at the optimum of each simulated experiment."""
    for number, rng in enumerate(trials(4)):
        coded = np.array(list(product([-1, -0.5, 0.5, 1], repeat=2 + number % 2)))
        distances = ((coded - rng.uniform(-0.5, 0.5, coded.shape[1])) ** 2).sum(axis=1)
        settings, yields = 60 + 20 * coded, rng.normal(90 - 3 * distances, 1)
        noise = rng.normal(0, 3, (3 + number, len(yields)))
        right = _simulate(settings, yields, noise)

        result = answer(settings, yields, noise)
        is_pair = isinstance(result, tuple | list | np.ndarray) and len(result) == 2
        require(is_pair, "Return two arrays: the predicted yields, and then the true yields.")
        hint = "The first array should contain the value of each new surface at its own optimum."
        exchanged = {"Return the predicted yields first, and the true yields second.": right[1]}
        compare(result[0], right[0], hint, exchanged, rtol=1e-5)
        true_best = ResponseSurface().fit(settings, yields).optimum().value
        mistakes = {
            "Compute the true yield with the true surface, and not with the new one.": right[0],
            "That is the optimum of the true surface, which the experimenter does not know. Use "
            "the settings that each new surface recommends.": np.full(len(noise), true_best),
        }
        hint = "The second array should contain the true surface's prediction at each new optimum."
        compare(result[1], right[1], hint, mistakes, rtol=1e-5)
