"""Checks for the biodiesel replication."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ... import datasets, metrics
from ...models import ResponseSurface
from ...studies.biodiesel import FACTORS
from ..answers import compare


def equation_13(answer: Callable[..., Any]) -> None:
    """Check the paper's Equation 13."""
    measured, predicted = np.array([2.0, 5.0, 9.0]), np.array([3.0, 7.0, 6.0])
    right = metrics.uncentred_r2(measured, predicted)
    mistakes = {
        "That is the usual R². Equation 13 does not subtract the mean.": metrics.r2(
            measured, predicted
        ),
        "The denominator holds the measured values.": metrics.uncentred_r2(predicted, measured),
        "That is the fraction alone. A perfect model should score 1.": 1 - right,
    }
    compare(
        answer(measured, predicted), right, "Square first, then sum, above and below.", mistakes
    )


def tries_needed(answer: Callable[..., Any]) -> None:
    """Check the number of tries that gives an even chance of one lucky run."""
    for chance in (0.003, 0.2):
        exact = np.log(0.5) / np.log1p(-chance)
        mistakes = {
            "Tries come in whole numbers, and one fewer is not quite enough.": np.floor(exact),
            "Round up to a whole number of tries.": exact,
            "Chances do not add up like that. Start from the chance that every try fails.": np.ceil(
                0.5 / chance
            ),
        }
        hint = "Write the chance that all N tries fail, and solve for N."
        compare(answer(chance), np.ceil(exact), hint, mistakes, rtol=0)


def cheaper_recipe(answer: Callable[..., Any]) -> None:
    """Check the yield that is lost when the reaction time is capped."""
    runs = datasets.load("biodiesel")
    surface = ResponseSurface().fit(runs[FACTORS], runs["methyl"])
    best = surface.optimum()
    for minutes in (45, 60):
        capped = surface.optimum({"time": (30, minutes)}).value
        cut_short = best.point.to_frame().T.assign(time=minutes)
        mistakes = {
            "You shortened the time but kept the other settings. Optimise them again.": best.value
            - surface.predict(cut_short)[0],
            "A loss should be positive.": capped - best.value,
            "That is the capped yield. How far below the free optimum is it?": capped,
        }
        compare(answer(surface, minutes), best.value - capped, "Compare two optima.", mistakes)
