"""Checks for the tutorial on the slime mould algorithm."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..answers import compare


def one_approach(answer: Any) -> None:
    """Check one approach, worked by hand."""

    def landing(weight: float) -> float:
        return 0.2 + 0.5 * (weight * 0.8 + 0.1)

    weight = 1 - 0.5 * np.log10(2)
    mistakes = {
        "The logarithm is to base 10.": landing(1 - 0.5 * np.log(2)),
        "The worst agent is in the worse half. Check the sign in its weight.": landing(2 - weight),
        "The weight is missing.": landing(1),
        "The weight multiplies X_A alone.": 0.2 + 0.5 * weight * 0.9,
        "X_B is negative, and it is subtracted.": landing(weight) - 0.1,
    }
    hint = "Find the lag, then the weight, then the move."
    compare(answer, landing(weight), hint, mistakes, atol=5e-4)


def magnification(answer: Callable[..., Any]) -> None:
    """Check the factor on the cost that gives a wanted chance of an approach."""
    for gap, p in [(0.01, 0.9), (0.2, 0.5)]:
        mistakes = {
            "p is the tanh of the magnified gap, not the gap itself.": p / gap,
            "You need the inverse of tanh.": np.tanh(p) / gap,
            "That is the magnified gap. What factor gives it?": np.arctanh(p),
        }
        hint = "Write p for a gap that has been multiplied by the factor, and solve."
        compare(answer(gap, p), np.arctanh(p) / gap, hint, mistakes)


def fair_moves(answer: Callable[..., Any]) -> None:
    """Check two moves that do not depend on the origin."""
    for shift in (0.0, 10.0):
        own, best, first, second = np.array([0.9, 0.4, 0.7, -0.2]) + shift
        approach, contraction = answer(own, best, first, second, 0.8, 0.5, 0.3)
        mistakes = {
            "The approach still depends on the origin, through W.": (
                best + 0.5 * (0.8 * first - second)
            ),
            "That ignores the origin, but W should stretch only X_A's distance from X_b.": (
                best + 0.5 * 0.8 * (first - second)
            ),
        }
        compare(approach, 0.82 + shift, "In the approach, measure X_A and X_B from X_b.", mistakes)
        mistakes = {
            "The contraction still heads for the origin.": 0.3 * own,
            "Add the best point back after contracting.": 0.3 * (own - best),
        }
        compare(contraction, 0.55 + shift, "Contract the distance from X_b.", mistakes)


def layers(answer: Callable[..., Any]) -> None:
    """Check a non-dominated sort."""
    scores = np.array([(22, 85), (25, 78), (22, 75), (20, 70), (24, 72), (19, 90), (21, 84)])
    right = np.array([0, 0, 1, 2, 1, 0, 1])
    mistakes = {
        "Count the layers from 0.": right + 1,
        "Higher scores are better here.": [2, 2, 1, 0, 1, 0, 1],
        "There are more than two layers. Keep peeling until nothing is left.": right > 0,
        "That counts the recipes that dominate each one, which is not its layer.": (
            [0, 0, 2, 5, 1, 0, 1]
        ),
    }
    hint = "Remove each front in turn, and keep track of the rows' original places."
    compare(answer(scores), right, hint, mistakes)
