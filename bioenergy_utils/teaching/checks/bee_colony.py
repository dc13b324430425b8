"""Checks for the tutorial on the artificial bee colony."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..answers import compare


def one_bee(answer: Any) -> None:
    """Check one trial, worked by hand."""
    mistakes = {
        "That point is outside the box.": [320, 480],
        "A positive phi moves away from the partner.": [320, 380],
        "A bee changes only one coordinate.": [355, 450],
        "You changed the first coordinate.": [355, 430],
    }
    compare(answer, [320, 450], "Add phi times (source minus partner) to one coordinate.", mistakes)


def rank_roulette(answer: Callable[..., Any]) -> None:
    """Check the onlookers' chances by rank."""
    costs, fitness = np.array([0.003, 0.001, 0.009, 0.002, 0.005]), np.array([3, 5, 1, 4, 2])
    mistakes = {
        "The lowest cost should have the highest chance.": (6 - fitness) / 15,
        "Those are the fitnesses. Chances sum to 1.": fitness,
        "The worst source should keep a fitness of 1, not 0.": (fitness - 1) / 10,
        "One argsort lists the sources in order; it takes two to give each its place.": (
            (5 - costs.argsort()) / 15
        ),
    }
    compare(answer(costs), fitness / 15, "Turn places into fitnesses, then into shares.", mistakes)


def slanting_trial(answer: Callable[..., Any]) -> None:
    """Check a trial that changes every coordinate."""
    x, partner = np.array([30.0, 180.0, 9.0]), np.array([26.0, 160.0, 1.0])
    low, high = np.array([10.0, 100.0, 0.0]), np.array([50.0, 300.0, 10.0])
    mistakes = {
        "A positive phi should move away from the partner.": [28, 170, 5],
        "One coordinate has left the box.": [32, 190, 13],
    }
    hint = "Use the employed bee's formula on whole arrays."
    compare(answer(x, partner, 0.5, low, high), [32, 190, 10], hint, mistakes)


def random_budget(answer: Callable[..., Any]) -> None:
    """Check how many random evaluations find a good region."""
    for good, confidence in [(0.05, 0.95), (0.002, 0.8)]:
        exact = np.log1p(-confidence) / np.log1p(-good)
        mistakes = {
            "Round up to a whole number of evaluations.": exact,
            "One fewer is not quite enough.": np.floor(exact),
            "Chances do not add up like that. Multiply the chances of missing.": np.ceil(
                confidence / good
            ),
        }
        hint = "The chance that all miss must be at most 1 - confidence."
        compare(answer(good, confidence), np.ceil(exact), hint, mistakes, rtol=0)
